//! Every state that undo and redo can reach. It is the file of the saved work too.

use std::path::PathBuf;

use akb_files::Version;
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::work::Work;

const MAX_STEPS: usize = 200;

#[derive(Clone, Serialize, Deserialize)]
pub struct History {
    version: Version<1>,
    /// Counts the changes, so that a page can tell that it is behind.
    pub revision: u64,
    /// Files that this work has written, and may write again.
    pub exported: Vec<PathBuf>,
    at: usize,
    steps: Vec<Step>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Step {
    action: String,
    work: Work,
}

impl History {
    pub fn new(work: Work) -> Self {
        Self {
            version: Version,
            revision: 0,
            exported: Vec::new(),
            at: 0,
            steps: vec![Step { action: "open".into(), work }],
        }
    }

    pub fn check(&self) -> Result<()> {
        ensure!(self.at < self.steps.len(), "it has no present step");
        self.steps.iter().try_for_each(|step| step.work.check())
    }

    pub fn work(&self) -> &Work {
        &self.steps[self.at].work
    }

    pub fn push(&mut self, action: &str, work: Work) {
        self.steps.truncate(self.at + 1);
        self.steps.push(Step { action: action.into(), work });
        self.steps.drain(..self.steps.len().saturating_sub(MAX_STEPS + 1));
        self.at = self.steps.len() - 1;
    }

    pub fn to_undo(&self) -> Option<&str> {
        (self.at > 0).then(|| &*self.steps[self.at].action)
    }

    pub fn to_redo(&self) -> Option<&str> {
        self.steps.get(self.at + 1).map(|step| &*step.action)
    }

    pub fn undo(&mut self) -> Result<()> {
        self.to_undo().context("there is nothing to undo")?;
        self.at -= 1;
        Ok(())
    }

    pub fn redo(&mut self) -> Result<()> {
        self.to_redo().context("there is nothing to redo")?;
        self.at += 1;
        Ok(())
    }

    /// The shapes of all states within so many steps of the present one.
    pub fn shapes(&self, reach: usize) -> impl Iterator<Item = &str> {
        let near = self.steps.iter().enumerate().filter(move |(index, _)| index.abs_diff(self.at) <= reach);
        near.flat_map(|(_, step)| &step.work.parts).map(|part| &*part.shape)
    }
}
