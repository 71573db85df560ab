//! Markdown as a Word document. It reads as the window shows it: a line break is one, HTML stays text, and an image
//! is a link.

mod styles;

use std::io::{self, Seek, Write};
use std::mem::take;

use docx_rs::{
    AlignmentType, BreakType, Hyperlink, HyperlinkType, IndentLevel, Numbering, NumberingId, Paragraph, Run, Shading,
    Table, TableCell, TableCellMargins, TableRow, WidthType,
};
use pulldown_cmark::{Alignment, Event, Options, Parser, Tag, TagEnd};

/// docx-rs keeps the id 1 for a list of its own.
const FIRST_LIST_ID: usize = 2;

/// Writes `markdown` as a DOCX file.
pub(crate) fn write(markdown: &str, file: impl Write + Seek) -> io::Result<()> {
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    let mut writer = Writer::default();
    Parser::new_ext(markdown, options).for_each(|event| writer.take(event));

    let mut docx = styles::blank();
    // Each list has marks of its own, so that its numbers don't carry on from the last.
    for (id, start) in (FIRST_LIST_ID..).zip(writer.list_starts) {
        docx = docx.add_abstract_numbering(styles::list_marks(id, start)).add_numbering(Numbering::new(id, id));
    }
    for block in writer.blocks {
        docx = match block {
            Block::Paragraph(paragraph) => docx.add_paragraph(*paragraph),
            // Word joins tables that have no paragraph between them.
            Block::Table(table) => docx.add_table(*table).add_paragraph(Paragraph::new().style(styles::CELL)),
        };
    }
    Ok(docx.pack(file)?)
}

enum Block {
    Paragraph(Box<Paragraph>),
    Table(Box<Table>),
}

#[derive(Default)]
struct Writer<'a> {
    blocks: Vec<Block>,
    /// The elements that are open, the outermost first.
    open: Vec<Tag<'a>>,
    /// The paragraph that is being written.
    paragraph: Option<Paragraph>,
    /// The ids of the open lists, the outermost first.
    lists: Vec<usize>,
    /// The first number of each list so far, or none for bullets.
    list_starts: Vec<Option<u64>>,
    /// The next paragraph is the first of an item, and gets its number or bullet.
    starts_item: bool,
    rows: Vec<TableRow>,
    cells: Vec<TableCell>,
    /// The length of the longest text in each column of the open table.
    column_lengths: Vec<usize>,
}

impl<'a> Writer<'a> {
    fn take(&mut self, event: Event<'a>) {
        match event {
            Event::Start(tag) => self.start(tag),
            Event::End(tag) => self.end(tag),
            Event::InlineHtml(tag) if matches!(&*tag, "<br>" | "<br/>" | "<br />") => self.text("\n", None),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => self.text(&text, None),
            Event::Code(code) => self.text(&code, Some(styles::INLINE_CODE)),
            Event::SoftBreak | Event::HardBreak => self.text("\n", None),
            Event::TaskListMarker(is_done) => self.text(if is_done { "☑ " } else { "☐ " }, None),
            Event::Rule => {
                self.end_paragraph();
                self.paragraph =
                    Some(Paragraph::new().align(AlignmentType::Center).add_run(Run::new().add_text("* * *")));
                self.end_paragraph();
            }
            // The parser is not asked for these.
            Event::InlineMath(_) | Event::DisplayMath(_) | Event::FootnoteReference(_) => {}
        }
    }

