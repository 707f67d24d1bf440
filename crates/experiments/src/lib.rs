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
