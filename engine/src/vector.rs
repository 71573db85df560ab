//! Embeddings as bytes: a scale, then one signed byte for each dimension. A quarter of the size, and quick to scan.

const SCALE_BYTES: usize = size_of::<f32>();

/// An embedding in its stored form.
pub fn pack(vector: &[f32]) -> Vec<u8> {
    let scale = vector.iter().fold(f32::MIN_POSITIVE, |most, value| most.max(value.abs())) / f32::from(i8::MAX);
    let values = vector.iter().map(|value| ((value / scale).round() as i8).cast_unsigned());
    scale.to_le_bytes().into_iter().chain(values).collect()
}

/// An embedding to compare stored ones with.
#[derive(Debug, Clone)]
pub struct Probe {
    scale: f32,
    /// Sixteen bits wide, which lets the compiler use the processor's multiply-and-add of pairs.
    values: Vec<i16>,
}

impl Probe {
    pub fn new(vector: &[f32]) -> Self {
        let packed = pack(vector);
        let (scale, values) = unpack(&packed).unwrap_or_default();
        Self { scale, values: values.iter().map(|byte| byte.cast_signed().into()).collect() }
    }

    /// Its likeness to each of some embeddings that are stored one after the other.
    pub fn likenesses<'a>(&'a self, packed: &'a [u8]) -> impl Iterator<Item = f32> + 'a {
        packed.chunks_exact(SCALE_BYTES + self.values.len()).filter_map(|one| self.likeness(one))
    }

    /// How alike in meaning the two are, up to 1. Nothing for a vector that is missing or from another embedder.
    pub fn likeness(&self, packed: &[u8]) -> Option<f32> {
        let (scale, values) = unpack(packed).filter(|(_, values)| values.len() == self.values.len())?;
        let dot: i32 = values.iter().zip(&self.values).map(|(a, b)| i32::from(a.cast_signed()) * i32::from(*b)).sum();
        Some(dot as f32 * scale * self.scale)
    }
}

fn unpack(packed: &[u8]) -> Option<(f32, &[u8])> {
    packed.split_first_chunk::<SCALE_BYTES>().map(|(scale, values)| (f32::from_le_bytes(*scale), values))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn unit() -> impl Strategy<Value = Vec<f32>> {
        prop::collection::vec(-1.0f32..1.0, 384).prop_map(|vector| {
            let length = vector.iter().map(|value| value * value).sum::<f32>().sqrt();
            vector.iter().map(|value| value / length).collect()
        })
    }

    proptest! {
        #![proptest_config(crate::tests::seeded(32))]

        #[test]
        fn packing_keeps_likeness(a in unit(), b in unit()) {
            for other in [&a, &b] {
                let exact: f32 = a.iter().zip(other).map(|(x, y)| x * y).sum();
                prop_assert!((Probe::new(&a).likeness(&pack(other)).unwrap() - exact).abs() < 0.005);
            }
        }
    }
}
