//! A scanned page as one grey picture. A scanner may store it in strips or layers, and turned.

use hayro_interpret::hayro_syntax::page::Page;
use hayro_interpret::kurbo::{Affine, Point, Rect};
use hayro_interpret::{Image, ImageData, LumaData, Paint};

use crate::documents::pictures::MAX_PIXELS;

/// An A4 page at over 400 dots an inch.
const MAX_SIDE: f64 = 5_000.0;

/// How many times over a page may be painted.
const MAX_LAYERS: usize = 8;

pub(super) struct Canvas {
    /// Pixels a point.
    scale: f64,
    width: usize,
    height: usize,
    pixels: Vec<u8>,
    /// How many more pixels may be decoded or painted.
    allowance: usize,
}

/// A decoded picture, or its mask, with a byte a pixel.
struct Layer {
    values: Vec<u8>,
    width: u32,
    height: u32,
    /// How many of the picture's own pixels one of these covers.
    scale: (f32, f32),
}

impl Canvas {
    pub fn new(page: &Page<'_>, density: f64) -> Self {
        let (width, height) = page.render_dimensions();
        let scale = density.min(MAX_SIDE / f64::from(width.max(height)));
        let [width, height] = [width, height].map(|side| (f64::from(side) * scale).round().max(1.0) as usize);
        let allowance = MAX_PIXELS + MAX_LAYERS * width * height;
        Self { scale, width, height, pixels: vec![u8::MAX; width * height], allowance }
    }

    /// Paints a picture whose pixels `transform` puts on the page.
    pub fn paint(&mut self, image: &Image<'_, '_>, transform: Affine) {
        let size = (image.width(), image.height());
        let pixels = size.0 as usize * size.1 as usize;
        if pixels > MAX_PIXELS || !self.spend(pixels) {
            return;
        }
        let transform = Affine::scale(self.scale) * transform;
        match image {
            Image::Stencil(stencil) => stencil.with_stencil(
                |mask, paint| {
                    let ink = match paint {
                        Paint::Color(colour) => grey(&colour.to_rgba().to_rgba8()),
                        Paint::Pattern(_) => 0,
                    };
                    let mask = Layer::from(mask);
                    self.blend(size, transform, |at| Some((ink, mask.at(at)?)));
                },
                None,
            ),
            Image::Raster(raster) => raster.with_rgba(
                |colours, mask| {
                    let (colours, mask) = (Layer::from(colours), mask.map(|mask| Layer::from(mask).stretched(size)));
                    let cover = |at| mask.as_ref().map_or(Some(u8::MAX), |mask| mask.at(at));
                    self.blend(size, transform, |at| Some((colours.at(at)?, cover(at)?)));
                },
                None,
            ),
        }
    }

    /// `sample` gives the grey and the opacity at a point of the picture.
    fn blend(&mut self, size: (u32, u32), transform: Affine, sample: impl Fn(Point) -> Option<(u8, u8)>) {
        let area = transform.transform_rect_bbox(Rect::new(0.0, 0.0, size.0.into(), size.1.into())).expand();
        let columns = area.x0 as usize..(area.x1 as usize).min(self.width);
        let rows = area.y0 as usize..(area.y1 as usize).min(self.height);
        if !self.spend(columns.len() * rows.len()) {
            return;
        }
        let inverse = transform.inverse();
        for y in rows {
            for x in columns.clone() {
                let Some((grey, opacity)) = sample(inverse * Point::new(x as f64 + 0.5, y as f64 + 0.5)) else {
                    continue;
                };
                let pixel = &mut self.pixels[y * self.width + x];
                let mixed = u16::from(grey) * u16::from(opacity) + u16::from(*pixel) * u16::from(u8::MAX - opacity);
                *pixel = (mixed / 255) as u8;
            }
        }
    }

    fn spend(&mut self, pixels: usize) -> bool {
        self.allowance = self.allowance.saturating_sub(pixels);
        self.allowance > 0
    }

    pub fn into_pgm(self) -> Vec<u8> {
        [format!("P5\n{} {}\n255\n", self.width, self.height).into_bytes(), self.pixels].concat()
    }
}

impl Layer {
    /// A mask covers its picture, whatever size it has itself.
    fn stretched(self, (width, height): (u32, u32)) -> Self {
        Self { scale: (width as f32 / self.width as f32, height as f32 / self.height as f32), ..self }
    }

    fn at(&self, point: Point) -> Option<u8> {
        let (x, y) = (point.x / f64::from(self.scale.0), point.y / f64::from(self.scale.1));
        if x < 0.0 || y < 0.0 || x >= f64::from(self.width) || y >= f64::from(self.height) {
            return None;
        }
        self.values.get(y as usize * self.width as usize + x as usize).copied()
    }
}

impl From<LumaData> for Layer {
    fn from(LumaData { data, width, height, scale_factors, .. }: LumaData) -> Self {
        Self { values: data, width, height, scale: scale_factors }
    }
}

impl From<ImageData> for Layer {
    fn from(picture: ImageData) -> Self {
        match picture {
            ImageData::Luma(luma) => luma.into(),
            ImageData::Rgb(rgb) => {
                let values = rgb.data.chunks_exact(3).map(grey).collect();
                Self { values, width: rgb.width, height: rgb.height, scale: rgb.scale_factors }
            }
        }
    }
}

/// The brightness of red, green and blue.
fn grey(colour: &[u8]) -> u8 {
    ((3 * u16::from(colour[0]) + 6 * u16::from(colour[1]) + u16::from(colour[2])) / 10) as u8
}
