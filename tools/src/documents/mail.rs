//! A mail's text and its attachments, whether it is a saved file or comes from the inbox.

use std::borrow::Cow;
use std::sync::LazyLock;

use ember_language::pattern;
use ember_language::sentences;
use ember_state::files::decode;
use mail_parser::decoders::base64::base64_decode;
use mail_parser::decoders::quoted_printable::quoted_printable_decode;
use mail_parser::{Address, Encoding, Message, MessageParser, MessagePart, MimeHeaders, PartType};
use regex::bytes::Regex;

use super::flaws::{Flaw, Result, Unreadable};
use super::{Document, Reading, Section, damaged, html_text, plain};

const MAX_ATTACHMENTS: usize = 30;

/// How many forwarded mails deep attachments are opened.
const MAX_DEPTH: usize = 3;

/// The parser nests mails without a limit, and dropping them recurses.
const MAX_ENCLOSED_MAILS: usize = 200;

/// A smaller picture in a mail's text is a logo or a signature.
const MIN_PAGE_BYTES: usize = 30_000;

/// A file that came with a mail.
#[derive(Debug, Clone)]
pub(crate) struct Attachment {
    pub name: String,
    /// None if the mail breaks off in it.
    bytes: Option<Vec<u8>>,
}

/// Whether text starts with the header of a mail.
pub(super) fn is_mail(text: &str) -> bool {
    let head = &text[..text.floor_char_boundary(50_000)];
    let header = head.split("\n\n").next().unwrap_or_default();
    pattern!(r"^[A-Za-z-]+:").is_match(header)
        && pattern!(r"(?im)^From:").is_match(header)
        && pattern!(r"(?im)^MIME-Version:").is_match(header)
}

sentences! {
    is_too_deep(name) {
        en: "{name} is inside too many other mails. Save it by itself.",
        de: "{name} steckt in zu vielen anderen Mails. Speichere die Mail einzeln.",
        fr: "{name} est imbriqué dans trop d'autres e-mails. Enregistrez-le à part.",
        es: "{name} está dentro de demasiados correos. Guárdalo por separado.",
        it: "{name} è dentro troppe altre mail. Salvalo a parte.",
        pt: "{name} está dentro de demasiados e-mails. Guarde-o à parte.",
    }
    is_sealed(name) {
        en: "{name} is encrypted or sealed with a signature. Open it in your mail program, and save its text or attachments.",
        de: "{name} ist verschlüsselt oder mit einer Signatur versiegelt. Öffne die Mail in deinem Mailprogramm, und speichere Text oder Anhänge.",
        fr: "{name} est chiffré ou scellé par une signature. Ouvrez-le dans votre messagerie, et enregistrez son texte ou ses pièces jointes.",
        es: "{name} está cifrado o sellado con una firma. Ábrelo en tu programa de correo y guarda su texto o sus adjuntos.",
        it: "{name} è cifrato o sigillato con una firma. Aprilo nel programma di posta e salvane il testo o gli allegati.",
        pt: "{name} está cifrado ou selado com uma assinatura. Abra-o no seu programa de e-mail e guarde o texto ou os anexos.",
    }
    left_out(why) {
        en: "I left out an attachment. {why}",
        de: "Einen Anhang habe ich ausgelassen. {why}",
        fr: "J'ai laissé de côté une pièce jointe. {why}",
        es: "He dejado fuera un adjunto. {why}",
        it: "Ho tralasciato un allegato. {why}",
        pt: "Deixei de fora um anexo. {why}",
    }
    only_the_first(count, all) {
        en: "I read only the first {count} of {all} attachments.",
        de: "Ich habe nur die ersten {count} von {all} Anhängen gelesen.",
        fr: "Je n'ai lu que les {count} premières pièces jointes sur {all}.",
        es: "Solo he leído los primeros {count} de {all} adjuntos.",
        it: "Ho letto solo i primi {count} allegati su {all}.",
        pt: "Só li os primeiros {count} de {all} anexos.",
    }
}

/// A saved mail: its header and text, and then each attachment.
pub(super) fn read(name: &str, bytes: &[u8], reading: &Reading) -> Result<Document> {
    if reading.depth > MAX_DEPTH {
        return Err(Unreadable::because(|language| is_too_deep(language, name)));
    }
    // An editor may have saved it again, with a byte-order mark, as UTF-16, or with a bare CR after each line.
    let is_edited = encoding_rs::Encoding::for_bom(bytes).is_some() || !bytes.contains(&b'\n');
    let bytes = if is_edited { Cow::Owned(decode(bytes).into_bytes()) } else { Cow::Borrowed(bytes) };
    let mail = parse(bytes.trim_ascii_start()).ok_or_else(|| damaged(name))?;
    let (header, body, attachments) = (header(&mail), body(&mail), attachments(&mail));
    if header.is_empty() {
        return Err(damaged(name));
    }
    if mail.is_content_type("multipart", "encrypted") || mail.is_content_type("application", "pkcs7-mime") {
        return Err(Unreadable::because(|language| is_sealed(language, name)));
    }
    let names: Vec<&str> = attachments.iter().map(|attachment| attachment.name.as_str()).collect();
    let listed = if names.is_empty() { String::new() } else { format!("Attached: {}\n", names.join(", ")) };
    let mut document = contents(&attachments, reading);
    document.sections.splice(..0, Document::of_text(&format!("{header}{listed}\n{body}")).sections);
    Ok(document)
}

