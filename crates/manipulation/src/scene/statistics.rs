/// The value that `share` of the others lie below.
pub fn quantile(values: impl IntoIterator<Item = f64>, share: f64) -> Option<f64> {
    let mut values: Vec<_> = values.into_iter().collect();
    let rank = (values.len().checked_sub(1)? as f64 * share) as usize;
    Some(*values.select_nth_unstable_by(rank, f64::total_cmp).1)
}

/// The middle of the 4 mm that hold the most of the values, and how many that is. They are within 0.5 m of zero.
pub fn densest(values: impl IntoIterator<Item = f64>) -> (f64, usize) {
    const BIN_M: f64 = 0.002;
    const BINS: usize = 500;
    let mut counts = [0; BINS];
    for value in values {
        if let Some(count) = counts.get_mut((value / BIN_M + BINS as f64 / 2.0) as usize) {
            *count += 1;
        }
    }
    let pairs = counts.array_windows().map(|[one, next]| one + next).enumerate();
    let (bin, count) = pairs.max_by_key(|&(_, count)| count).unwrap_or_default();
    ((bin as f64 + 1.0 - BINS as f64 / 2.0) * BIN_M, count)
}

/// At most `count` of them, evenly.
pub fn thinned<T>(items: &[T], count: usize) -> impl Iterator<Item = &T> + Clone {
    items.iter().step_by(items.len() / count + 1)
}
