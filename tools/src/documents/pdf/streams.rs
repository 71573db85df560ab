//! Measures a PDF's compressed streams, which the parser would unpack into memory with no limit.

use std::borrow::Cow;
use std::io::{BufRead, BufReader, Read};
use std::sync::LazyLock;

use flate2::bufread::ZlibDecoder;
use hayro_interpret::hayro_syntax::Pdf;
use regex::bytes::Regex;

use crate::documents::MAX_BYTES;

/// The pages of a long colour scan are large together, and only one is unpacked at a time.
const MAX_TOTAL_BYTES: u64 = 20 * MAX_BYTES;

/// No program compresses a stream more than twice.
const MAX_LAYERS: usize = 3;

/// Each stream, with the rest of the file after it. Parsing already unpacks some, so they are found by their keyword.
pub(super) fn unparsed(file: &[u8]) -> impl Iterator<Item = Cow<'_, [u8]>> {
    static KEYWORD: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?-u)\bstream[ \t]*(?:\r\n|\n|\r)").expect("the pattern is valid"));
    KEYWORD.find_iter(file).map(|keyword| Cow::Borrowed(&file[keyword.end()..]))
}

pub(super) fn decrypted(pdf: &Pdf) -> impl Iterator<Item = Cow<'_, [u8]>> {
    pdf.objects().into_iter().filter_map(|object| Some(object.into_stream()?.raw_data()))
}

pub(super) fn unpack_too_far<'a>(mut streams: impl Iterator<Item = Cow<'a, [u8]>>) -> bool {
    let mut total = 0;
    streams.any(|stream| {
        let size = unpacked_size(&mut &*stream, 0);
        total += size;
        size > MAX_BYTES || total > MAX_TOTAL_BYTES
    })
}

/// The size of the stream's largest layer, counted to just past the limit. What isn't compressed counts as nothing.
fn unpacked_size(stream: &mut dyn BufRead, layers: usize) -> u64 {
    let is_zlib = |start: &[u8]| matches!(start, &[a, b, ..] if a & 0x0f == 8 && u16::from_be_bytes([a, b]) % 31 == 0);
    if !stream.fill_buf().is_ok_and(is_zlib) {
        return 0;
    }
    if layers == MAX_LAYERS {
        return MAX_BYTES + 1;
    }
    let mut unpacked = BufReader::new(ZlibDecoder::new(stream).take(MAX_BYTES + 1));
    let inner = unpacked_size(&mut unpacked, layers + 1);
    // A damaged stream counts as far as it goes.
    let _ = std::io::copy(&mut unpacked, &mut std::io::sink());
    inner.max(unpacked.get_ref().get_ref().total_out())
}
