//! Markdown's sections and tables. The files of word processors and HTML are turned into Markdown and then read here too.

use super::tables::Table;
use super::{Document, Section};

pub(super) fn read(text: &str) -> Document {
    let lines: Vec<&str> = text.lines().collect();
    let mut sections = vec![Section { place: None, text: String::new() }];
    let mut tables = Vec::new();
    let (mut in_code, mut place) = (false, None);
    for (index, &line) in lines.iter().enumerate() {
        in_code ^= line.trim_start().starts_with("```") || line.trim_start().starts_with("~~~");
        let next = lines.get(index + 1).map_or("", |next| next.trim());
        let starts_block = index == 0 || lines[index - 1].trim().is_empty();
        let underlined = starts_block && next.len() >= 3 && ['=', '-'].iter().any(|&c| next.chars().all(|n| n == c));
        if let Some(title) = heading(line).or(underlined.then(|| line.trim())).filter(|t| !in_code && !t.is_empty()) {
            place = Some(format!("section “{}”", title.chars().take(80).collect::<String>()));
            sections.push(Section { place: place.clone(), text: String::new() });
        }
        if !in_code && line.contains('|') && is_rule(next) && (starts_block || !lines[index - 1].contains('|')) {
            let body = lines[index + 2..].iter().take_while(|line| line.contains('|'));
            tables.extend(Table::of_rows(place.clone(), [line].into_iter().chain(body.copied()).map(cells)));
        }
        if let Some(section) = sections.last_mut() {
            section.text.extend([line.trim_end(), "\n"]);
        }
    }
    for section in &mut sections {
        section.text = section.text.trim_matches('\n').to_owned();
    }
    sections.retain(|section| !section.text.is_empty());
    Document { sections, tables, ..Document::default() }
}

fn heading(line: &str) -> Option<&str> {
    let title = line.trim_start_matches('#');
    ((1..=6).contains(&(line.len() - title.len())) && title.starts_with([' ', '\t', '\u{a0}'])).then(|| title.trim())
}

fn is_rule(line: &str) -> bool {
    line.contains('|') && line.contains('-') && line.chars().all(|c| matches!(c, '|' | '-' | ':' | ' '))
}

fn cells(line: &str) -> Vec<String> {
    let line = line.trim().replace("\\|", "\0");
    let line = line.strip_prefix('|').unwrap_or(&line);
    line.strip_suffix('|').unwrap_or(line).split('|').map(|cell| cell.replace('\0', "|").replace("**", "")).collect()
}

/// Writes rows as a Markdown table.
pub(super) fn table(rows: impl Iterator<Item = Vec<String>>) -> String {
    let mut text = String::new();
    for (index, row) in rows.filter(|row| row.iter().any(|cell| !cell.trim().is_empty())).enumerate() {
        let cells = row.iter().map(|cell| cell.split_whitespace().collect::<Vec<_>>().join(" ").replace('|', "\\|"));
        text += &format!("| {} |\n", cells.collect::<Vec<_>>().join(" | "));
        if index == 0 {
            text += &format!("|{}\n", "---|".repeat(row.len()));
        }
    }
    text + "\n"
}

/// A merged cell as the cells that it covers, so that those after it stay under their headers.
pub(super) fn spanning(text: String, span: Option<usize>) -> impl Iterator<Item = String> {
    std::iter::once(text).chain(std::iter::repeat_n(String::new(), span.unwrap_or(1).clamp(1, 64) - 1))
}
