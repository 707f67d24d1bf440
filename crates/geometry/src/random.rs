use rand::SeedableRng;

/// A generator whose sequence is the same on every platform and in every release of its crate.
pub type Random = rand_chacha::ChaCha8Rng;

/// Streams of one seed are independent, so parallel work can take one each and stay reproducible.
pub fn seeded(seed: u64, stream: u64) -> Random {
    let mut random = Random::seed_from_u64(seed);
    random.set_stream(stream);
    random
}
