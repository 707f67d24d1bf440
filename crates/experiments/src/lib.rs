//! Data sets, training, evaluation and benchmarks.

pub mod grip;
pub mod observation;
pub mod physics;
pub mod policy;
mod pool;
pub mod pose;
pub mod scenes;
pub mod shape;
pub mod supervised;
pub mod tracking;

/// NaN, of no values.
pub fn median(values: &mut [f64]) -> f64 {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(f64::NAN)
}

/// Works on all cores, with a progress bar, and gives the results in the order of their numbers.
fn in_parallel<T: Send>(numbers: std::ops::Range<u64>, name: &'static str, work: impl Fn(u64) -> T + Sync) -> Vec<T> {
    use rayon::prelude::*;
    let bar = akb_report::progress_bar(numbers.end - numbers.start, name);
    numbers.into_par_iter().map(&work).inspect(|_| bar.inc(1)).collect()
}
