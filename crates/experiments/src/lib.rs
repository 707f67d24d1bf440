//! Data sets, environments, training, evaluation and benchmarks.
