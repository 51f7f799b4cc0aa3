//! Seeded numbers from SplitMix64, spelled out so that a seed outlives library upgrades.

/// The `index`th number of the sequence that `seed` names.
pub fn bits(seed: u64, index: u64) -> u64 {
    let mut z = seed.wrapping_add((index + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}

/// The same as a number in (0, 1].
pub fn uniform(seed: u64, index: u64) -> f64 {
    ((bits(seed, index) >> 11) + 1) as f64 / (1_u64 << 53) as f64
}