    fn start(&mut self, tag: Tag<'a>) {
        if !is_inline(tag.to_end()) {
            self.end_paragraph();
        }
        match &tag {
            Tag::List(start) => {
                self.lists.push(FIRST_LIST_ID + self.list_starts.len());
                self.list_starts.push(*start);
            }
            Tag::Item => self.starts_item = true,
            Tag::Table(columns) => self.column_lengths = vec![0; columns.len()],
            _ => {}
        }
        self.open.push(tag);
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::TableCell => {
                let cell = TableCell::new().add_paragraph(self.take_paragraph());
                let is_head = self.open.contains(&Tag::TableHead);
                self.cells.push(if is_head { cell.shading(Shading::new().fill("F0F0F0")) } else { cell });
            }
            TagEnd::TableHead | TagEnd::TableRow => self.rows.push(TableRow::new(take(&mut self.cells)).cant_split()),
            TagEnd::Table => self.end_table(),
            TagEnd::List(_) => drop(self.lists.pop()),
            // An empty item still takes its number.
            TagEnd::Item if self.starts_item => self.paragraph = Some(self.take_paragraph()),
            _ => {}
        }
        if !is_inline(tag) {
            self.end_paragraph();
        }
        self.open.pop();
    }

    fn text(&mut self, text: &str, style: Option<&str>) {
        if self.open.contains(&Tag::TableCell)
            && let Some(longest) = self.column_lengths.get_mut(self.cells.len())
        {
            *longest = text.chars().count().max(*longest);
        }
        let is_block = matches!(self.open.last(), Some(Tag::CodeBlock(_) | Tag::HtmlBlock));
        let mut run = Run::new();
        // A block's text comes in whole lines, and the last of them ends with the paragraph.
        if is_block && self.paragraph.is_some() {
            run = run.add_break(BreakType::TextWrapping);
        }
        run = with_text(run, if is_block { text.strip_suffix('\n').unwrap_or(text) } else { text });
        let mut address = None;
        for tag in &self.open {
            match tag {
                Tag::Strong | Tag::TableHead => run = run.bold(),
                Tag::Emphasis => run = run.italic(),
                Tag::Strikethrough => run = run.strike(),
                Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } if is_safe(dest_url) => {
                    address = Some(dest_url.to_string());
                }
                _ => {}
            }
        }
        if let Some(style) = style.or(address.as_ref().map(|_| styles::LINK)) {
            run = run.style(style);
        }
        let paragraph = self.take_paragraph();
        self.paragraph = Some(match address {
            Some(address) => paragraph.add_hyperlink(Hyperlink::new(address, HyperlinkType::External).add_run(run)),
            None => paragraph.add_run(run),
        });
    }

    /// The paragraph that is being written, or a new one for the elements that are open.
    fn take_paragraph(&mut self) -> Paragraph {
        if let Some(paragraph) = self.paragraph.take() {
            return paragraph;
        }
        let mut paragraph = Paragraph::new().style(styles::BODY);
        for tag in &self.open {
            paragraph = match tag {
                Tag::Heading { level, .. } => paragraph.style(&styles::heading(*level as usize)).keep_next(true),
                Tag::BlockQuote(_) => paragraph.style(styles::QUOTE),
                Tag::CodeBlock(_) => paragraph.style(styles::CODE),
                Tag::Item => paragraph.style(styles::LIST),
                Tag::Table(columns) => {
                    return paragraph.style(styles::CELL).align(match columns.get(self.cells.len()) {
                        Some(Alignment::Right) => AlignmentType::Right,
                        Some(Alignment::Center) => AlignmentType::Center,
                        _ => AlignmentType::Left,
                    });
                }
                _ => paragraph,
            };
        }
        let Some(&list) = self.lists.last() else { return paragraph };
        let level = self.lists.len().min(styles::LIST_LEVELS) - 1;
        if take(&mut self.starts_item) {
            paragraph.numbering(NumberingId::new(list), IndentLevel::new(level))
        } else {
            paragraph.indent(Some(styles::indent(level)), None, None, None)
        }
    }

    fn end_paragraph(&mut self) {
        if let Some(paragraph) = self.paragraph.take() {
            self.blocks.push(Block::Paragraph(Box::new(paragraph)));
        }
    }

    fn end_table(&mut self) {
        // A column gets room for its text, but one of prose doesn't squeeze the others out.
        let shares: Vec<usize> = self.column_lengths.iter().map(|length| (*length).clamp(8, 40)).collect();
        let whole: usize = shares.iter().sum();
        let table = Table::new(take(&mut self.rows))
            .set_grid(shares.iter().map(|share| styles::TEXT_WIDTH * share / whole).collect())
            .width(styles::TEXT_WIDTH, WidthType::Dxa)
            .margins(TableCellMargins::new().margin(0, 100, 0, 100));
        self.blocks.push(Block::Table(Box::new(table)));
    }
}

/// Adds text to a run, without the control characters that XML cannot hold.
fn with_text(mut run: Run, text: &str) -> Run {
    let is_unfit = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    for piece in text.split_inclusive(['\n', '\t']) {
        run = run.add_text(piece.replace(is_unfit, ""));
        if piece.ends_with('\n') {
            run = run.add_break(BreakType::TextWrapping);
        } else if piece.ends_with('\t') {
            run = run.add_tab();
        }
    }
    run
}

fn is_inline(tag: TagEnd) -> bool {
    matches!(tag, TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough | TagEnd::Link | TagEnd::Image)
}

/// A click in Word must not open a file or a program.
fn is_safe(address: &str) -> bool {
    let is_plain = !address.contains(|c: char| c.is_control() || matches!(c, ' ' | '\u{fffe}' | '\u{ffff}'));
    is_plain && ["https://", "http://", "mailto:"].iter().any(|scheme| address.starts_with(scheme))
}
