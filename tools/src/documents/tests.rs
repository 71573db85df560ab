use ember_protocol::DateOrder;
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

#[track_caller]
fn check_figure(document: &Document, question: &str, expected: &[&str]) {
    let (text, _) = figures::answer(question, document, DateOrder::Auto).unwrap_or_default();
    assert!(expected.iter().all(|part| text.contains(part)), "{question}: {text}");
}

const SPENDING: &str = "Date,Shop,Category,Amount\n2026-01-05,Café Nord,Food,12.50\n2026-01-20,Rail,Travel,\"1,200.00\"\n\
    2026-02-14,Café Nord,Food,7.25\n2026-02-15,Corner shop,Fast food,30.00\n";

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
        check_figure(&document, "What do the fees cost in total?", &["**105**"]);
        assert_eq!(figures::answer("How many cats are allowed?", &document, DateOrder::Auto), None);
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
    check_figure(&book, "total amount in February", &["**1,251.734**", "sheet Sales"]);
    check_figure(&book, "How many units are there?", &["**12**", "sheet Stock"]);
}

#[test]
fn a_workbook_reads_as_its_user_sees_it() {
    let book = sample("rates.xlsx").unwrap();
    let rows = "Item: Tea | Discount: 15% | Points: 2\nItem: Jam | Discount: 7% | Points: 3\nItem: Cake | Discount: 100% | Points: 4";
    assert_eq!(book.text(), format!("[sheet Rates, rows 2–4]\n{rows}"));
    assert!(book.warnings[0].contains("1 hidden sheet of rates.xlsx: Old"), "{:?}", book.warnings);
    check_figure(&book, "What is the highest discount?", &["**100%**"]);
}

#[test]
fn a_table_adds_up_however_it_was_saved() {
    let european = "Date;Shop;Category;Amount\n05.01.2026;Café Nord;Food;12,50\n20.01.2026;Rail;Travel;1.200,00\n\
        14.02.2026;Café Nord;Food;7,25\n15.02.2026;Corner shop;Fast food;30,00\n";
    for bytes in [
        SPENDING.into(),
        format!("\u{feff}{}", SPENDING.replace('\n', "\r\n")).into_bytes(),
        format!("\u{feff}{}", european.replace(';', "\t")).encode_utf16().flat_map(u16::to_le_bytes).collect(),
        encoding_rs::WINDOWS_1252.encode(european).0.into_owned(),
        format!("```csv\n{}```\n", SPENDING.replace("Rail", "R\0\x1b[32mail")).into_bytes(),
        format!("sep=;\n{european}").into_bytes(),
        format!("Spending, by shop\nExported:;today\n;;;\n{european}\nTotal;;;1.249,75\nPrinted at noon\n")
            .into_bytes(),
    ] {
        let table = saved("spending.csv", bytes);
        check_figure(&table, "What's the total?", &["**1,249.75**", "all 4 rows"]);
        check_figure(&table, "How much went to Café Nord in February?", &["**7.25**"]);
    }
    check_figure(&saved("a.csv", "Amount\n1,5\n2,25\n"), "sum", &["**3.75**"]);
    check_figure(&saved("a.csv", "tea,2\njam,3\n"), "sum", &["**5**"]);
}

#[test]
fn a_row_of_sums_is_not_counted_again() {
    for (rows, total) in [
        ("Tea,10\nRent,500\nTotal spent,510\n", "**510**"),
        ("Tea,10\nRent,500\n,510\n", "**510**"),
        ("Tea,10\nJam,5\nFood total,15\nRent,500\nHome total,500\nTotal for May,515\n", "**515**"),
        ("Tea,10\nRent,500\nTotal Fitness,30\n", "**540**"),
        ("Tea,10\nRent,500\n,30\n", "**540**"),
        ("Tea,10\nJam,5\nCake,15\n", "**30**"),
    ] {
        check_figure(&saved("a.csv", format!("Item,Amount\n{rows}")), "total amount", &[total]);
    }
    check_figure(&saved("a.csv", "Item;Amount\nTea;1,50\nRent;1.200,00\n;1.201,50\n"), "sum", &["**1,201.50**"]);
}

