//! How a Word document looks. Sizes of text are in half points, and lengths in twentieths of a point.

use docx_rs::{
    AbstractNumbering, Docx, Level, LevelJc, LevelText, LineSpacing, NumberFormat, PageMargin, RunFonts,
    SpecialIndentType, Start, Style, StyleType,
};

pub const BODY: &str = "Normal";
pub const QUOTE: &str = "Quote";
pub const CODE: &str = "SourceCode";
pub const LIST: &str = "ListParagraph";
pub const CELL: &str = "TableText";
pub const INLINE_CODE: &str = "VerbatimChar";
pub const LINK: &str = "Hyperlink";

/// Of A4, between the margins.
pub const TEXT_WIDTH: usize = 11_906 - 2 * MARGIN as usize;
/// Word has no more levels of list than this.
pub const LIST_LEVELS: usize = 9;

const MARGIN: i32 = 1_440;
const INDENT: i32 = 480;
const HEADING_SIZES: [usize; 6] = [36, 30, 26, 24, 22, 22];

/// The id of the style for a heading of level 1 to 6.
pub fn heading(level: usize) -> String {
    format!("Heading{level}")
}

/// The left indent of a list's text, from level 0.
pub fn indent(level: usize) -> i32 {
    INDENT * (level as i32 + 1)
}

/// A document with these styles and no text.
pub fn blank() -> Docx {
    let fonts = |name: &str| RunFonts::new().ascii(name).hi_ansi(name).cs(name);
    let paragraph = |id: &str, name: &str| Style::new(id, StyleType::Paragraph).name(name).based_on(BODY);
    let spacing = |before, after| LineSpacing::new().before(before).after(after);
    let headings = (1..).zip(HEADING_SIZES).map(|(level, size)| {
        let style = paragraph(&heading(level), &format!("heading {level}"));
        style.next(BODY).size(size).bold().outline_lvl(level - 1).line_spacing(spacing(280, 100))
    });
    let others = [
        paragraph(QUOTE, "Quote").color("555555").indent(Some(INDENT), None, None, None),
        paragraph(CODE, "Source Code").fonts(fonts("Consolas")).size(20),
        paragraph(LIST, "List Paragraph").line_spacing(spacing(0, 80)),
        paragraph(CELL, "Table Text").line_spacing(spacing(60, 60)),
        Style::new(INLINE_CODE, StyleType::Character).name("Verbatim Char").fonts(fonts("Consolas")),
        Style::new(LINK, StyleType::Character).name("Hyperlink").color("0563C1").underline("single"),
    ];
    let margins = PageMargin::new().top(MARGIN).bottom(MARGIN).left(MARGIN).right(MARGIN);
    let docx = Docx::new().page_margin(margins).default_fonts(fonts("Calibri")).default_size(22);
    headings.chain(others).fold(docx.default_line_spacing(spacing(0, 160)), Docx::add_style)
}

/// The marks of one list: numbers from `start`, or else bullets.
pub fn list_marks(id: usize, start: Option<u64>) -> AbstractNumbering {
    let levels = (0..LIST_LEVELS).map(|level| {
        let (format, mark) = match start {
            Some(_) => ("decimal", format!("%{}.", level + 1)),
            None => ("bullet", if level % 2 == 0 { "•" } else { "–" }.to_owned()),
        };
        let start = Start::new(start.unwrap_or(1) as usize);
        let marks = Level::new(level, start, NumberFormat::new(format), LevelText::new(mark), LevelJc::new("left"));
        marks.indent(Some(indent(level)), Some(SpecialIndentType::Hanging(360)), None, None)
    });
    levels.fold(AbstractNumbering::new(id), AbstractNumbering::add_level)
}
