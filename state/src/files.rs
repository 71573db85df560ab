//! Files that are replaced whole or not at all, and text as editors save it.

use std::io::Write;
use std::path::Path;

use ember_protocol::{Error, Result};

/// Replaces a file's content. After a crash or a full disk it has the old content or the new, never a part.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        // A link stays a link: people keep their settings in a dotfiles repository.
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        file.persist(&path).map(drop).map_err(|failure| failure.error)
    };
    write().map_err(|error| Error::io(format_args!("write {}", path.display()), &error))
}

/// Removes a file, if it is there.
pub(crate) fn remove(path: &Path) -> Result<()> {
    match std::fs::remove_file(path) {
        Err(error) if error.kind() != std::io::ErrorKind::NotFound => {
            Err(Error::io(format_args!("remove {}", path.display()), &error))
        }
        _ => Ok(()),
    }
}

/// Reads a text file with [`decode`].
pub fn read_text(path: &Path) -> Result<String> {
    std::fs::read(path).map(|bytes| decode(&bytes)).map_err(|e| Error::io(format_args!("read {}", path.display()), &e))
}

/// Decodes UTF-8, UTF-16 or a legacy code page, drops a byte-order mark, and makes every line end with `\n`.
pub fn decode(bytes: &[u8]) -> String {
    let (text, ..) = encoding_of(bytes).decode(bytes);
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into_owned() }
}

/// The encoding of a file, from all of it or from its start.
pub fn encoding_of(bytes: &[u8]) -> &'static encoding_rs::Encoding {
    if let Some((encoding, _)) = encoding_rs::Encoding::for_bom(bytes) {
        return encoding;
    }
    let head = &bytes[..bytes.len().min(4096)];
    let zeros = |parity| head.iter().skip(parity).step_by(2).filter(|&&byte| byte == 0).count();
    match (zeros(0), zeros(1)) {
        (even, odd) if odd * 4 > head.len() && even * 8 < odd => return encoding_rs::UTF_16LE,
        (even, odd) if even * 4 > head.len() && odd * 8 < even => return encoding_rs::UTF_16BE,
        _ => {}
    }
    if std::str::from_utf8(bytes).is_ok() {
        return encoding_rs::UTF_8;
    }
    let mut detector = chardetng::EncodingDetector::new(chardetng::Iso2022JpDetection::Deny);
    detector.feed(bytes, false);
    detector.guess(None, chardetng::Utf8Detection::Allow)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_reads_the_same_however_it_was_saved() {
        let clean = "name = \"Zoë at the café\"\nnext\n";
        let crlf = clean.replace('\n', "\r\n");
        let little: Vec<u8> = crlf.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = crlf.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for saved in [
            [b"\xef\xbb\xbf", clean.as_bytes()].concat(),
            [b"\xff\xfe", &little[..]].concat(),
            little,
            big,
            encoding_rs::WINDOWS_1252.encode(&crlf).0.into_owned(),
            clean.replace('\n', "\r").into_bytes(),
        ] {
            assert_eq!(decode(&saved), clean);
        }
    }
}
