//! What a page draws: its glyphs with their positions, and its pictures.

use std::panic::resume_unwind;

use hayro_interpret::font::{self, GlyphRun};
use hayro_interpret::hayro_cmap::{BfString, WritingMode};
use hayro_interpret::hayro_syntax::object::{self, Dict};
use hayro_interpret::hayro_syntax::page::Page;
use hayro_interpret::kurbo::{Affine, BezPath, Point, Rect, Vec2};
use hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps, InterpreterCache,
    InterpreterSettings, RenderContent, SoftMask, TransformExt, interpret_page,
};

use super::scan::Canvas;
use super::text_string;
use crate::documents::contained;

/// The height of a font in its own units.
const EM: f64 = 1000.0;

/// The most glyphs and forms that a page may draw. Forms that draw each other multiply without end.
const MAX_DRAWN: usize = 1_000_000;

/// The interpreter stops at this depth of forms, which only a form that draws itself reaches.
const MAX_NESTING: usize = 50;

/// A scan may bear this many glyphs of real text, such as the scanner's stamp.
const STAMP_GLYPHS: usize = 150;

const UNKNOWN: &str = "\u{fffd}";

/// A character or a ligature, measured in points along and across its direction of writing.
#[derive(Debug, Clone)]
pub(super) struct Glyph {
    pub text: String,
    /// The direction in degrees, clockwise.
    pub turn: i32,
    pub left: f64,
    pub right: f64,
    /// It grows down the page.
    pub baseline: f64,
    pub size: f64,
    /// What gaps are measured by: the size, or less in condensed text.
    pub em: f64,
    /// As is a scanner's own reading of the picture that lies over it.
    is_invisible: bool,
}

#[derive(Default)]
pub(super) struct Drawing {
    /// In the order of drawing.
    pub glyphs: Vec<Glyph>,
    /// The pixels a point of its finest picture.
    pub density: f64,
    pub is_broken: bool,
    /// The share of the page that pictures cover.
    pictured: f64,
}

impl Drawing {
    /// Runs the page's commands. Its pictures are decoded only if there is a canvas to paint them on.
    pub fn of<'a>(page: &Page<'a>, cache: &InterpreterCache<'a>, canvas: Option<&mut Canvas>) -> Self {
        let (width, height) = page.render_dimensions();
        let bounds = Rect::new(0.0, 0.0, width.into(), height.into());
        let settings = InterpreterSettings { render_content: RenderContent::PAGE, ..InterpreterSettings::default() };
        let mut context = Context::new(page.initial_transform(true).to_kurbo(), bounds, cache, page.xref(), settings);
        let mut recorder =
            Recorder { drawing: Self::default(), bounds, canvas, drawn: 0, clips: Vec::new(), marks: Vec::new() };
        let finished = contained(|| interpret_page(page, &mut context, &mut recorder));
        let mut drawing = Self { is_broken: finished.is_none(), ..recorder.drawing };
        if drawing.pictured == 0.0 && drawing.glyphs.iter().any(|glyph| !glyph.is_invisible) {
            drawing.glyphs.retain(|glyph| !glyph.is_invisible);
        }
        drawing
    }

    pub fn is_undecodable(&self) -> bool {
        self.glyphs.iter().filter(|glyph| glyph.text == UNKNOWN).count() * 2 > self.glyphs.len()
    }

    /// Whether what the page says is in its pictures.
    pub fn is_scan(&self) -> bool {
        match self.glyphs.iter().filter(|glyph| !glyph.text.trim().is_empty()).count() {
            0 => self.pictured > 0.0,
            glyphs => {
                glyphs <= STAMP_GLYPHS && self.pictured > 0.5 && !self.glyphs.iter().any(|glyph| glyph.is_invisible)
            }
        }
    }
}

struct Recorder<'c> {
    drawing: Drawing,
    bounds: Rect,
    canvas: Option<&'c mut Canvas>,
    drawn: usize,
    /// For each open clip, whether it is a path, as that of every form is.
    clips: Vec<bool>,
    /// For each open span of marked content, where its glyphs start and the text that it says they stand for.
    marks: Vec<(usize, Option<String>)>,
}

impl Recorder<'_> {
    /// Unwinding is the only way to stop the interpreter.
    fn count(&mut self, drawn: usize) {
        self.drawn += drawn;
        if self.drawn > MAX_DRAWN {
            resume_unwind(Box::new(()));
        }
    }
}

