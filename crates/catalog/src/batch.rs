//! Work on many objects, which goes on past a bad one.

use anyhow::{Result, ensure};
use rayon::prelude::*;

pub struct Batch<T> {
    /// In the order of the items.
    pub done: Vec<T>,
    /// Each names its object.
    pub failed: Vec<String>,
}

impl<T: Send> Batch<T> {
    pub fn run<Item: Sync>(name: &'static str, items: &[Item], work: impl Fn(&Item) -> Result<T> + Sync) -> Self {
        let bar = akb_report::progress_bar(items.len() as u64, name);
        let outcomes = items.par_iter().with_max_len(1).map(|item| {
            let outcome = work(item).map_err(|cause| format!("{cause:#}"));
            outcome.as_ref().err().inspect(|cause| bar.suspend(|| eprintln!("akb: {cause}")));
            bar.inc(1);
            outcome.map_or_else(rayon::iter::Either::Right, rayon::iter::Either::Left)
        });
        let (done, failed) = outcomes.collect();
        bar.finish_and_clear();
        Self { done, failed }
    }

    /// To be returned once the rest has been reported.
    pub fn verdict(&self) -> Result<()> {
        ensure!(
            self.failed.is_empty(),
            "{} of {} objects failed, as told above",
            self.failed.len(),
            self.failed.len() + self.done.len()
        );
        Ok(())
    }
}
