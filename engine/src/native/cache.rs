//! The keys and values of every page, and attention shared among threads.

use half::f16;
use half::slice::HalfFloatSliceExt;
use memmap2::MmapMut;

use super::kernels::Simd;
use super::kernels::attention::{self, HeadPage, Query};
use super::memory::{self, Rows};
use crate::Result;
use crate::model::{PAGE, Segment};
use crate::pool::{Pool, Scattered};

/// More queries than this would push the block of keys that they share out of the processor's cache.
const MOST_QUERIES: usize = 64;

/// Ordered by page, layer and head, so that memory is touched only as pages come into use.
pub(crate) struct Cache {
    memory: MmapMut,
    layout: Layout,
}

#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub layers: usize,
    pub kv_heads: usize,
    pub head_width: usize,
    /// A token sees only those before it, and itself.
    pub is_causal: bool,
}

impl Layout {
    /// Where a head's keys, and then its values, lie.
    fn head(self, page: usize, layer: usize, head: usize) -> std::ops::Range<usize> {
        let size = 2 * PAGE * self.head_width;
        let start = ((page * self.layers + layer) * self.kv_heads + head) * size;
        start..start + size
    }

    fn page_bytes(self, page: usize) -> std::ops::Range<usize> {
        let start = |page| self.head(page, 0, 0).start * size_of::<f16>();
        start(page)..start(page + 1)
    }
}

/// Each segment with the row of its first token.
fn with_rows<'a>(batch: &'a [Segment]) -> impl Iterator<Item = (usize, &'a Segment<'a>)> {
    batch.iter().scan(0, |row, segment| Some((std::mem::replace(row, *row + segment.tokens.len()), segment)))
}

impl Cache {
    pub fn new(layout: Layout, pages: usize) -> Result<Self> {
        Ok(Self { memory: memory::reserve(layout.page_bytes(pages).start)?, layout })
    }

    pub fn copy_page(&mut self, from: usize, to: usize) {
        self.memory.copy_within(self.layout.page_bytes(from), self.layout.page_bytes(to).start);
    }

    pub fn export_page(&self, page: usize, tokens: usize) -> Vec<u8> {
        let width = self.layout.head_width;
        let mut bytes = self.memory[self.layout.page_bytes(page)].to_vec();
        for head in bytes.as_chunks_mut::<{ size_of::<f16>() }>().0.chunks_exact_mut(2 * PAGE * width) {
            let (keys, values) = head.split_at_mut(PAGE * width);
            keys.chunks_exact_mut(PAGE).for_each(|lanes| lanes[tokens..].fill([0; 2]));
            values[tokens * width..].fill([0; 2]);
        }
        bytes
    }

    pub fn import_page(&mut self, page: usize, bytes: &[u8]) {
        self.memory[self.layout.page_bytes(page)].copy_from_slice(bytes);
    }

    pub fn store(&mut self, pool: &Pool, layer: usize, batch: &[Segment], keys: &Rows, values: &Rows) {
        let (layout, width) = (self.layout, self.layout.head_width);
        let memory = Scattered::new(bytemuck::cast_slice_mut::<u8, f16>(&mut self.memory));
        pool.run(layout.kv_heads, &|heads| {
            let mut key = vec![f16::ZERO; width];
            for head in heads {
                for (first, segment) in with_rows(batch) {
                    for (row, position) in (first..).zip(segment.start..segment.end()) {
                        // SAFETY: the part belongs to this head, and the pool gives each head to one thread.
                        let part = unsafe { memory.part(layout.head(segment.pages[position / PAGE], layer, head)) };
                        let (page_keys, page_values) = part.split_at_mut(PAGE * width);
                        key.convert_from_f32_slice(&keys.row(row)[head * width..][..width]);
                        for (lanes, value) in page_keys.as_chunks_mut::<PAGE>().0.iter_mut().zip(&key) {
                            lanes[position % PAGE] = *value;
                        }
                        page_values[position % PAGE * width..][..width]
                            .convert_from_f32_slice(&values.row(row)[head * width..][..width]);
                    }
                }
            }
        });
    }

