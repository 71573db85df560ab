//! The operations that the forward pass is written in.

use crate::Result;
use crate::gguf::Stored;

/// Tokens in one page of the key-value cache.
pub(crate) const PAGE: usize = 16;

/// The new tokens of one sequence in a batch.
#[derive(Debug, Clone)]
pub(crate) struct Segment<'a> {
    pub tokens: &'a [u32],
    /// The position of the first of them. All earlier ones are in the cache.
    pub start: usize,
    /// The sequence's pages, in order, with room for the new tokens. Pages with room are its alone.
    pub pages: Vec<usize>,
    /// How many of the last tokens need logits.
    pub outputs: usize,
}

impl Segment<'_> {
    pub fn end(&self) -> usize {
        self.start + self.tokens.len()
    }
}

/// The rotation of each token of a batch: one row a token, one column for each pair of a head's values.
pub(crate) struct Angles<Rows> {
    pub cos: Rows,
    pub sin: Rows,
}

/// A device, with the key-value cache that lives on it.
pub(crate) trait Backend: Send + 'static {
    /// Quantized weights.
    type Matrix: Send;
    /// Floats, one row a token.
    type Rows: Send;

    fn matrix(&mut self, stored: &Stored) -> Result<Self::Matrix>;

    fn rows(&self, values: Vec<f32>, width: usize) -> Result<Self::Rows>;

    fn values(&self, x: &Self::Rows) -> Result<Vec<Vec<f32>>>;

    fn select(&self, x: &Self::Rows, rows: &[u32]) -> Result<Self::Rows>;

    /// Multiplies `x` by several matrices at once.
    fn project<const N: usize>(&self, x: &Self::Rows, matrices: [&Self::Matrix; N]) -> Result<[Self::Rows; N]>;

    /// Like [`Backend::project`], where only the products with some rows of the matrix matter. They are in order.
    fn project_some(&self, x: &Self::Rows, matrix: &Self::Matrix, _rows: &[u32]) -> Result<[Self::Rows; 1]> {
        self.project(x, [matrix])
    }

    /// RMS normalization of each stretch as wide as `weight`: a whole row, or one head.
    fn norm(&self, x: &Self::Rows, weight: &Self::Rows) -> Result<Self::Rows>;

    /// `x + y`, where `y` may be one row for all.
    fn add(&self, x: Self::Rows, y: &Self::Rows) -> Result<Self::Rows>;

    /// `x * factor`. A factor of 1 costs nothing.
    fn scale(&self, x: Self::Rows, factor: f32) -> Result<Self::Rows>;

    /// `silu(gate) * up`.
    fn gate(&self, gate: Self::Rows, up: &Self::Rows) -> Result<Self::Rows>;

    fn rotate(&self, x: Self::Rows, angles: &Angles<Self::Rows>) -> Result<Self::Rows>;

    /// Comes before each pass, with what all its layers' attention has in common.
    fn begin(&mut self, _batch: &[Segment]) -> Result<()> {
        Ok(())
    }

    /// Stores the keys and values, then lets each query attend to its own sequence up to itself.
    fn attend(&mut self, layer: usize, batch: &[Segment], qkv: [&Self::Rows; 3]) -> Result<Self::Rows>;

    fn copy_page(&mut self, from: usize, to: usize) -> Result<()>;

    /// The bytes of a page, with zeros in the place of all but its first `tokens`.
    fn export_page(&self, page: usize, tokens: usize) -> Result<Vec<u8>>;

    /// Fills a page with what [`Backend::export_page`] gave on the same device.
    fn import_page(&mut self, page: usize, bytes: &[u8]) -> Result<()>;
}
