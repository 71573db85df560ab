//! The keys and values of every page, and attention shared among threads.

use half::f16;
use half::slice::HalfFloatSliceExt;
use memmap2::MmapMut;

use super::kernels::Simd;
use super::kernels::attention::{self, HeadPage, Query};
use super::memory::{self, Rows};
use crate::Result;
use crate::model::{Config, PAGE, Segment};
use crate::pool::{Pool, Scattered};

/// Ordered by page, layer and head, so that memory is touched only as pages come into use.
pub(super) struct Cache {
    memory: MmapMut,
    layout: Layout,
}

#[derive(Clone, Copy)]
struct Layout {
    layers: usize,
    kv_heads: usize,
    head_width: usize,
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
    pub fn new(config: &Config, pages: usize) -> Result<Self> {
        let layout = Layout { layers: config.layers, kv_heads: config.kv_heads, head_width: config.head_width };
        Ok(Self { memory: memory::reserve(pages * PAGE * config.cache_bytes_per_token())?, layout })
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
        let Layout { kv_heads, head_width: width, .. } = self.layout;
        let (sharing, together) = (queries.width / width / kv_heads, S::TOKENS / 2);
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
            let (mut pages, mut band, mut scores) = (Vec::new(), Vec::new(), Vec::new());
            for (head, first, segment, members) in &tasks[range] {
                pages.clear();
                pages.extend(segment.pages.iter().map(|&page| self.head_page(page, layer, *head)));
                band.clear();
                band.extend(members.clone().map(|member| {
                    let token = member / sharing;
                    let start = (first + token) * queries.width + (head * sharing + member % sharing) * width;
                    // SAFETY: each head of each token is a member of one task, and each task goes to one thread.
                    let out = unsafe { out.part(start..start + width) };
                    Query { values: &queries[start..start + width], visible: segment.start + token + 1, out }
                }));
                s.enter(
                    #[inline(always)]
                    || match band.len() {
                        1 => attention::attend::<S, 1>(s, &pages, &mut band, &mut scores),
                        2 => attention::attend::<S, 2>(s, &pages, &mut band, &mut scores),
                        3 => attention::attend::<S, 3>(s, &pages, &mut band, &mut scores),
                        _ => attention::attend::<S, 4>(s, &pages, &mut band, &mut scores),
                    },
                );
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