impl<'a> Device<'a> for Recorder<'_> {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, mode: &DrawMode) {
        self.count(run.glyphs().len());
        let frames: Vec<Affine> = run.glyphs().iter().map(|glyph| props.transform * glyph.transform()).collect();
        if !frames.iter().any(|&frame| self.bounds.inflate(1.0, 1.0).contains(frame * Point::ZERO)) {
            return;
        }
        // The glyphs of a font that isn't embedded are each stretched a little, which says nothing of their advance.
        let mut scales: Vec<f64> = frames.iter().map(|&frame| axis(frame, 1.0, 0.0).hypot()).collect();
        scales.sort_by(f64::total_cmp);
        let scale = scales[scales.len() / 2];
        let is_vertical = matches!(run.writing_mode(), WritingMode::Vertical);
        let placed =
            run.glyphs().iter().zip(frames).map(|(glyph, frame)| place(glyph, frame, scale, is_vertical, mode));
        self.drawing.glyphs.extend(placed);
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        self.count(1);
        let pixels = Rect::new(0.0, 0.0, image.width().into(), image.height().into());
        let share = props.transform.transform_rect_bbox(pixels).intersect(self.bounds).area() / self.bounds.area();
        if share > 0.0 {
            self.drawing.pictured += share;
            self.drawing.density = self.drawing.density.max(props.transform.determinant().abs().sqrt().recip());
        }
        if let Some(canvas) = &mut self.canvas {
            canvas.paint(&image, props.transform);
        }
    }

    fn begin_marked_content(&mut self, _: &[u8], properties: Option<&Dict<'_>>) {
        let actual = properties.and_then(|properties| properties.get::<object::String>(b"ActualText"));
        self.marks.push((self.drawing.glyphs.len(), actual.map(|text| text_string(&text))));
    }

    fn end_marked_content(&mut self) {
        let Some((start, Some(text))) = self.marks.pop() else { return };
        let glyphs = &mut self.drawing.glyphs;
        let right = glyphs.iter().skip(start).map(|glyph| glyph.right).fold(f64::MIN, f64::max);
        glyphs.truncate(start + 1);
        if let Some(first) = glyphs.get_mut(start) {
            (first.text, first.right) = (text, right);
        }
    }

    fn push_clip_path(&mut self, _: &ClipPath) {
        self.count(1);
        self.clips.push(true);
        if self.clips.iter().rev().take(4 * MAX_NESTING).filter(|&&is_path| is_path).count() >= MAX_NESTING {
            resume_unwind(Box::new(()));
        }
    }

    fn push_clip_rect(&mut self, _: &Rect) {
        self.clips.push(false);
    }

    fn pop_clip(&mut self) {
        self.clips.pop();
    }

    fn draw_path(&mut self, _: &BezPath, _: DrawProps<'a>, _: &DrawMode) {}

    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'a>>, _: BlendMode, _: bool, _: bool) {}

    fn pop_transparency_group(&mut self) {}
}

/// Where a step in a glyph's own units leads on the page.
fn axis(frame: Affine, x: f64, y: f64) -> Vec2 {
    frame * Point::new(x, y) - frame * Point::ZERO
}

fn place(glyph: &font::Glyph<'_>, frame: Affine, scale: f64, is_vertical: bool, mode: &DrawMode) -> Glyph {
    let (width, is_type3) = match glyph {
        font::Glyph::Outline(glyph) => (glyph.advance_width(), false),
        font::Glyph::Type3(glyph) => (glyph.advance_width(), true),
    };
    let height = axis(frame, 0.0, EM).hypot();
    let advance = if is_vertical { height } else { scale * width.map_or(EM / 2.0, f64::from).abs() };
    // A Type 3 font may have units of any size.
    let size = if is_type3 && advance > 3.0 * height { 2.0 * advance } else { height };
    let direction = if is_vertical { axis(frame, 0.0, -1.0) } else { axis(frame, 1.0, 0.0) };
    // In coarse steps, so that the lines of a skewed scan stay together.
    let turn = ((direction.atan2().to_degrees() / 15.0).round() as i32 * 15).rem_euclid(360);
    let origin = Affine::rotate(-f64::from(turn).to_radians()) * (frame * Point::ZERO);
    let text = match glyph.as_unicode() {
        Some(BfString::Char(letter)) => letter.to_string(),
        Some(BfString::String(letters)) => letters,
        // TeX's bitmap fonts name no glyph, and keep to ASCII's codes.
        None => u8::try_from(glyph.char_code())
            .ok()
            .filter(|code| is_type3 && code.is_ascii_graphic())
            .map_or_else(|| UNKNOWN.to_owned(), |code| char::from(code).to_string()),
    };
    let is_invisible = matches!(mode, DrawMode::Invisible);
    let em = size * (scale * EM / height).min(1.0);
    Glyph { text, turn, left: origin.x, right: origin.x + advance, baseline: origin.y, size, em, is_invisible }
}
