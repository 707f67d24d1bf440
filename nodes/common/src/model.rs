//! The parameters of a node that runs a network.

use std::num::NonZeroU8;
use std::path::PathBuf;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::Node;

/// Where a network runs.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DeviceName {
    Cpu,
    Cuda,
}

impl DeviceName {
    pub fn is_cuda(self) -> bool {
        matches!(self, Self::Cuda)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ModelSettings {
    /// Empty for the shipped weights.
    model: String,
    /// The networks are small, and the other nodes need the other cores.
    pub threads: NonZeroU8,
    pub device: DeviceName,
}

impl Default for ModelSettings {
    fn default() -> Self {
        Self { model: String::new(), threads: NonZeroU8::MIN, device: DeviceName::Cpu }
    }
}

impl ModelSettings {
    /// The user's file, or else the shipped one of this name. `/diagnostics` then tells which.
    pub fn weights(&self, node: &Node, shipped: &str) -> Result<PathBuf> {
        let path = match self.model.as_str() {
            "" => akb_files::shipped_model(shipped),
            given => given.into(),
        };
        node.describe("model", akb_files::identify(&path)?);
        Ok(path)
    }
}
