//! What was filled in on a page: the values of its form, and text typed onto it.

use hayro_interpret::hayro_syntax::object::{self, Array, Dict, Name, Object};
use hayro_interpret::hayro_syntax::page::Page;
use hayro_interpret::kurbo::Rect;
use hayro_interpret::{RectExt, TransformExt};

use super::text_string;

/// Of an annotation's flags.
const HIDDEN: u32 = 1 << 1 | 1 << 5;

/// Of a field's flags.
const PASSWORD: u32 = 1 << 13;
const PUSH_BUTTON: u32 = 1 << 16;

/// A field may be its own parent.
const MAX_ANCESTORS: usize = 32;

/// Each is compared with every line of the page.
const MAX_FIELDS: usize = 2_000;

pub(super) struct Field {
    pub value: String,
    /// In points from the page's top left corner.
    pub area: Rect,
}

pub(super) fn of(page: &Page<'_>) -> Vec<Field> {
    let annotations = page.raw().get::<Array>(b"Annots").unwrap_or_default();
    let fields = annotations.filter_iter::<Dict>().filter_map(|annotation| {
        let value = shown(&annotation)?.split_whitespace().collect::<Vec<_>>().join(" ");
        let area = annotation.get::<object::Rect>(b"Rect")?.to_kurbo();
        let area = page.initial_transform(true).to_kurbo().transform_rect_bbox(area);
        (!value.is_empty() && area.area() > 0.0).then_some(Field { value, area })
    });
    fields.take(MAX_FIELDS).collect()
}

fn shown(annotation: &Dict<'_>) -> Option<String> {
    if annotation.get::<u32>(b"F").unwrap_or(0) & HIDDEN != 0 {
        return None;
    }
    match annotation.get::<Name>(b"Subtype")?.as_str() {
        "FreeText" => text(annotation.get(b"Contents")?),
        "Widget" => value(annotation),
        _ => None,
    }
}

fn value(widget: &Dict<'_>) -> Option<String> {
    let flags = inherited(widget, "Ff").and_then(Object::into_i32).unwrap_or(0).cast_unsigned();
    match inherited(widget, "FT")?.into_name()?.as_str() {
        "Tx" if flags & PASSWORD == 0 => text(inherited(widget, "V")?),
        "Btn" if flags & PUSH_BUTTON == 0 => {
            let state = widget.get::<Name>(b"AS").or_else(|| inherited(widget, "V")?.into_name());
            let is_ticked = state.is_some_and(|state| !matches!(state.as_str(), "Off" | ""));
            Some(if is_ticked { "[x]" } else { "[ ]" }.to_owned())
        }
        "Ch" => {
            let chosen: Vec<String> = match inherited(widget, "V")? {
                Object::Array(several) => several.filter_iter::<Object>().filter_map(text).collect(),
                one => vec![text(one)?],
            };
            Some(chosen.into_iter().map(|code| label(widget, &code).unwrap_or(code)).collect::<Vec<_>>().join(", "))
        }
        _ => None,
    }
}

/// What a list shows for a choice that it stores as a code.
fn label(widget: &Dict<'_>, code: &str) -> Option<String> {
    inherited(widget, "Opt")?.into_array()?.filter_iter::<Array>().find_map(|option| {
        let mut pair = option.filter_iter::<Object>().filter_map(text);
        if pair.next()? == code { pair.next() } else { None }
    })
}

fn inherited<'a>(widget: &Dict<'a>, key: &str) -> Option<Object<'a>> {
    let lineage = std::iter::successors(Some(widget.clone()), |field| field.get::<Dict>(b"Parent"));
    lineage.take(MAX_ANCESTORS).find_map(|field| field.get(key))
}

fn text(object: Object<'_>) -> Option<String> {
    match object {
        Object::String(string) => Some(text_string(&string)),
        Object::Stream(stream) => Some(text_string(&stream.decoded_data().ok()?)),
        _ => None,
    }
}
