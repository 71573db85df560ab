//! Attention over pages of half-precision keys and values, read where they lie.
//!
//! All of a task's queries go over one block of pages before the next, which therefore stays in the processor's
//! cache. Each keeps a running softmax. Blocks begin at fixed positions, so that its result depends on no other query.

use half::f16;

use super::{LANES, Simd, floats, prefetch};
use crate::model::PAGE;

/// A head's width must be a multiple of this.
pub(crate) const STRIP: usize = 2 * LANES;
/// Pages in a block. It is even.
const BLOCK: usize = 8;

/// One head's part of one page.
#[derive(Clone, Copy)]
pub(crate) struct HeadPage<'a> {
    /// For each of the head's values, one lane a token.
    pub keys: &'a [[f16; PAGE]],
    /// Token after token.
    pub values: &'a [[f16; LANES]],
}

/// One head of one token.
pub(crate) struct Query<'a> {
    values: &'a [f32],
    /// How many tokens it attends to.
    visible: usize,
    out: &'a mut [[f32; LANES]],
    /// The highest score so far, and the sum of the weights against it.
    top: f32,
    totals: [f32; LANES],
}

impl<'a> Query<'a> {
    pub fn new(values: &'a [f32], visible: usize, out: &'a mut [f32]) -> Self {
        out.fill(0.0);
        Self { values, visible, out: out.as_chunks_mut().0, top: f32::NEG_INFINITY, totals: [0.0; LANES] }
    }
}

/// Attends queries, in rising order of `visible`, to the same pages.
pub(crate) fn attend<S: Simd>(s: S, pages: &[HeadPage], queries: &mut [Query]) {
    for first in (0..pages.len()).step_by(BLOCK) {
        let (pages, start) = (&pages[first..], first * PAGE);
        let done = queries.partition_point(|query| query.visible <= start);
        let (mut rest, mut is_cold) = (&mut queries[done..], true);
        while !rest.is_empty() {
            let band;
            (band, rest) = rest.split_at_mut(1 << rest.len().min(S::TOKENS).ilog2());
            macro_rules! for_queries {
                ($($count:literal)*) => {
                    match band.len() {
                        $($count if const { $count <= S::TOKENS } => {
                            s.enter(#[inline(always)] || add_block::<S, $count>(s, pages, start, band, is_cold))
                        })*
                        count => unreachable!("{count} queries in one band"),
                    }
                };
            }
            for_queries!(1 2 4 8);
            is_cold = false;
        }
    }
    for query in queries {
        let share = query.totals.iter().sum::<f32>().recip();
        query.out.as_flattened_mut().iter_mut().for_each(|value| *value *= share);
    }
}

/// How many vectors are worked on side by side, so that no multiplication need wait for the one before.
const fn wide<S: Simd, const Q: usize>() -> usize {
    if 2 * Q <= S::SUMS { 2 } else { 1 }
}

/// Adds the block that `pages` begins with, whose first token is at `start`. A cold one is still in main memory.
#[inline(always)]
fn add_block<S: Simd, const Q: usize>(s: S, pages: &[HeadPage], start: usize, queries: &mut [Query], is_cold: bool) {
    let queries = &mut queries[..Q];
    let (width, tokens) = (queries[0].values.len(), (queries[Q - 1].visible - start).min(BLOCK * PAGE));
    let count = tokens.div_ceil(PAGE);
    let mut weights = [[[0.0; PAGE]; BLOCK]; Q];
    score::<S, Q>(s, pages, count, queries, &mut weights, is_cold);

    let mut fading = [0.0; Q];
    for q in 0..Q {
        let (query, scores) = (&mut queries[q], &mut weights[q][..count]);
        scores.as_flattened_mut()[(query.visible - start).min(count * PAGE)..].fill(f32::NEG_INFINITY);
        fading[q] = floats::soften(scores, (width as f32).sqrt().recip(), &mut query.top, &mut query.totals);
    }

    let (strips, wide) = (width / LANES, const { wide::<S, Q>() });
    for strip in (0..strips).step_by(wide) {
        let mut sums = [[s.float(0.0); 2]; Q];
        for q in 0..Q {
            for w in 0..wide {
                sums[q][w] = s.mul(s.load(queries[q].out[strip + w]), s.float(fading[q]));
            }
        }
        for index in 0..count.min(BLOCK) {
            let rows = pages[index].values.chunks_exact(strips);
            for (token, values) in (0..PAGE.min(tokens - index * PAGE)).zip(rows) {
                let values = &values[strip..strip + wide];
                for w in 0..wide {
                    let values = s.load_halves(&values[w]);
                    for q in 0..Q {
                        sums[q][w] = s.mul_add(s.float(weights[q][index][token]), values, sums[q][w]);
                    }
                }
            }
        }
        for q in 0..Q {
            for w in 0..wide {
                queries[q].out[strip + w] = s.store(sums[q][w]);
            }
        }
    }
}

/// The products of the queries with the keys of the first `count` pages.
#[inline(always)]
fn score<S: Simd, const Q: usize>(
    s: S,
    pages: &[HeadPage],
    count: usize,
    queries: &[Query],
    scores: &mut [[[f32; PAGE]; BLOCK]; Q],
    is_cold: bool,
) {
    let (pairs, wide) = (queries[0].values.len() / 2, const { wide::<S, Q>() });
    let mut values: [&[[f32; 2]]; Q] = [&[]; Q];
    for q in 0..Q {
        values[q] = &queries[q].values.as_chunks().0[..pairs];
    }
    let page = |index: usize| &pages[index.min(pages.len() - 1)];
    for first in (0..count).step_by(wide) {
        let (own, coming) = ([page(first), page(first + 1)], [page(first + 2), page(first + 3)]);
        let keys = [&own[0].keys.as_chunks::<2>().0[..pairs], &own[1].keys.as_chunks::<2>().0[..pairs]];
        let mut sums = [[s.float(0.0); 2]; Q];
        for pair in 0..pairs {
            // Pages lie far apart, where the processor doesn't look ahead by itself.
            if is_cold {
                for w in 0..wide {
                    prefetch(coming[w].keys.as_ptr().wrapping_add(2 * pair), 64);
                    prefetch(own[w].values.as_ptr().wrapping_add(2 * pair), 64);
                }
            }
            for half in 0..2 {
                for w in 0..wide {
                    let keys = s.load_halves(&keys[w][pair][half]);
                    for q in 0..Q {
                        sums[q][w] = s.mul_add(s.float(values[q][pair][half]), keys, sums[q][w]);
                    }
                }
            }
        }
        for q in 0..Q {
            for w in 0..wide {
                scores[q][first + w] = s.store(sums[q][w]);
            }
        }
    }
}