#[test]
fn figures_follow_the_question() {
    let table = saved("spending.csv", SPENDING);
    for (question, expected) in [
        ("How much did I spend on food?", &["**19.75**", "Category is Food"][..]),
        ("total for fast food", &["**30.00**"]),
        ("sum of everything except travel", &["**49.75**"]),
        ("What is the average amount in spending.csv?", &["**312.44**"]),
        ("median amount", &["**21.25**"]),
        ("What was the biggest purchase?", &["**1,200.00**", "row 3"]),
        ("Which category has the lowest total?", &["**19.75**", "**Food**"]),
        ("total amount per month", &["January 2026: **1,212.50**", "February 2026: **37.25**"]),
        ("How many purchases were over 12.50?", &["count of rows is **2**"]),
        ("How many shops are there?", &["**3** different"]),
        ("total for March", &["no rows"]),
        ("total spent on plumbing", &["Nothing in the table matches “plumbing”"]),
        ("total amount this month", &["Nothing in the table matches “month”"]),
        ("total amount excluding fees", &["Nothing in the table matches", "fees”"]),
        ("second highest amount", &["Nothing in the table matches “second”"]),
        ("total since February", &["Nothing in the table matches “february”"]),
    ] {
        check_figure(&table, question, expected);
    }
    assert_eq!(figures::answer("Which shops are in it?", &table, DateOrder::Auto), None);
}

#[test]
fn two_stray_quotation_marks_do_not_merge_rows() {
    let error = parse("a.csv".as_ref(), b"Item,Cost\n\"Tape,1\nGlue,2\nPipe 3\",4\nNails,5\n").unwrap_err();
    assert!(error.message.contains("row 2"), "{error}");
    assert!(saved("a.csv", "Item,Cost\n\"Tape, blue\nand wide\",1\nGlue,2\n").text().contains("Glue"));
}

#[test]
fn an_ambiguous_table_is_not_guessed_at() {
    for (csv, question, expected) in [
        ("Item;Cost\na;1.234\nb;2.500\n", "total cost", "“1.234” in row 2 could have decimals or thousands"),
        ("Item;Cost\na;1.5\nb;2,5\n", "total cost", "mixes decimal points and commas"),
        ("Item,Cost\na,$1\nb,€2\n", "total cost", "mixes units"),
        ("Item,Cost\na,15%\nb,0.2\n", "total cost", "mixes percentages and plain numbers"),
        ("Item,Cost\na,1,200\nb,2\nc,3\n", "total cost", "Row 2 has more cells"),
        ("Day,Cost\n01/02/2026,1\n03/02/2026,2\n", "total cost in February", "profile.date_order"),
        ("Item,Cost\na,NaN\nb,1\nc,2\n", "average cost", "“NaN” in row 2"),
        ("Item,Cost\na,1\n\nb,ask\nc,2\n", "total cost", "“ask” in row 4"),
    ] {
        check_figure(&saved("a.csv", csv), question, &[expected]);
    }
}

#[test]
fn a_question_is_searched_for_and_other_work_reads_everything() {
    for request in
        ["When does the lease end?", "what does this file say about pets", "Add up the amounts in this sheet"]
    {
        assert!(is_pointed(request), "{request}");
    }
    for request in ["Can you summarize this?", "What is this document about?", "What's in this file?", "Make a quiz"] {
        assert!(!is_pointed(request), "{request}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: proptest::test_runner::RngSeed::Fixed(7), ..Default::default() })]

    #[test]
    fn splitting_loses_nothing(text in "[aé。 .\n]{0,300}", limit in 1usize..50) {
        let pieces: Vec<&str> = split(&text, limit).collect();
        prop_assert!(pieces.iter().all(|piece| piece.chars().count() <= limit));
        prop_assert_eq!(pieces.concat().replace([' ', '\n'], ""), text.replace([' ', '\n'], ""));
    }

    #[test]
    fn any_table_and_question_get_an_answer_or_none(text in "[a1,;.\"|é\n-]{0,80}", question in "(total |by |a |1 |over |most |who |not ){1,5}") {
        for document in ["a.csv", "a.md"].iter().flat_map(|name| parse(Path::new(name), text.as_bytes())) {
            let answer = figures::answer(&question, &document, DateOrder::Auto);
            prop_assert!(answer.is_none_or(|(text, sources)| !text.contains("NaN") && !sources.is_empty()));
        }
    }

    #[test]
    fn a_damaged_pdf_is_read_or_refused(at in 0usize..1500, byte: u8) {
        let mut bytes = std::fs::read(sample_path("half-scanned.pdf")).unwrap();
        bytes[at] = byte;
        let outcome = Reading { tesseract: None, depth: 0 }.file("a.pdf", &bytes);
        prop_assert!(outcome.map_or_else(|error| error.message.contains("a.pdf"), |read| !read.sections.is_empty()));
    }
}
