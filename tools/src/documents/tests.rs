use proptest::prelude::*;

use super::*;

pub(super) fn sample_path(name: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("samples").join(name)
}

fn sample(name: &str) -> Result<Document> {
    read(&sample_path(name))
}

fn saved(name: &str, bytes: impl AsRef<[u8]>) -> Document {
    parse(Path::new(name), bytes.as_ref()).unwrap()
}

#[test]
fn a_pdf_keeps_its_pages() {
    let passages = sample("handbook.pdf").unwrap().passages(PASSAGE_CHARS);
    let holders = passages.iter().filter(|passage| passage.text.contains("lasts 27 months"));
    assert_eq!(holders.map(|passage| passage.source.place.as_deref()).collect::<Vec<_>>(), [Some("page 40")]);
    assert_eq!(sample("no-printing.pdf").unwrap().text(), "[page 1]\nThe gate opens at nine.");
}

#[test]
fn what_cannot_be_read_names_its_cause() {
    let bytes = |name| std::fs::read(sample_path(name)).unwrap();
    for (name, content, cause) in [
        ("a.pdf", bytes("locked.pdf"), "encrypted"),
        ("a.pdf", bytes("handbook.pdf")[..900].to_vec(), "damaged"),
        ("a.docx", bytes("lease.docx")[..900].to_vec(), "damaged"),
        ("a.xlsx", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1".to_vec(), "encrypted"),
        ("a.txt", b" \n".to_vec(), "no text"),
        ("a.csv", b"a,b\n1,\"x\n2,y\n".to_vec(), "row 2"),
    ] {
        let error = parse(Path::new(name), &content).unwrap_err();
        assert!(error.message.contains(cause), "{error}");
    }
    let german = sample("locked.pdf").unwrap_err().worded(Language::German);
    assert!(german.message.starts_with("locked.pdf ist verschlüsselt"), "{german}");
    let large = tempfile::NamedTempFile::new().unwrap();
    large.as_file().set_len(MAX_BYTES + 1).unwrap();
    assert!(read(large.path()).unwrap_err().message.contains("200 MB"));
}

#[test]
fn word_html_and_markdown_read_alike() {
    let text = "# Lease\n\nThe rent is €950 a month, & due <early>.\n\n## Pets\n\nOne cat is allowed.\n\n\
                | Fee | Cost |\n|---|---|\n| Keys | 20 |\n| Cleaning | 85 |";
    let html = "<!DOCTYPE html><title>x</title><script>a()</script><h1>Lease</h1><p>The rent is <b>&euro;9</b>50\n a month, \
                &amp; due &lt;early&gt;.<div style='display:none'>unseen</div><h2>Pets</h2><p>One cat is allowed.\
                <table><tr><th>Fee<th>Cost<tr><td>Keys<td>20<tr><td>Cleaning<td>85</table>";
    for document in [sample("lease.docx").unwrap(), saved("a.md", text), saved("a.html", html), saved("page", html)] {
        assert_eq!(document.text(), text);
        assert_eq!(document.sections[1].place.as_deref(), Some("section “Pets”"));
    }
}

#[test]
fn a_workbook_keeps_its_sheets_dates_and_numbers() {
    let book = sample("sales.xlsx").unwrap();
    assert!(
        book.text().contains("[sheet Sales, rows 4–6]\nDate: 2026-01-05 | Region: North | Amount: 0.3\n"),
        "{}",
        book.text()
    );
}

#[test]
fn a_workbook_reads_as_its_user_sees_it() {
    let book = sample("rates.xlsx").unwrap();
    let rows = "Item: Tea | Discount: 15% | Points: 2\nItem: Jam | Discount: 7% | Points: 3\nItem: Cake | Discount: 100% | Points: 4";
    assert_eq!(book.text(), format!("[sheet Rates, rows 2–4]\n{rows}"));
    assert!(book.warnings[0].contains("hidden in rates.xlsx: Old"), "{:?}", book.warnings);
}

#[test]
fn each_kind_of_workbook_reads_alike() {
    let text = sample("trips.xlsx").unwrap().text();
    assert!(text.contains("Trip: Tokyo | Date: 2026-01-06 | Item: Train | Cost: 1300 JPY | Share: 100%\n"), "{text}");
    assert_eq!(["trips.xls", "trips.ods"].map(|name| sample(name).unwrap().text()), [&*text; 2]);
    assert!(sample("unsaved.xlsx").unwrap().warnings[0].contains("formulas with no saved value (2)"));
}

#[test]
fn json_is_a_table_only_where_it_holds_records() {
    assert_eq!(saved("a.json", r#"[{"a": 1}, {"b": {"c": "x"}}]"#).text(), "[rows 1–2]\na: 1\nb.c: x");
    for text in [r#"{"a": 1, "b": [2]}"#, "[1, 2]", "[{"] {
        assert_eq!(saved("a.json", text).text(), text);
    }
}

#[test]
fn two_stray_quotation_marks_do_not_merge_rows() {
    let error = parse("a.csv".as_ref(), b"Item,Cost\n\"Tape,1\nGlue,2\nPipe 3\",4\nNails,5\n").unwrap_err();
    assert!(error.message.contains("row 2"), "{error}");
    assert!(saved("a.csv", "Item,Cost\n\"Tape, blue\nand wide\",1\nGlue,2\n").text().contains("Glue"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: proptest::test_runner::RngSeed::Fixed(7), ..Default::default() })]

    #[test]
    fn a_damaged_workbook_is_read_or_refused(at in 0usize..5600, byte: u8) {
        let mut bytes = std::fs::read(sample_path("trips.xls")).unwrap();
        bytes[at] = byte;
        prop_assert!(parse(Path::new("a.xls"), &bytes).map_or_else(|error| error.message.contains("a.xls"), |read| !read.sections.is_empty()));
    }

    #[test]
    fn splitting_loses_nothing(text in "[aé。 .\n]{0,300}", limit in 1usize..50) {
        let pieces: Vec<&str> = split(&text, limit).collect();
        prop_assert!(pieces.iter().all(|piece| piece.chars().count() <= limit));
        prop_assert_eq!(pieces.concat().replace([' ', '\n'], ""), text.replace([' ', '\n'], ""));
    }

    #[test]
    fn a_damaged_pdf_is_read_or_refused(at in 0usize..1500, byte: u8) {
        let mut bytes = std::fs::read(sample_path("half-scanned.pdf")).unwrap();
        bytes[at] = byte;
        let outcome = Reading { tesseract: None, depth: 0 }.file("a.pdf", &bytes);
        prop_assert!(outcome.map_or_else(|error| error.message.contains("a.pdf"), |read| !read.sections.is_empty()));
    }
}
