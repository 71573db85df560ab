//! The order in which a page is read.
//!
//! Most programs draw text in that order, column by column and cell by cell, so it is kept. What is mended is the work
//! of those that fill in a template, or draw the footer first.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::fields::Field;
use super::lines::{Line, Word};
use crate::documents::plain::unhyphenated;

/// A line with this many letters is running text, and no label or value.
const PROSE_LETTERS: usize = 20;

/// Arranging compares each line with every other. A page with more is a map or a chart.
const MAX_ARRANGED_LINES: usize = 2_000;

/// Lines that were drawn one below the other.
type Block = Vec<Line>;

pub(super) fn text(lines: Vec<Line>, fields: Vec<Field>) -> String {
    let mut by_turn: BTreeMap<i32, Vec<Line>> = BTreeMap::from([(0, Vec::new())]);
    for line in lines {
        by_turn.entry(line.turn).or_default().push(line);
    }
    let mut directions: Vec<(i32, Vec<Line>)> =
        by_turn.into_iter().map(|(turn, lines)| (turn, arranged(lines))).collect();
    for field in fields {
        fill_in(&mut directions[0].1, field);
    }
    directions.sort_by_key(|(_, lines)| Reverse(lines.iter().map(Line::letters).sum::<usize>()));
    let texts: Vec<String> = directions.into_iter().map(|(_, lines)| paragraphs(lines)).collect();
    unhyphenated(texts.join("\n\n").trim())
}

fn arranged(lines: Vec<Line>) -> Vec<Line> {
    if lines.len() > MAX_ARRANGED_LINES {
        return lines;
    }
    let follows = |above: &Line, line: &Line| {
        (0.0..3.0 * above.size.min(line.size)).contains(&(line.baseline - above.baseline))
            && overlap(span(above), span(line))
    };
    let mut blocks: Vec<Block> = Vec::new();
    for block in lines.chunk_by(follows) {
        let rest = join_rows(&mut blocks, block);
        let Some(last) = rest.last() else { continue };
        let is_below = |other: &Block| other[0].baseline > last.baseline;
        let is_under = |other: &Block| is_below(other) && overlap(extent(other), extent(&rest));
        let at = if blocks.iter().all(is_below) { 0 } else { blocks.iter().position(is_under).unwrap_or(blocks.len()) };
        blocks.insert(at, rest);
    }
    blocks.concat()
}

/// Puts a block of values on the lines of their labels, if most of them have one. It returns the lines that are left.
fn join_rows(blocks: &mut [Block], block: &[Line]) -> Block {
    let mut earlier: Vec<&mut Line> = blocks.iter_mut().flatten().collect();
    let rows: Vec<Option<usize>> =
        block.iter().map(|line| earlier.iter().position(|other| is_same_row(other, line))).collect();
    let is_prose =
        |lines: Vec<&Line>| 2 * lines.iter().filter(|line| line.letters() >= PROSE_LETTERS).count() >= lines.len();
    let is_column =
        is_prose(block.iter().collect()) && is_prose(rows.iter().flatten().map(|&row| &*earlier[row]).collect());
    if is_column || 3 * rows.iter().flatten().count() < 2 * block.len() {
        return block.to_vec();
    }
    let mut rest = Vec::new();
    for (line, row) in block.iter().zip(rows) {
        match row {
            Some(row) => earlier[row].words.extend(line.words.iter().cloned()),
            None => rest.push(line.clone()),
        }
    }
    rest
}

/// Whether two lines are level and clear of each other, but for words printed twice and blanks to write on.
fn is_same_row(a: &Line, b: &Line) -> bool {
    let collide = |a: &Word, b: &Word| {
        overlap((a.left, a.right), (b.left, b.right)) && a.text != b.text && !a.text.contains("__")
    };
    (a.baseline - b.baseline).abs() < 0.2 * a.size.min(b.size)
        && !a.words.iter().any(|word| b.words.iter().any(|other| collide(word, other)))
}

/// Puts a field's value on the nearest line beside it, or else under the line above it.
fn fill_in(lines: &mut Vec<Line>, Field { value, area }: Field) {
    let word = Word { text: value, left: area.x0, right: area.x1 };
    let distance = |line: &Line| (line.left() - area.x1).max(area.x0 - line.right()).max(0.0);
    // The label of a box may be printed inside it, over the value.
    let is_covered = |other: &Word| {
        (area.x0..area.x1).contains(&other.left.midpoint(other.right)) && other.text.contains(char::is_alphanumeric)
    };
    let is_beside = |line: &&mut Line| {
        (area.y0..area.y1).contains(&(line.baseline - 0.3 * line.size))
            && !line.words.iter().any(|other| is_covered(other) && !other.text.contains("__"))
    };
    if let Some(line) = lines.iter_mut().filter(is_beside).min_by(|a, b| distance(a).total_cmp(&distance(b))) {
        line.words.push(word);
        return;
    }
    let remoteness = |line: &Line| area.y1 - line.baseline + distance(line);
    let above = lines.iter().enumerate().filter(|(_, line)| line.baseline < area.y1);
    let at = above.min_by(|(_, a), (_, b)| remoteness(a).total_cmp(&remoteness(b))).map_or(0, |(at, _)| at + 1);
    let size = area.height().min(12.0);
    lines.insert(at, Line { words: vec![word], turn: 0, baseline: area.y0 + size, size });
}

fn paragraphs(lines: Vec<Line>) -> String {
    let mut text = String::new();
    let mut above = None;
    for line in lines {
        let is_next = above.is_some_and(|above: f64| (line.baseline - above).abs() < 1.8 * line.size);
        above = Some(line.baseline);
        let words = line.text();
        if !words.is_empty() {
            text.extend([if is_next { "\n" } else { "\n\n" }, &words]);
        }
    }
    text.trim().to_owned()
}

fn span(line: &Line) -> (f64, f64) {
    (line.left(), line.right())
}

fn extent(block: &[Line]) -> (f64, f64) {
    block.iter().map(span).fold((f64::MAX, f64::MIN), |all, one| (all.0.min(one.0), all.1.max(one.1)))
}

fn overlap(a: (f64, f64), b: (f64, f64)) -> bool {
    a.0 < b.1 && b.0 < a.1
}
