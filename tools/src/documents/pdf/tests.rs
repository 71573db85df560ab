use std::io::Write;

use flate2::Compression;
use flate2::write::ZlibEncoder;
use proptest::prelude::*;

use super::*;
use crate::documents::tests::sample_path;

fn stream(entries: &str, data: &[u8]) -> Vec<u8> {
    [format!("<<{entries}/Length {}>>\nstream\n", data.len()).as_bytes(), data, b"\nendstream"].concat()
}

/// A page with the font `/F`, and the further objects from number 5 on. The first of those is `/X`.
fn pdf(entries: &str, content: &str, objects: &[Vec<u8>]) -> Vec<u8> {
    let font = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>";
    let resources = format!("/Resources<</Font<</F{font}>>/XObject<</X 5 0 R>>>>");
    let own = [
        b"<</Type/Catalog/Pages 2 0 R>>".to_vec(),
        b"<</Type/Pages/Count 1/Kids[3 0 R]>>".to_vec(),
        format!("<</Type/Page/Parent 2 0 R/MediaBox[0 0 400 400]/Contents 4 0 R{resources}{entries}>>").into_bytes(),
        stream("", content.as_bytes()),
    ];
    let (mut file, mut offsets) = (b"%PDF-1.7\n".to_vec(), String::new());
    for (object, number) in own.iter().chain(objects).zip(1..) {
        offsets += &format!("{:010} 00000 n \n", file.len());
        file.extend([format!("{number} 0 obj\n").as_bytes(), object, b"\nendobj\n"].concat());
    }
    let (size, start) = (own.len() + objects.len() + 1, file.len());
    let trailer = format!("trailer\n<</Size {size}/Root 1 0 R>>\nstartxref\n{start}\n%%EOF\n");
    file.extend(format!("xref\n0 {size}\n0000000000 65535 f \n{offsets}{trailer}").bytes());
    file
}

/// Draws each text at its point.
fn at(texts: &[(u32, u32, &str)]) -> String {
    texts.iter().map(|(x, y, text)| format!("BT /F 10 Tf {x} {y} Td ({text}) Tj ET ")).collect()
}

#[track_caller]
fn text(file: &[u8]) -> String {
    read("a.pdf", file, None).unwrap().sections.remove(0).text
}

#[test]
fn words_are_whole_however_they_are_drawn() {
    for (shown, expected) in [
        ("(B) Tj 6.67 0 Td (ea) Tj 11.12 0 Td (utiful is) Tj", "Beautiful is"),
        ("[(W) 80 (a) -30 (ter) -250 (is) -250 (wet)] TJ", "Water is wet"),
        ("3 Tc (WIDE TITLE) Tj", "WIDE TITLE"),
        ("50 Tz [(thin) -250 (text)] TJ", "thin text"),
        ("(Bold face) Tj 0.3 0 Td (Bold face) Tj", "Bold face"),
        ("[(f\\250) 440 (ur)] TJ", "für"),
        ("(450) Tj /F 6 Tf 4 Ts (2) Tj", "450^2"),
        ("(o) Tj /Span<</ActualText(ffi)>> BDC (#) Tj EMC (ce) Tj", "office"),
        ("(the agree-) Tj 0 -12 Td (ment ends in mid-) Tj 0 -12 Td (May) Tj", "the agreement\nends in mid-\nMay"),
        ("(seen) Tj 900 0 Td (off the page) Tj", "seen"),
        ("(seen) Tj 3 Tr ( invisible) Tj", "seen"),
        ("0 1 -1 0 200 100 Tm (on its side) Tj 0 -12 Td (and on) Tj", "on its side\nand on"),
    ] {
        assert_eq!(text(&pdf("", &format!("BT /F 10 Tf 20 300 Td {shown} ET"), &[])), expected, "{shown}");
    }
}

#[test]
fn a_page_is_read_in_its_order() {
    let columns = [
        (20, 300, "The tenant keeps the garden"),
        (20, 288, "and the path in good order."),
        (220, 300, "The landlord mends the roof"),
        (220, 288, "and pays for the insurance."),
    ];
    let rows = [(20, 300, "Rent"), (220, 300, "950"), (20, 288, "Deposit"), (220, 288, "1,900")];
    let template = [rows[0], rows[2], rows[1], rows[3]];
    let footer_first = [(300, 20, "Page 1"), (20, 300, "Dear Kim,")];
    for (texts, expected) in [
        (&columns[..], columns.map(|(.., line)| line).join("\n").as_str()),
        (&rows, "Rent\t950\nDeposit\t1,900"),
        (&template, "Rent\t950\nDeposit\t1,900"),
        (&footer_first, "Dear Kim,\n\nPage 1"),
    ] {
        assert_eq!(text(&pdf("", &at(texts), &[])), expected);
    }
}