    pub fn attend<S: Simd>(&self, s: S, pool: &Pool, layer: usize, batch: &[Segment], queries: &Rows) -> Rows {
        let Layout { kv_heads, head_width: width, is_causal, .. } = self.layout;
        let sharing = queries.width / width / kv_heads;
        let together = (queries.len() / width / pool.threads()).next_power_of_two().min(MOST_QUERIES);
        // A task is a few queries that read the same keys: heads that share them, or neighbouring tokens.
        let mut tasks = Vec::new();
        for head in 0..kv_heads {
            for (first, segment) in with_rows(batch) {
                let count = segment.tokens.len() * sharing;
                let bands = (0..count).step_by(together).map(|start| start..count.min(start + together));
                tasks.extend(bands.map(|band| (head, first, segment, band)));
            }
        }
        let mut attended = Rows::scratch(queries.count, queries.width);
        let out = Scattered::new(&mut attended);
        pool.run(tasks.len(), &|range| {
            let (mut pages, mut band) = (Vec::new(), Vec::new());
            for (head, first, segment, members) in &tasks[range] {
                pages.clear();
                pages.extend(segment.pages.iter().map(|&page| self.head_page(page, layer, *head)));
                band.clear();
                band.extend(members.clone().map(|member| {
                    let token = member / sharing;
                    let start = (first + token) * queries.width + (head * sharing + member % sharing) * width;
                    // SAFETY: each head of each token is a member of one task, and each task goes to one thread.
                    let out = unsafe { out.part(start..start + width) };
                    let visible = if is_causal { segment.start + token + 1 } else { segment.end() };
                    Query::new(&queries[start..start + width], visible, out)
                }));
                attention::attend(s, &pages, &mut band);
            }
        });
        attended
    }

    fn head_page(&self, page: usize, layer: usize, head: usize) -> HeadPage<'_> {
        let part = &bytemuck::cast_slice::<u8, f16>(&self.memory)[self.layout.head(page, layer, head)];
        let (keys, values) = part.split_at(part.len() / 2);
        HeadPage { keys: keys.as_chunks().0, values: values.as_chunks().0 }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::device::{Device, WithSimd, distance};
    use crate::tests::{Noise, seeded};

    const WIDTH: usize = 32;

    /// The last `new` of so many tokens attend, each with `heads` queries to one head of keys.
    #[derive(Debug, Clone, Copy)]
    struct Case {
        tokens: usize,
        new: usize,
        heads: usize,
        seed: u64,
    }

    impl WithSimd for Case {
        type Output = ();

        fn with<S: Simd>(self, s: S) {
            let Self { tokens, new, heads, seed } = self;
            let (mut noise, pool, ids) = (Noise(seed), Pool::new(2).unwrap(), vec![0; tokens]);
            let mut rows = |count: usize, width: usize| {
                Rows::new((0..count * width).map(|_| f16::from_f32(3.0 * noise.next()).to_f32()).collect(), width)
            };
            let (keys, values, queries) = (rows(tokens, WIDTH), rows(tokens, WIDTH), rows(new, heads * WIDTH));
            let pages: Vec<usize> = (0..tokens.div_ceil(PAGE)).rev().collect();
            let from = |start| [Segment { tokens: &ids[start..], start, pages: pages.clone(), outputs: 0 }];
            let layout = Layout { layers: 1, kv_heads: 1, head_width: WIDTH, is_causal: true };
            let mut cache = Cache::new(layout, pages.len()).unwrap();
            cache.store(&pool, 0, &from(0), &keys, &values);
            let found = cache.attend(s, &pool, 0, &from(tokens - new), &queries);

            for (index, (query, found)) in queries.chunks(WIDTH).zip(found.chunks(WIDTH)).enumerate() {
                let score =
                    |key: &[f32]| key.iter().zip(query).map(|(a, b)| a * b).sum::<f32>() / (WIDTH as f32).sqrt();
                let visible = keys.chunks(WIDTH).take(tokens - new + index / heads + 1);
                let weights: Vec<f32> = visible.map(|key| score(key).exp()).collect();
                let mixed = |at| weights.iter().zip(values.chunks(WIDTH)).map(|(w, row)| w * row[at]).sum::<f32>();
                let expected: Vec<f32> = (0..WIDTH).map(|at| mixed(at) / weights.iter().sum::<f32>()).collect();
                assert!(distance(found, &expected) < 1e-4);
            }
            let first = Segment { tokens: &[0], ..from(tokens - new)[0].clone() };
            let alone = cache.attend(s, &pool, 0, &[first], &Rows::new(queries.row(0).to_vec(), queries.width));
            assert_eq!(*alone, *found.row(0), "a token's result depends on no other");
        }
    }

    proptest! {
        #![proptest_config(seeded(24))]

        #[test]
        fn attention_agrees_with_plain_arithmetic(before in 0..300usize, new in 1..40usize, heads in 1..5usize, seed: u64) {
            for device in Device::ALL {
                device.with_kernels(Case { tokens: before + new, new, heads, seed });
            }
        }
    }
}
