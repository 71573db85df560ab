//! The key-value cache as tensors. Attention reads it where it lies, and one mask a pass hides other sequences.

use std::collections::BTreeSet;
use std::ops::Range;

use candle_core::{D, DType, Device, Tensor};
use half::f16;

use crate::Result;
use crate::model::{Config, PAGE, Segment};

/// The cache grows by this many tokens at a time.
const GROWTH: usize = 32 * PAGE;
/// Reading past so many unwanted tokens costs less than two more products.
const GAP: usize = 32 * PAGE;

/// One layer's keys and values, by head and then by slot.
pub(super) struct Layer {
    /// In full precision, since their products with queries are: some models' scores are in the thousands.
    keys: Tensor,
    values: Tensor,
}

/// Where a pass writes and reads, in every layer.
pub(super) struct View {
    /// The slots of the batch's rows, in their order.
    written: Vec<Range<usize>>,
    /// Stretches of slots that hold all that any row may see.
    windows: Vec<Range<usize>>,
    /// For each row, and each slot of the windows: zero if it is visible, and minus infinity if not.
    mask: Tensor,
}

impl View {
    pub fn new(batch: &[Segment], device: &Device) -> Result<Self> {
        let slot = |segment: &Segment, position: usize| segment.pages[position / PAGE] * PAGE + position % PAGE;
        let new =
            batch.iter().flat_map(|segment| (segment.start..segment.end()).map(|position| slot(segment, position)));
        let all = batch.iter().flat_map(|segment| (0..segment.end()).map(|position| slot(segment, position)));
        let (written, windows) = (stretches(new, 0), stretches(BTreeSet::from_iter(all), GAP));
        let column =
            |slot: usize| windows.iter().map(|window| slot.clamp(window.start, window.end) - window.start).sum();
        let (width, mut mask): (usize, _) = (column(usize::MAX), Vec::new());
        for segment in batch {
            let mut row = vec![f32::NEG_INFINITY; width];
            for position in 0..segment.end() {
                row[column(slot(segment, position))] = 0.0;
                if position >= segment.start {
                    mask.extend_from_slice(&row);
                }
            }
        }
        Ok(Self { written, mask: Tensor::from_vec(mask, ((), width), device)?, windows })
    }
}

/// Runs of rising slots, each of which may skip so many at a time.
fn stretches(slots: impl IntoIterator<Item = usize>, gap: usize) -> Vec<Range<usize>> {
    let mut stretches: Vec<Range<usize>> = Vec::new();
    for slot in slots {
        match stretches.last_mut() {
            Some(last) if (last.end..=last.end + gap).contains(&slot) => last.end = slot + 1,
            _ => stretches.push(slot..slot + 1),
        }
    }
    stretches
}

impl Layer {
    pub fn new(config: &Config, device: &Device) -> Result<Self> {
        let zeros = |precision| Tensor::zeros((config.kv_heads, PAGE, config.head_width), precision, device);
        Ok(Self { keys: zeros(DType::F32)?, values: zeros(DType::F16)? })
    }

