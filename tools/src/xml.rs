//! XML as a tree of local names, which is all that Word files and CalDAV replies need.

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

/// Walking and dropping a tree recurse, so its depth is bounded.
const MAX_DEPTH: usize = 200;

/// An element. Its own text is joined, whatever children lie between the pieces.
#[derive(Debug, Default)]
pub(crate) struct Element {
    pub name: String,
    attributes: Vec<(String, String)>,
    pub children: Vec<Element>,
    pub text: String,
}

impl Element {
    /// The root of a whole, well-formed document.
    pub fn parse(xml: &str) -> Option<Self> {
        let mut reader = Reader::from_str(xml);
        reader.config_mut().expand_empty_elements = true;
        let mut open = vec![Self::default()];
        loop {
            match reader.read_event().ok()? {
                Event::Start(start) if open.len() < MAX_DEPTH => open.push(Self::opened(&start)),
                Event::Start(_) => return None,
                Event::End(_) => {
                    let closed = open.pop()?;
                    open.last_mut()?.children.push(closed);
                }
                Event::Text(text) => open.last_mut()?.text.push_str(&text),
                Event::CData(text) => open.last_mut()?.text.push_str(&text),
                Event::GeneralRef(entity) => {
                    let escaped = format!("&{};", &*entity);
                    open.last_mut()?.text.push_str(&quick_xml::escape::unescape(&escaped).ok()?);
                }
                Event::Eof if open.len() == 1 => return open.pop()?.children.pop(),
                Event::Eof => return None,
                _ => {}
            }
        }
    }

    /// An element of which only the start tag has been read.
    pub fn opened(start: &BytesStart) -> Self {
        let attributes = start.attributes().flatten().filter_map(|attribute| {
            let value = attribute.normalized_value(XmlVersion::Implicit1_0).ok()?;
            Some((attribute.key.local_name().into_inner().to_owned(), value.into_owned()))
        });
        Self { name: start.local_name().into_inner().to_owned(), attributes: attributes.collect(), ..Self::default() }
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name == name)
    }

    /// The outermost descendants with this name, in order.
    pub fn all(&self, name: &str) -> Vec<&Self> {
        self.children.iter().flat_map(|child| if child.name == name { vec![child] } else { child.all(name) }).collect()
    }

    /// The first descendant with this name.
    pub fn find(&self, name: &str) -> Option<&Self> {
        self.children.iter().find_map(|child| if child.name == name { Some(child) } else { child.find(name) })
    }
}
