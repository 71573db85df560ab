//! The most that this processor and its memory can do, on all cores.
#![allow(unsafe_code, reason = "the instructions that are timed have no safe form")]

use std::arch::x86_64::*;
use std::hint::black_box;
use std::time::Instant;

use memmap2::MmapMut;

const TURNS: usize = 100_000_000;
/// Enough sums that none waits for its last product.
const SUMS: usize = 12;
/// For each thread, far more than any cache holds.
const BYTES: usize = 1 << 30;

pub fn print() -> std::io::Result<()> {
    if is_x86_feature_detected!("avx512vnni") {
        // SAFETY: the processor has the feature.
        println!("AVX-512: {:.0} billion products a second", billions(TURNS * SUMS * 64, |_| unsafe { avx512() }));
    }
    if is_x86_feature_detected!("avx2") {
        // SAFETY: as above.
        println!("AVX2: {:.0} billion products a second", billions(TURNS * SUMS * 32, |_| unsafe { avx2() }));
    }
    let mut memory = MmapMut::map_anon(threads() * BYTES)?;
    // The weights lie on huge pages, which stream faster.
    #[cfg(target_os = "linux")]
    let _ = memory.advise(memmap2::Advice::HugePage);
    memory.fill(1);
    let speed = |read: fn(&[u8])| billions(BYTES, |thread| read(&memory[thread * BYTES..][..BYTES]));
    println!("memory: {:.1} GB a second in one place, and {:.1} in four", speed(read::<1>), speed(read::<4>));
    Ok(())
}

fn threads() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// The best of three runs in which each thread does `amount`.
fn billions(amount: usize, work: impl Fn(usize) + Sync) -> f64 {
    let (threads, work) = (threads(), &work);
    let run = |_| {
        let start = Instant::now();
        std::thread::scope(|scope| (0..threads).for_each(|thread| drop(scope.spawn(move || work(thread)))));
        (threads * amount) as f64 / start.elapsed().as_secs_f64() / 1e9
    };
    (0..3).map(run).fold(0.0, f64::max)
}

#[target_feature(enable = "avx512f,avx512vnni")]
fn avx512() {
    let (mut sums, x) = black_box(([_mm512_setzero_si512(); SUMS], _mm512_set1_epi8(1)));
    for _ in 0..TURNS {
        for sum in &mut sums {
            *sum = _mm512_dpbusd_epi32(*sum, x, x);
        }
    }
    black_box(sums);
}

/// The instruction alone. It has no sum of its own, so a kernel needs at least one addition more for each.
#[target_feature(enable = "avx2")]
fn avx2() {
    let (mut sums, x) = black_box(([_mm256_setzero_si256(); SUMS], _mm256_set1_epi8(1)));
    for _ in 0..TURNS {
        for sum in &mut sums {
            *sum = _mm256_maddubs_epi16(*sum, x);
        }
    }
    black_box(sums);
}

/// Touches each cache line, in so many places by turns, and asks ahead.
fn read<const PLACES: usize>(memory: &[u8]) {
    let (mut sum, length) = (0, memory.len() / PLACES);
    for line in (0..length).step_by(64) {
        for place in 0..PLACES {
            let byte = &memory[place * length + line];
            // SAFETY: a prefetch reads nothing, wherever it points.
            unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(byte).wrapping_add(4096 / PLACES).cast()) };
            sum ^= byte;
        }
    }
    black_box(sum);
}
