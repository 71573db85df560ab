//! What can't be read of a file, and why. A file is read once for whoever asks, so each flaw is worded in all six
//! languages. It reads as English until one is chosen.

use std::fmt;
use std::ops::Deref;

use ember_language::sentences;
use ember_protocol::{Error, ErrorCode, Language};

/// One or more whole sentences, in the order of [`Language::ALL`].
#[derive(Debug, Clone, PartialEq)]
pub struct Flaw(pub(super) Box<[String; 6]>);

/// Why a file gave no text.
#[derive(Debug, Clone, PartialEq)]
pub struct Unreadable {
    pub message: Flaw,
    code: ErrorCode,
}

pub(super) type Result<T> = std::result::Result<T, Unreadable>;

impl Flaw {
    pub(super) fn of(words: impl Fn(Language) -> String) -> Self {
        Self(Box::new(Language::ALL.map(words)))
    }

    pub fn worded(&self, language: Language) -> String {
        self.0[language as usize].clone()
    }
}

impl Unreadable {
    pub(super) fn because(words: impl Fn(Language) -> String) -> Self {
        Self { message: Flaw::of(words), code: ErrorCode::BadInput }
    }

    pub fn worded(&self, language: Language) -> Error {
        Error { code: self.code, message: self.message.worded(language) }
    }
}

impl Deref for Flaw {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0[Language::English as usize]
    }
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self)
    }
}

impl fmt::Display for Unreadable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.message.fmt(f)
    }
}

impl From<Unreadable> for Error {
    fn from(unreadable: Unreadable) -> Self {
        unreadable.worded(Language::English)
    }
}

/// The system's own errors are in English.
impl From<Error> for Unreadable {
    fn from(error: Error) -> Self {
        Self { message: Flaw::of(|_| error.message.clone()), code: error.code }
    }
}

pub(super) fn too_large(name: &str) -> Unreadable {
    Unreadable::because(|language| is_too_large(language, name))
}

pub(super) fn damaged(name: &str) -> Unreadable {
    Unreadable::because(|language| is_damaged(language, name))
}

pub(super) fn encrypted(name: &str) -> Unreadable {
    Unreadable::because(|language| is_encrypted(language, name))
}

pub(super) fn unsupported(name: &str) -> Unreadable {
    Unreadable::because(|language| is_unsupported(language, name))
}

sentences! {
    is_too_large(name) {
        en: "{name} holds more than the limit of 200 MB. Split it, and use the part that matters.",
        de: "{name} ist größer als die Grenze von 200 MB. Teile die Datei, und nimm den Teil, um den es geht.",
        fr: "{name} dépasse la limite de 200 Mo. Divisez le fichier, et gardez la partie utile.",
        es: "{name} supera el límite de 200 MB. Divídelo y usa la parte que importa.",
        it: "{name} supera il limite di 200 MB. Dividilo e usa la parte che serve.",
        pt: "{name} excede o limite de 200 MB. Divida-o e use a parte que interessa.",
    }
    is_damaged(name) {
        en: "{name} is damaged or incomplete. Save or download it again.",
        de: "{name} ist beschädigt oder unvollständig. Speichere die Datei neu, oder lade sie noch einmal herunter.",
        fr: "{name} est endommagé ou incomplet. Enregistrez-le ou téléchargez-le de nouveau.",
        es: "{name} está dañado o incompleto. Guárdalo o descárgalo de nuevo.",
        it: "{name} è danneggiato o incompleto. Salvalo o scaricalo di nuovo.",
        pt: "{name} está danificado ou incompleto. Guarde-o ou transfira-o de novo.",
    }
    is_encrypted(name) {
        en: "{name} is encrypted. Save a copy without the password, and use that.",
        de: "{name} ist verschlüsselt. Speichere eine Kopie ohne Passwort, und nimm die.",
        fr: "{name} est chiffré. Enregistrez-en une copie sans mot de passe, et utilisez-la.",
        es: "{name} está cifrado. Guarda una copia sin contraseña y usa esa.",
        it: "{name} è cifrato. Salvane una copia senza password e usa quella.",
        pt: "{name} está cifrado. Guarde uma cópia sem palavra-passe e use essa.",
    }
    is_unsupported(name) {
        en: "{name} isn't a kind of file that I read. I read PDF, Word, PowerPoint, Excel, OpenDocument, RTF, EPUB, EML, CSV, HTML, Markdown, text, and pictures of pages.",
        de: "Dateien wie {name} kann ich nicht lesen. Ich lese PDF, Word, PowerPoint, Excel, OpenDocument, RTF, EPUB, EML, CSV, HTML, Markdown, Text und Bilder von Seiten.",
        fr: "Je ne lis pas les fichiers comme {name}. Je lis PDF, Word, PowerPoint, Excel, OpenDocument, RTF, EPUB, EML, CSV, HTML, Markdown, le texte et les images de pages.",
        es: "No leo archivos como {name}. Leo PDF, Word, PowerPoint, Excel, OpenDocument, RTF, EPUB, EML, CSV, HTML, Markdown, texto e imágenes de páginas.",
        it: "Non leggo file come {name}. Leggo PDF, Word, PowerPoint, Excel, OpenDocument, RTF, EPUB, EML, CSV, HTML, Markdown, testo e immagini di pagine.",
        pt: "Não leio ficheiros como {name}. Leio PDF, Word, PowerPoint, Excel, OpenDocument, RTF, EPUB, EML, CSV, HTML, Markdown, texto e imagens de páginas.",
    }
    pub(super) holds_no_text(name) {
        en: "{name} holds no text.", de: "{name} enthält keinen Text.", fr: "{name} ne contient pas de texte.",
        es: "{name} no contiene texto.", it: "{name} non contiene testo.", pt: "{name} não contém texto.",
    }
    pub(super) is_outlooks(name) {
        en: "{name} is in Outlook's own format. Save it as EML or PDF, and use that.",
        de: "{name} ist im eigenen Format von Outlook. Speichere die Mail als EML oder PDF.",
        fr: "{name} est au format propre à Outlook. Enregistrez-le en EML ou en PDF.",
        es: "{name} está en el formato propio de Outlook. Guárdalo como EML o PDF.",
        it: "{name} è nel formato proprio di Outlook. Salvalo come EML o PDF.",
        pt: "{name} está no formato próprio do Outlook. Guarde-o como EML ou PDF.",
    }
}