pub(crate) fn parse(bytes: &[u8]) -> Option<Message<'_>> {
    static ENCLOSURE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new("(?i-u)message/(?:rfc822|global)|multipart/digest").expect("the pattern is valid"));
    if ENCLOSURE.find_iter(bytes).count() > MAX_ENCLOSED_MAILS {
        return None;
    }
    MessageParser::default().parse(bytes)
}

fn header(mail: &Message<'_>) -> String {
    let people = |field: &Address| {
        let people = field.iter().map(|person| match (person.name(), person.address()) {
            (Some(name), Some(address)) => format!("{name} <{address}>"),
            (name, address) => name.or(address).unwrap_or_default().to_owned(),
        });
        people.collect::<Vec<_>>().join(", ")
    };
    let fields = [
        ("From", mail.from().map(people)),
        ("To", mail.to().map(people)),
        ("Cc", mail.cc().map(people)),
        ("Date", mail.date().filter(|date| date.is_valid()).map(|date| date.to_rfc822())),
        ("Subject", mail.subject().map(str::to_owned)),
    ];
    fields.into_iter().filter_map(|(field, value)| Some(format!("{field}: {}\n", one_line(&value?)))).collect()
}

/// What the mail says, without any part that only claims to be text.
pub(crate) fn body(mail: &Message<'_>) -> String {
    let is_undecoded = |part: &MessagePart| {
        part.is_encoding_problem
            && part.content_transfer_encoding().is_some_and(|how| how.eq_ignore_ascii_case("base64"))
    };
    let texts = mail.text_bodies().filter(|part| part.is_text() && !is_undecoded(part)).filter_map(|part| {
        let text = plain::text(&content(mail, part)?)?;
        Some(if matches!(part.body, PartType::Html(_)) { html_text(&text) } else { text.trim().to_owned() })
    });
    texts.collect::<Vec<_>>().join("\n\n").trim().to_owned()
}

pub(crate) fn attachments(mail: &Message<'_>) -> Vec<Attachment> {
    let is_ornament = |part: &MessagePart| {
        let kind = part.content_type().map(|kind| (kind.ctype(), kind.subtype().unwrap_or_default()));
        match kind {
            Some(("image", _)) => part.content_id().is_some() && part.contents().len() < MIN_PAGE_BYTES,
            Some((_, subtype)) => subtype.ends_with("-signature"),
            None => false,
        }
    };
    let files = mail.attachments().filter(|part| !is_ornament(part)).filter_map(|part| {
        let name = match (part.attachment_name(), part.message()) {
            (Some(name), _) => name.to_owned(),
            (None, Some(enclosed)) => format!("{}.eml", enclosed.subject().unwrap_or("Forwarded mail")),
            // Such as the same text in another form.
            (None, None) if part.is_text() && !part.is_encoding_problem => return None,
            (None, None) => "Unnamed attachment".to_owned(),
        };
        let bytes = if part.is_encoding_problem { None } else { content(mail, part).map(Cow::into_owned) };
        Some(Attachment { name: one_line(&name), bytes })
    });
    files.collect()
}

/// A part's bytes. Text that isn't UTF-8 and names no encoding, or isn't text, is taken as it was sent.
fn content<'a>(mail: &'a Message<'_>, part: &'a MessagePart<'_>) -> Option<Cow<'a, [u8]>> {
    if !part.is_text() || part.text_contents().is_some_and(|text| !text.contains('\u{fffd}')) {
        return Some(Cow::Borrowed(part.contents()));
    }
    let sent = mail.raw_message.get(part.offset_body as usize..part.offset_end as usize)?;
    match part.encoding {
        Encoding::None => Some(Cow::Borrowed(sent)),
        Encoding::Base64 => base64_decode(sent).map(Cow::Owned),
        Encoding::QuotedPrintable => quoted_printable_decode(sent).map(Cow::Owned),
    }
}

/// The attachments as one document. One that can't be read becomes a warning.
pub(super) fn contents(attachments: &[Attachment], reading: &Reading) -> Document {
    let mut all = Document::default();
    let inside = Reading { depth: reading.depth + 1, ..reading.clone() };
    for Attachment { name, bytes } in attachments.iter().take(MAX_ATTACHMENTS) {
        match bytes.as_ref().ok_or_else(|| damaged(name)).and_then(|bytes| inside.file(name, bytes)) {
            Ok(Document { sections, warnings, tables, .. }) => {
                all.sections.extend(sections.into_iter().map(|Section { place, text }| {
                    let within = place.map(|place| format!(", {place}")).unwrap_or_default();
                    Section { place: Some(format!("attachment {name}{within}")), text }
                }));
                all.warnings.extend(warnings);
                all.tables.extend(tables);
            }
            Err(error) => all.warnings.push(Flaw::of(|language| left_out(language, error.worded(language)))),
        }
    }
    if attachments.len() > MAX_ATTACHMENTS {
        all.warnings.push(Flaw::of(|language| only_the_first(language, MAX_ATTACHMENTS, attachments.len())));
    }
    all
}

/// A stranger's text as one short line.
pub(crate) fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ").chars().take(300).collect()
}
