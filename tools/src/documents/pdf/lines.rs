//! Glyphs as words and lines. A PDF need hold no spaces: the gaps between its glyphs tell where words end.

use unicode_bidi::ParagraphBidiInfo;
use unicode_normalization::UnicodeNormalization;

use super::drawing::Glyph;

/// In font sizes: a wider gap than kerning makes, and a narrower one than any space.
const WORD_GAP: f64 = 0.13;

/// In font sizes: the gap between the cells of a row.
const CELL_GAP: f64 = 1.2;

/// TeX sets an accent as a glyph of its own, before the letter that it goes on.
const ACCENTS: [(&str, char); 6] =
    [("`", '\u{300}'), ("´", '\u{301}'), ("ˆ", '\u{302}'), ("˜", '\u{303}'), ("¨", '\u{308}'), ("¸", '\u{327}')];

#[derive(Debug, Clone)]
pub(super) struct Word {
    pub text: String,
    pub left: f64,
    pub right: f64,
}

/// Words on one baseline, in any order.
#[derive(Debug, Clone)]
pub(super) struct Line {
    pub words: Vec<Word>,
    pub turn: i32,
    pub baseline: f64,
    pub size: f64,
}

/// The lines in the order of drawing.
pub(super) fn of(glyphs: Vec<Glyph>) -> Vec<Line> {
    let is_level =
        |a: &Glyph, b: &Glyph| a.turn == b.turn && (a.baseline - b.baseline).abs() < 0.6 * a.size.max(b.size);
    glyphs.chunk_by(is_level).filter_map(line).collect()
}

fn line(glyphs: &[Glyph]) -> Option<Line> {
    let tracking = tracking(glyphs);
    let mut words: Vec<Word> = Vec::new();
    let mut previous: Option<&Glyph> = None;
    for glyph in glyphs {
        if !glyph.text.is_empty() && glyph.text.trim().is_empty() {
            previous = None;
            continue;
        }
        let adjoins = |before: &&Glyph| {
            let em = before.em.max(glyph.em);
            glyph.left - before.right < (WORD_GAP + tracking) * em && glyph.left > before.left - 0.3 * em
        };
        match (previous.filter(adjoins), words.last_mut()) {
            (Some(before), Some(word)) => word.add(before, glyph),
            _ => words.push(Word { text: glyph.text.clone(), left: glyph.left, right: glyph.right }),
        }
        previous = Some(glyph);
    }
    // Neither a raised mark nor a large initial says where the line is.
    let mut by_size: Vec<&Glyph> = glyphs.iter().collect();
    by_size.sort_by(|a, b| a.size.total_cmp(&b.size));
    let usual = by_size.get(by_size.len() / 2)?;
    (!words.is_empty()).then_some(Line { words, turn: usual.turn, baseline: usual.baseline, size: usual.size })
}

/// The usual gap between letters, in font sizes. Headings are often spaced out.
fn tracking(glyphs: &[Glyph]) -> f64 {
    let is_letter = |glyph: &Glyph| glyph.text.starts_with(char::is_alphabetic);
    let pairs = glyphs.windows(2).filter(|pair| pair.iter().all(is_letter));
    let mut gaps: Vec<f64> = pairs.map(|pair| (pair[1].left - pair[0].right) / pair[0].em).collect();
    gaps.sort_by(f64::total_cmp);
    let usual = gaps.get(gaps.len() / 3).copied().unwrap_or_default();
    if gaps.len() >= 4 && (0.0..0.5).contains(&usual) { usual } else { 0.0 }
}

impl Word {
    fn add(&mut self, before: &Glyph, glyph: &Glyph) {
        let accent = |of: &Glyph| ACCENTS.iter().find(|(spacing, _)| *spacing == of.text).map(|&(_, mark)| mark);
        let overlaps = glyph.left < before.left.midpoint(before.right);
        let is_raised = before.baseline - glyph.baseline > 0.2 * before.size && glyph.size < 0.9 * before.size;
        match (accent(before), accent(glyph)) {
            (Some(mark), None) if overlaps => {
                self.text.pop();
                self.text.extend([glyph.text.replace('ı', "i"), mark.to_string()]);
            }
            (None, Some(mark)) if overlaps => self.text.push(mark),
            // Bold is sometimes made by printing a letter twice.
            _ if glyph.text == before.text && overlaps && glyph.left - before.left < 0.1 * glyph.size => {}
            // Without a mark, 10³ and a footnote on 10 would read as 103.
            _ if is_raised && before.text.ends_with(char::is_numeric) && glyph.text.starts_with(char::is_numeric) => {
                self.text.extend(["^", &glyph.text]);
            }
            _ => self.text.push_str(&glyph.text),
        }
        self.right = self.right.max(glyph.right);
    }
}

impl Line {
    pub fn left(&self) -> f64 {
        self.words.iter().map(|word| word.left).fold(f64::MAX, f64::min)
    }

    pub fn right(&self) -> f64 {
        self.words.iter().map(|word| word.right).fold(f64::MIN, f64::max)
    }

    pub fn letters(&self) -> usize {
        self.words.iter().map(|word| word.text.chars().count()).sum()
    }

    /// Its words from left to right, with a tab between cells.
    pub fn text(mut self) -> String {
        self.words.sort_by(|a, b| a.left.total_cmp(&b.left));
        self.words.dedup_by(|a, b| a.text == b.text && a.left - b.left < 0.15 * self.size);
        let mut text = String::new();
        let mut reached = None;
        for word in &self.words {
            if let Some(reached) = reached {
                text.push(if word.left - reached > CELL_GAP * self.size { '\t' } else { ' ' });
            }
            text.extend(word.text.chars().map(|c| if c.is_whitespace() { ' ' } else { c }).filter(|c| !c.is_control()));
            reached = Some(word.right.max(reached.unwrap_or(f64::MIN)));
        }
        spelled_out(&in_reading_order(text))
    }
}

/// Arabic and Hebrew are drawn from the left like all else. Reordering them for display turns them back.
fn in_reading_order(text: String) -> String {
    if text.is_ascii() {
        return text;
    }
    ParagraphBidiInfo::new(&text, None).reorder_line(0..text.len()).into_owned()
}

/// Without ligatures and the other forms that no search would match, and with Word's private bullets as real ones.
fn spelled_out(text: &str) -> String {
    let mut plain = String::new();
    for letter in text.chars() {
        match letter {
            '\u{fb00}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}' | '\u{2f00}'..='\u{2fdf}' => plain.extend(letter.nfkc()),
            '\u{ad}' => plain.push('-'),
            '\u{f0a7}' | '\u{f0b7}' => plain.push('•'),
            '\u{200b}' | '\u{feff}' => {}
            _ => plain.push(letter),
        }
    }
    plain.trim().nfc().collect()
}
