//! Every example request in the manual is a case. `scripts/check-manual` plays them on a real model.

use std::path::Path;

use ember_tests::cases::{Case, Player};

use crate::errands::check;

const CASES: &str = include_str!("../../cases/manual.txt");
const PAGES: [&str; 6] =
    ["README.md", "docs/everyday.md", "docs/memory.md", "docs/agents.md", "docs/routing.md", "docs/connections.md"];
/// The headings of the columns that hold requests.
const COLUMNS: [&str; 3] = ["Say", "You write", "Example"];

fn quoted(text: &str) -> impl Iterator<Item = &str> {
    text.split('"').skip(1).step_by(2)
}

/// The requests in those columns, in bullets that list some, in commands, and in quotation marks in the prose.
fn examples(page: &str) -> Vec<String> {
    let (mut found, mut column, mut is_code) = (Vec::new(), None, false);
    let mut prose = String::new();
    for line in page.lines() {
        is_code ^= line.starts_with("```");
        let cells: Vec<&str> = line.split('|').map(str::trim).collect();
        if line.starts_with("ember ask ") {
            found.extend(quoted(line).take(1));
        } else if is_code || line.starts_with("|-") {
            continue;
        } else if !line.starts_with('|') {
            column = None;
            match line.strip_prefix("- ").filter(|line| line.contains(" · ")) {
                Some(list) => found.extend(list.split(" · ")),
                None => prose.extend([line, " "]),
            }
        } else if let Some(cell) = column.map(|column: usize| cells[column]) {
            if cell.starts_with('"') { found.extend(quoted(cell)) } else { found.extend(cell.split(" · ")) }
        } else {
            column = cells.iter().position(|cell| COLUMNS.contains(cell));
        }
    }
    // Fewer words, or some left out, are only a part of a request.
    found.extend(quoted(&prose).filter(|quote| quote.split(' ').count() >= 3 && !quote.contains('…')));
    found.into_iter().map(|example| example.split(" (").next().unwrap().to_owned()).collect()
}

#[test]
fn every_example_has_a_case() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let mut examples: Vec<String> =
        PAGES.iter().flat_map(|page| examples(&std::fs::read_to_string(root.join(page)).unwrap())).collect();
    assert!(examples.len() > 80, "{examples:#?}");
    let turns: Vec<_> = Case::all_in(CASES).into_iter().flat_map(|case| case.turns).collect();
    examples.retain(|example| !turns.iter().any(|turn| turn.message == *example && !turn.sets_the_scene));
    examples.retain(|example| !CASES.lines().any(|line| line.strip_prefix("# Left out: ") == Some(example)));
    assert!(examples.is_empty(), "tests/cases/manual.txt needs a case for each of {examples:#?}");
}

#[tokio::test]
async fn exact_examples_work_in_the_command_with_no_chat_model() {
    check(Case::all_in(CASES).into_iter().filter(Case::is_exact).collect(), Player::Command(None)).await;
}

#[tokio::test]
async fn the_other_examples_work_once_they_are_read() {
    let is_here = |case: &Case| cfg!(target_os = "linux") || !case.needs_mail();
    let others = Case::all_in(CASES).into_iter().filter(|case| !case.is_exact() && is_here(case));
    check(others.collect(), Player::Scripted).await;
}
