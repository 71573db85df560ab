//! Reads a JSON array that may be too large for memory, one item at a time.

use std::io::{self, BufRead, BufReader, Read};

use serde::de::DeserializeOwned;

/// How much is kept of an item that is over the limit.
const START_BYTES: usize = 4096;

/// An item of the array.
pub(super) enum Item<T> {
    Whole(T),
    /// It is over the limit, and this is its start.
    TooLarge(String),
}

/// The items of an array. Each is held in memory, so its size is bounded.
pub(super) struct List<R> {
    json: BufReader<R>,
    most_bytes: usize,
    position: u64,
    count: usize,
    has_ended: bool,
}

impl<R: Read> List<R> {
    pub fn new(json: R, most_bytes: usize) -> Self {
        Self { json: BufReader::new(json), most_bytes, position: 0, count: 0, has_ended: false }
    }

    /// How many bytes have been read.
    pub fn position(&self) -> u64 {
        self.position
    }

    /// How many items have been read.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The next item, if there is one. An error says what is wrong with the JSON.
    pub fn next_item<T: DeserializeOwned>(&mut self) -> io::Result<Option<Item<T>>> {
        if self.position == 0 && self.next_mark()? != Some(b'[') {
            return Err(io::Error::other("it is no list"));
        }
        if self.has_ended {
            return self.next_mark()?.map_or(Ok(None), |_| Err(io::Error::other("something follows the list's end")));
        }
        let (bytes, is_whole) = self.item_bytes()?;
        if self.has_ended && self.count == 0 && bytes.trim_ascii().is_empty() {
            return self.next_item();
        }
        self.count += 1;
        if !is_whole {
            return Ok(Some(Item::TooLarge(String::from_utf8_lossy(&bytes).into_owned())));
        }
        let item = serde_json::from_slice(bytes.trim_ascii());
        item.map(|item| Some(Item::Whole(item)))
            .map_err(|error| io::Error::other(format!("{error} of item {}", self.count)))
    }

    /// The next byte that is no white space.
    fn next_mark(&mut self) -> io::Result<Option<u8>> {
        for byte in self.json.by_ref().bytes() {
            let byte = byte?;
            self.position += 1;
            if !byte.is_ascii_whitespace() {
                return Ok(Some(byte));
            }
        }
        Ok(None)
    }

    /// Reads past the comma or bracket that ends an item. Returns the item's bytes, and whether those are all of them.
    fn item_bytes(&mut self) -> io::Result<(Vec<u8>, bool)> {
        let (mut bytes, mut is_whole, mut nesting) = (Vec::new(), true, Nesting::default());
        loop {
            let chunk = self.json.fill_buf()?;
            if chunk.is_empty() {
                return Err(io::Error::other(format!("it breaks off in item {}", self.count + 1)));
            }
            let end = chunk.iter().position(|&byte| nesting.ends_with(byte));
            if is_whole {
                bytes.extend(&chunk[..end.unwrap_or(chunk.len())]);
            }
            if is_whole && bytes.len() > self.most_bytes {
                (bytes, is_whole) = (bytes[..bytes.len().min(START_BYTES)].to_vec(), false);
            }
            self.has_ended = end.is_some_and(|end| chunk[end] == b']');
            let read = end.map_or(chunk.len(), |end| end + 1);
            self.json.consume(read);
            self.position += read as u64;
            if end.is_some() {
                return Ok((bytes, is_whole));
            }
        }
    }
}

/// Where a byte stands within an item.
#[derive(Default)]
struct Nesting {
    depth: u64,
    is_in_string: bool,
    is_escaped: bool,
}

impl Nesting {
    /// Takes the next byte, and says whether it ends the item.
    fn ends_with(&mut self, byte: u8) -> bool {
        match byte {
            _ if self.is_escaped => self.is_escaped = false,
            b'"' => self.is_in_string = !self.is_in_string,
            _ if self.is_in_string => self.is_escaped = byte == b'\\',
            b',' | b']' if self.depth == 0 => return true,
            b'[' | b'{' => self.depth += 1,
            b']' | b'}' => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::{Value, json};

    use super::*;

    /// The items, with null for each that is over the limit.
    fn items(json: &str, most_bytes: usize) -> io::Result<Vec<Value>> {
        let (mut list, mut items) = (List::new(json.as_bytes(), most_bytes), Vec::new());
        while let Some(item) = list.next_item()? {
            items.push(if let Item::Whole(item) = item { item } else { Value::Null });
        }
        Ok(items)
    }

    #[test]
    fn broken_json_names_its_fault() {
        for (json, fault) in
            [("{}", "no list"), ("[1, {", "breaks off in item 2"), ("[1,]", "of item 2"), ("[1] 2", "follows")]
        {
            assert!(items(json, 99).unwrap_err().to_string().contains(fault), "{json}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn an_item_over_the_limit_spoils_no_other(texts in prop::collection::vec(r#"[\[\]{},"\\é\n]{0,20}"#, 0..6)) {
            let all: Vec<Value> = texts.iter().map(|text| json!({ "a": [text, {}] })).collect();
            let within = |item: &Value| if item.to_string().len() > 30 { Value::Null } else { item.clone() };
            prop_assert_eq!(items(&format!(" {}\n", json!(all)), 30).unwrap(), all.iter().map(within).collect::<Vec<_>>());
        }
    }
}
