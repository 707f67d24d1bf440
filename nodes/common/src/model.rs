//! The parameters of a node that runs a network.

use std::num::NonZeroU8;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ModelSettings {
    /// Empty for the shipped weights.
    model: String,
    /// The networks are small, and the other nodes need the other cores.
    pub threads: NonZeroU8,
}

impl Default for ModelSettings {
    fn default() -> Self {
        Self { model: String::new(), threads: NonZeroU8::MIN }
    }
}

impl ModelSettings {
    /// The user's file, or else the shipped one of this name.
    pub fn weights(&self, shipped: &str) -> PathBuf {
        if self.model.is_empty() {
            akb_files::share_dir().join("models").join(shipped)
        } else {
            self.model.clone().into()
        }
    }
}
