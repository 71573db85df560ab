//! The readers of prose, mail and pictures. LibreOffice and Pandoc wrote the samples.

use std::io::{Cursor, Write};

use lettre::message::header::ContentType;
use lettre::message::{Attachment, MultiPart, SinglePart};
use proptest::prelude::*;
use zip::write::SimpleFileOptions;

use super::tests::sample_path;
use super::*;

const WITHOUT_TESSERACT: Reading = Reading { tesseract: None, depth: 0 };

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(sample_path(name)).unwrap()
}

#[track_caller]
fn opened(name: &str, bytes: &[u8]) -> Document {
    WITHOUT_TESSERACT.file(name, bytes).unwrap()
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// A sample archive with one more part.
fn with_part(name: &str, part: &str, content: &str) -> Vec<u8> {
    let mut source = zip::ZipArchive::new(Cursor::new(sample(name))).unwrap();
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..source.len() {
        if source.name_for_index(index).is_some_and(|own| own.is_ok_and(|own| own != part)) {
            archive.raw_copy_file(source.by_index(index).unwrap()).unwrap();
        }
    }
    archive.start_file(part, SimpleFileOptions::default()).unwrap();
    archive.write_all(content.as_bytes()).unwrap();
    archive.finish().unwrap().into_inner()
}

fn letter(attachments: &[(&str, &str, &[u8])]) -> Vec<u8> {
    let parts = MultiPart::mixed().singlepart(SinglePart::plain("Grüße, and see these.".to_owned()));
    let parts = attachments.iter().fold(parts, |parts, &(name, kind, bytes)| {
        parts.singlepart(Attachment::new(name.to_owned()).body(bytes.to_vec(), ContentType::parse(kind).unwrap()))
    });
    let header = lettre::Message::builder().from("Zoë <z@example.com>".parse().unwrap()).subject("The flat");
    header.to("me@example.com".parse().unwrap()).date(std::time::UNIX_EPOCH).multipart(parts).unwrap().formatted()
}

#[test]
fn every_kind_of_prose_reads_alike_under_any_name() {
    let parts = [
        "The rent for Zoë’s flat is €950 a month, & due early.",
        "Dogs need written consent.\n\n| Fee | Cost |\n|---|---|\n| Keys | 20 |\n| Cleaning | 85 |",
        "By the third day.",
    ];
    for name in ["terms.odt", "terms.rtf", "terms.doc", "terms.epub"] {
        let text = opened(name, &sample(name)).text();
        assert!(parts.iter().all(|part| text.contains(part)), "{name}: {text}");
        assert_eq!(text.contains("2. Dogs"), name != "terms.doc", "{name}: {text}");
        assert_eq!(opened("download", &sample(name)).text(), text);
    }
}

#[test]
fn slides_are_cited_by_their_titles() {
    for name in ["talk.pptx", "talk.odp"] {
        let [plan, costs] = &opened(name, &sample(name)).sections[..] else { panic!("{name}") };
        assert!(plan.text.contains("- Mend the gate\n\nAsk Zoë first."), "{plan:?}");
        assert!(costs.place.as_deref() == Some("section “Costs”") && costs.text.contains("| Gate | 45 |"), "{costs:?}");
    }
}

#[test]
fn rich_text_reads_the_same_however_it_was_saved() {
    let clean = r"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0 Arial;}}Caf\'e9 at 5 \u8364?\par}";
    for bytes in
        [clean.into(), format!("\u{feff}\r\n{clean}\r\n").into_bytes(), format!("{clean}\0").into_bytes(), utf16(clean)]
    {
        let document = opened("a.rtf", &bytes);
        assert_eq!((document.text().as_str(), document.warnings.len()), ("Café at 5 €", 0));
    }
    assert_eq!(opened("a.rtf", r"{\rtf1\ansi Café 5 ✅😀 now}".as_bytes()).text(), "Café 5 ✅😀 now");
    assert_eq!(opened("a.rtf", br"{\rtf1\ansi\ansicpg1251 \'c4\'e0}").text(), "Да");
    assert!(opened("a.rtf", br"{\rtf1\ansi Half of it\par and").warnings[0].contains("breaks off"));
}

#[test]
fn a_saved_mail_is_read_with_its_attachments() {
    let forwarded = letter(&[("fee.txt", "text/plain", b"Caf\xe9 au lait costs 3 \x80, d\xe9j\xe0 pay\xe9.")]);
    let bytes = letter(&[
        ("gate.pdf", "application/pdf", &sample("no-printing.pdf")),
        ("locked.pdf", "application/pdf", &sample("locked.pdf")),
        ("photo.txt", "text/plain", &sample("page.jpg")),
        ("old.eml", "message/rfc822", &forwarded),
    ]);
    let document = opened("a.eml", &bytes);
    for part in [
        "From: Zoë <z@example.com>\nTo: me@example.com\nDate: Thu, 1 Jan 1970 00:00:00 +0000\nSubject: The flat\n",
        "\nGrüße, and see these.\n\n[attachment gate.pdf, page 1]\nThe gate opens at nine.",
        "[attachment old.eml, attachment fee.txt]\nCafé au lait costs 3 €, déjà payé.",
    ] {
        assert!(document.text().contains(part), "{}", document.text());
    }
    let [locked, photo] = &document.warnings[..] else { panic!("{:?}", document.warnings) };
    assert!(locked.contains("locked.pdf is encrypted") && photo.contains("photo.txt is a picture"), "{locked} {photo}");

    let source = String::from_utf8(bytes.clone()).unwrap();
    for (name, saved) in [
        ("a.eml", source.replace("\r\n", "\n").into_bytes()),
        ("a.eml", source.replace("\r\n", "\r").into_bytes()),
        ("a.eml", utf16(&source)),
        ("a.txt", bytes),
    ] {
        assert_eq!(opened(name, &saved).text(), document.text());
    }
    let cut = opened("a.eml", &source.as_bytes()[..source.find("locked.pdf").unwrap() + 500]);
    assert!(cut.warnings[0].contains("locked.pdf is damaged") && cut.text().ends_with("at nine."), "{cut:?}");
}

#[test]
fn a_photo_of_a_page_is_recognized() {
    let document = read(&sample_path("page.jpg")).unwrap();
    assert!(document.text().starts_with("The boiler was serviced on 14 March and\nis in good"), "{document:?}");
    assert!(document.warnings[0].contains("text recognition"));
    let refusal = parse("a.jpg".as_ref(), &sample("page.jpg")[..300]).unwrap_err();
    assert!(refusal.message.contains("damaged"), "{refusal}");
}

#[test]
fn what_cannot_be_read_names_its_cause() {
    let locked = r#"<manifest xmlns="urn:oasis:names:tc:opendocument:xmlns:manifest:1.0"><file-entry><encryption-data/></file-entry></manifest>"#;
    let protected = r#"<encryption><CipherReference URI="EPUB/text/ch001.xhtml"/></encryption>"#;
    let enclosures = "Content-Type: message/rfc822\n\n".repeat(50_000);
    for (name, bytes, cause) in [
        ("a.odt", with_part("terms.odt", "META-INF/manifest.xml", locked), "encrypted"),
        ("a.odt", with_part("terms.odt", "content.xml", &"<a>".repeat(5_000)), "deeply nested"),
        ("a.odt", sample("terms.odt")[..5_000].to_vec(), "damaged"),
        ("a.epub", with_part("terms.epub", "META-INF/encryption.xml", protected), "copy-protected"),
        ("a.pptx", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1".to_vec(), "encrypted"),
        ("a.pptx", b"<html>Sign in to download</html>".to_vec(), "damaged"),
        ("a.doc", sample("terms.doc")[..2_000].to_vec(), "damaged"),
        ("a.msg", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1".to_vec(), "Save it as EML"),
        ("a.eml", format!("From: a@example.com\n{enclosures}").into_bytes(), "damaged"),
        ("a.eml", b"From: a@example.com\nContent-Type: application/pkcs7-mime\n\nMIAGCSqG".to_vec(), "encrypted"),
        ("a.jpg", sample("page.jpg"), "a.jpg is a picture. To have pictures read, install Tesseract"),
        ("a.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\x01\0\0\0\x01\0\0\x08\0\0\0\0".to_vec(), "megapixels"),
        ("a.heic", b"\0\0\0\x18ftypheic\0\0\0\0mif1heic".to_vec(), "Save it as JPEG"),
    ] {
        let refusal = WITHOUT_TESSERACT.file(name, &bytes).unwrap_err();
        assert!(refusal.message.contains(cause), "{name}: {refusal}");
    }
}

#[test]
fn text_is_not_taken_for_a_picture_or_for_binary() {
    let log = format!("{0}{1}{0}", "\x1b[32mstarted\x1b[0m\n".repeat(300), "\0".repeat(200));
    assert_eq!(opened("a.log", log.as_bytes()).text(), "started\n".repeat(600).trim_end());
    assert_eq!(opened("cars", b"BMW and Audi are both in the garage.").text(), "BMW and Audi are both in the garage.");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: proptest::test_runner::RngSeed::Fixed(7), ..Default::default() })]

    #[test]
    fn binary_is_never_text(
        start in prop::sample::select(vec![&b""[..], b"\xff\xfe", b"\xef\xbb\xbf", b"<html>", &[b'a'; 9000]]),
        noise in prop::collection::vec(any::<u8>(), 2_000..3_000),
        name in prop::sample::select(vec!["a", "a.txt", "a.csv", "a.html", "a.rtf", "a.eml"]),
    ) {
        prop_assert!(WITHOUT_TESSERACT.file(name, &[start, &noise].concat()).is_err());
    }

    #[test]
    fn a_damaged_file_is_read_or_refused_by_name(
        name in prop::sample::select(vec!["terms.odt", "terms.rtf", "terms.doc", "terms.epub", "talk.pptx"]),
        at: prop::sample::Index,
        byte: u8,
    ) {
        let mut bytes = sample(name);
        *at.get_mut(&mut bytes) = byte;
        let outcome = WITHOUT_TESSERACT.file(name, &bytes);
        prop_assert!(outcome.map_or_else(|error| error.message.contains(name), |read| !read.sections.is_empty()));
    }
}