    /// Stores the new keys and values, and attends. All have one row a token.
    pub fn attend(&mut self, view: &View, [queries, keys, values]: [&Tensor; 3]) -> Result<Tensor> {
        let ((kv_heads, _, width), rows) = (self.keys.dims3()?, queries.dim(0)?);
        let by_head = |x: &Tensor| x.reshape((rows, (), width))?.transpose(0, 1);
        // A page in a file has half precision, and must give the same results. No mask would hide an infinity.
        let halved = |x: &Tensor| by_head(&x.clamp(f16::MIN.to_f32(), f16::MAX.to_f32())?.to_dtype(DType::F16)?);
        let (keys, values) = (halved(keys)?, halved(values)?);
        let mut row = 0;
        for slots in &view.written {
            self.store(slots.start, [keys.narrow(1, row, slots.len())?, values.narrow(1, row, slots.len())?])?;
            row += slots.len();
        }

        // The heads that share keys become more rows of one product, so the keys needn't be repeated.
        let queries = by_head(&(queries / (width as f64).sqrt())?)?.contiguous()?.reshape((kv_heads, (), width))?;
        let part = |all: &Tensor, window: &Range<usize>| all.narrow(1, window.start, window.len());
        let scores = view.windows.iter().map(|window| queries.matmul(&part(&self.keys, window)?.t()?));
        let scores = Tensor::cat(&scores.collect::<candle_core::Result<Vec<_>>>()?, D::Minus1)?;
        let slots = scores.dim(2)?;
        let masked = scores.reshape(((), rows, slots))?.broadcast_add(&view.mask)?;
        let weights = candle_nn::ops::softmax_last_dim(&masked)?.reshape(scores.shape())?;
        let (mut mixed, mut column) = (queries.zeros_like()?, 0);
        for window in &view.windows {
            let own = weights.narrow(2, column, window.len())?.to_dtype(DType::F16)?.contiguous()?;
            mixed = (mixed + own.matmul(&part(&self.values, window)?)?.to_dtype(DType::F32)?)?;
            column += window.len();
        }
        Ok(mixed.reshape(((), rows, width))?.transpose(0, 1)?.contiguous()?.reshape((rows, ()))?)
    }

    pub fn copy_page(&mut self, from: usize, to: usize) -> Result<()> {
        let [keys, values] = self.page(from, PAGE)?;
        self.store(to * PAGE, [keys.force_contiguous()?, values.force_contiguous()?])
    }

    /// The keys and then the values of a page's first tokens, with zeros for the others.
    pub fn export_page(&self, page: usize, tokens: usize, bytes: &mut Vec<u8>) -> Result<()> {
        for part in self.page(page, tokens)? {
            let part = part.to_dtype(DType::F16)?.pad_with_zeros(1, 0, PAGE - tokens)?;
            bytes.extend_from_slice(bytemuck::cast_slice(&part.flatten_all()?.to_vec1::<f16>()?));
        }
        Ok(())
    }

    pub fn import_page(&mut self, page: usize, bytes: &[u8]) -> Result<()> {
        let (kv_heads, _, width) = self.keys.dims3()?;
        let both = Tensor::from_raw_buffer(bytes, DType::F16, &[2, kv_heads, PAGE, width], self.keys.device())?;
        self.store(page * PAGE, [both.get(0)?, both.get(1)?])
    }

    fn page(&self, page: usize, tokens: usize) -> Result<[Tensor; 2]> {
        Ok([self.keys.narrow(1, page * PAGE, tokens)?, self.values.narrow(1, page * PAGE, tokens)?])
    }

    fn store(&mut self, slot: usize, entries: [Tensor; 2]) -> Result<()> {
        for (all, new) in [&mut self.keys, &mut self.values].into_iter().zip(entries) {
            let (slots, needed) = (all.dim(1)?, slot + new.dim(1)?);
            if needed > slots {
                *all = all.pad_with_zeros(1, 0, needed.next_multiple_of(GROWTH) - slots)?.contiguous()?;
            }
            all.slice_set(&new.to_dtype(all.dtype())?.contiguous()?, 1, slot)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pass_skips_far_pages_and_each_row_sees_its_own_sequence() {
        let segment = |start, pages: &[usize]| Segment { tokens: &[0, 0], start, pages: pages.to_vec(), outputs: 0 };
        let view = View::new(&[segment(15, &[90, 0]), segment(1, &[2])], &Device::Cpu).unwrap();
        assert_eq!((view.windows, view.written), (vec![0..35, 1440..1456], vec![1455..1456, 0..1, 33..35]));
        let seen = |row: &Vec<f32>| Vec::from_iter((0..row.len()).filter(|&column| row[column] == 0.0));
        let rows: Vec<_> = view.mask.to_vec2().unwrap().iter().map(seen).collect();
        assert_eq!(rows, [(35..51).collect(), (0..1).chain(35..51).collect(), vec![32, 33], vec![32, 33, 34]]);
    }
}