#[test]
fn a_forms_values_stand_beside_their_labels() {
    let labels = [
        (20, 300, "Name"),
        (20, 285, "Fee"),
        (20, 270, "Land"),
        (62, 255, "Cat"),
        (112, 255, "Dog"),
        (20, 240, "Notes"),
    ];
    let fields = [
        "/Rect[50 297 150 310]/Parent<</FT/Tx/V<FEFF005A006F00EB>>>",
        "/Rect[50 282 150 295]/FT/Tx/V(\\240 20)",
        "/Rect[50 267 150 280]/FT/Ch/V(PT)/Opt[[(ES)(Spain)][(PT)(Portugal)]]",
        "/Rect[50 253 60 263]/FT/Btn/AS/Yes",
        "/Rect[100 253 110 263]/FT/Btn/AS/Off/V/Yes",
        "/Rect[20 200 150 236]/FT/Tx/V(Ring\\rtwice)",
        "/Rect[20 100 150 112]/FT/Tx/V(hidden)/F 2",
        "/Rect[20 80 150 92]/FT/Tx/V(password)/Ff 8192",
    ];
    let widgets = fields.map(|field| format!("<</Subtype/Widget{field}>>")).concat();
    let annotations = format!("/Annots[{widgets}<</Subtype/FreeText/Rect[20 40 150 52]/Contents(Signed)>>]");
    let read = text(&pdf(&annotations, &at(&labels), &[])).replace('\t', " ");
    assert_eq!(read, "Name Zoë\nFee € 20\nLand Portugal\n[x] Cat [ ] Dog\nNotes\nRing twice\n\nSigned");
}

#[test]
fn a_scan_is_recognized_or_said_to_be_a_picture() {
    let entries = "/Subtype/Image/Width 720/Height 260/ColorSpace/DeviceGray/BitsPerComponent 8/Filter/DCTDecode";
    let picture = [stream(entries, &std::fs::read(sample_path("page.jpg")).unwrap())];
    let scan = |entries: &str, content: &str| pdf(&format!("/CropBox[0 0 360 130]{entries}"), content, &picture);
    let upright = "q 360 0 0 130 0 0 cm /X Do Q ";
    let stamped = format!("{upright}{}", at(&[(10, 5, "Scanned by phone")]));
    let tesseract = Tesseract::find().expect("scripts/test installs Tesseract");
    for file in [scan("", upright), scan("/Rotate 90", upright), scan("", &stamped)] {
        let document = read("a.pdf", &file, Some(&tesseract)).unwrap();
        assert!(document.text().contains("valve, which costs 85 pounds"), "{document:?}");
        assert!(document.warnings[0].contains("page 1 of a.pdf by text recognition"), "{document:?}");
    }
    let refusal = read("a.pdf", &scan("", upright), None).unwrap_err().message;
    assert!(refusal.contains("a picture") && refusal.contains("install Tesseract"), "{refusal}");
    assert!(read("a.pdf", &scan("", &stamped), None).unwrap().warnings[0].contains("install Tesseract"));

    let layered = scan("", &format!("{upright} 3 Tr {}", at(&[(20, 100, "The boiler")])));
    let Document { sections, warnings, .. } = read("a.pdf", &layered, Some(&tesseract)).unwrap();
    assert!(sections[0].text == "The boiler" && warnings.is_empty(), "{sections:?} {warnings:?}");
}

#[test]
fn a_page_that_gives_no_text_is_reported() {
    for (name, why) in [("half-scanned.pdf", "Tesseract"), ("loop.pdf", "blank")] {
        let Document { sections, warnings, .. } = read(name, &std::fs::read(sample_path(name)).unwrap(), None).unwrap();
        assert!(sections.len() == 1 && warnings[0].contains("page 2") && warnings[0].contains(why), "{warnings:?}");
    }
}

#[test]
fn a_file_that_would_fill_the_memory_or_never_end_is_refused() {
    let mut packer = ZlibEncoder::new(Vec::new(), Compression::fast());
    packer.write_all(&vec![0; 1 << 20]).unwrap();
    packer.flush().unwrap();
    let first = packer.get_ref().len();
    packer.write_all(&vec![0; 1 << 20]).unwrap();
    packer.flush().unwrap();
    let (start, megabyte) = packer.get_ref().split_at(first);
    let packed = [start, &megabyte.repeat(250)].concat();
    let mut packer = ZlibEncoder::new(Vec::new(), Compression::fast());
    packer.write_all(&packed).unwrap();
    let twice = packer.finish().unwrap();
    let form = "/Subtype/Form/BBox[0 0 400 400]";
    for (object, cause) in [
        (stream(&format!("{form}/Filter[/FlateDecode/FlateDecode]"), &twice), "200 MB"),
        (stream(form, b"/X Do /X Do"), "damaged"),
    ] {
        let refusal = read("a.pdf", &pdf("", "/X Do", &[object]), None).unwrap_err();
        assert!(refusal.message.contains(cause), "{refusal}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: proptest::test_runner::RngSeed::Fixed(7), ..Default::default() })]

    #[test]
    fn arranging_loses_no_word(points in prop::collection::vec((0u32..6, 1u32..12), 1..20)) {
        let words: Vec<String> = (0..points.len()).map(|number| format!("w{number}x")).collect();
        let texts: Vec<_> = points.iter().zip(&words).map(|(&(x, y), word)| (x * 60, y * 11, word.as_str())).collect();
        let read = text(&pdf("", &at(&texts), &[]));
        prop_assert!(words.iter().all(|word| read.matches(word).count() == 1), "{read}");
    }
}
