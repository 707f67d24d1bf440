use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use safetensors::tensor::{Dtype, SafeTensors, TensorView};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tch::{Device, Kind, Tensor};

/// The one entry of the safetensors metadata. With a single entry, equal checkpoints are equal files.
const HEADER_KEY: &str = "akbnet";

#[derive(Debug, thiserror::Error)]
pub enum CheckpointError {
    #[error(transparent)]
    File(#[from] akb_files::FileError),
    #[error("{path} {problem}")]
    Unusable { path: PathBuf, problem: String },
}

#[derive(Serialize, Deserialize)]
struct Header {
    kind: String,
    version: u32,
    values: BTreeMap<String, serde_json::Value>,
}

/// Named `f32` tensors and JSON values, stored as a safetensors file that says what it holds and in which version.
pub struct Checkpoint {
    header: Header,
    tensors: BTreeMap<String, Tensor>,
    /// Where it was loaded from, for messages.
    path: PathBuf,
}

impl Checkpoint {
    pub fn new(kind: &str, version: u32) -> Self {
        let header = Header { kind: kind.into(), version, values: BTreeMap::new() };
        Self { header, tensors: BTreeMap::new(), path: "the checkpoint".into() }
    }

    /// Refuses a file of another kind or version, and one with values that are not finite.
    pub fn load(path: &Path, kind: &str, version: u32) -> Result<Self, CheckpointError> {
        let unusable = |problem: String| CheckpointError::Unusable { path: path.into(), problem };
        let damaged = |cause| unusable(format!("is damaged, or not a safetensors file: {cause}"));
        let bytes = fs_err::read(path).map_err(akb_files::FileError::from)?;
        let (_, metadata) = SafeTensors::read_metadata(&bytes).map_err(damaged)?;
        let header: Header = (metadata.metadata().as_ref())
            .and_then(|entries| serde_json::from_str(entries.get(HEADER_KEY)?).ok())
            .ok_or_else(|| unusable("was not written by akbnet".into()))?;
        if (header.kind.as_str(), header.version) != (kind, version) {
            let (found, found_version) = (header.kind, header.version);
            return Err(unusable(format!(
                "holds \"{found}\" version {found_version}, not \"{kind}\" version {version}"
            )));
        }
        let mut tensors = BTreeMap::new();
        for (name, view) in SafeTensors::deserialize(&bytes).map_err(damaged)?.iter() {
            let shape: Vec<_> = view.shape().iter().map(|&length| length as i64).collect();
            let tensor = (view.dtype() == Dtype::F32)
                .then(|| Tensor::from_data_size(view.data(), &shape, Kind::Float))
                .filter(|tensor| tensor.isfinite().all().int64_value(&[]) == 1)
                .ok_or_else(|| unusable(format!("has values in \"{name}\" that are not finite 32-bit floats")))?;
            tensors.insert(name.into(), tensor);
        }
        Ok(Self { header, tensors, path: path.into() })
    }

    pub fn save(&self, path: &Path) -> Result<(), CheckpointError> {
        let raw: Vec<_> = self.tensors.iter().map(|(name, tensor)| (name, tensor.size(), bytes_of(tensor))).collect();
        let views = raw.iter().map(|(name, shape, bytes)| {
            let shape = shape.iter().map(|&length| length as usize).collect();
            (name, TensorView::new(Dtype::F32, shape, bytes).expect("the bytes are those of this shape"))
        });
        let header = serde_json::to_string(&self.header).expect("JSON values serialise");
        let bytes =
            safetensors::serialize(views, Some(HashMap::from([(HEADER_KEY.into(), header)]))).map_err(|cause| {
                CheckpointError::Unusable { path: path.into(), problem: format!("cannot be made: {cause}") }
            })?;
        Ok(akb_files::write_atomically(path, bytes)?)
    }

    pub fn insert(&mut self, name: String, tensor: &Tensor) {
        self.tensors.insert(name, tensor.detach().to_device_(Device::Cpu, Kind::Float, false, true).contiguous());
    }

    pub fn tensor(&self, name: &str) -> Result<&Tensor, CheckpointError> {
        self.tensors.get(name).ok_or_else(|| self.unusable(format!("lacks the tensor \"{name}\"")))
    }

    /// Overwrites `target`, which must have the stored shape.
    pub fn copy_into(&self, name: &str, target: &Tensor) -> Result<(), CheckpointError> {
        let stored = self.tensor(name)?;
        if stored.size() != target.size() {
            return Err(self.unusable(format!("has \"{name}\" as {:?}, not {:?}", stored.size(), target.size())));
        }
        target.detach().copy_(stored);
        Ok(())
    }

    pub fn set(&mut self, name: &str, value: &impl Serialize) {
        self.header.values.insert(name.into(), serde_json::to_value(value).expect("our values have string keys"));
    }

    pub fn get<T: DeserializeOwned>(&self, name: &str) -> Result<T, CheckpointError> {
        let value = self.header.values.get(name).ok_or_else(|| self.unusable(format!("lacks the value \"{name}\"")))?;
        T::deserialize(value).map_err(|cause| self.unusable(format!("has an unusable \"{name}\": {cause}")))
    }

    /// An error about this file; `problem` continues a sentence that starts with its path.
    pub fn unusable(&self, problem: String) -> CheckpointError {
        CheckpointError::Unusable { path: self.path.clone(), problem }
    }
}

fn bytes_of(tensor: &Tensor) -> Vec<u8> {
    let mut bytes = vec![0; tensor.numel() * size_of::<f32>()];
    tensor.copy_data_u8(&mut bytes, tensor.numel());
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    fn saved(values: &[f32]) -> (tempfile::TempDir, PathBuf) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("model.safetensors");
        let mut checkpoint = Checkpoint::new("toy", 2);
        checkpoint.insert("weight".into(), &Tensor::from_slice(values));
        checkpoint.set("step", &7);
        checkpoint.save(&path).unwrap();
        (folder, path)
    }

    fn refusal(path: &Path, kind: &str, version: u32) -> String {
        Checkpoint::load(path, kind, version).err().expect("it is refused").to_string()
    }

    #[test]
    fn tensors_and_values_come_back_and_shapes_are_checked() {
        let (_folder, path) = saved(&[1.0, 2.0]);
        let checkpoint = Checkpoint::load(&path, "toy", 2).unwrap();
        assert_eq!(checkpoint.get::<u32>("step").unwrap(), 7);
        assert_eq!(Vec::<f32>::try_from(checkpoint.tensor("weight").unwrap()).unwrap(), [1.0, 2.0]);
        assert!(checkpoint.copy_into("weight", &Tensor::zeros([3, 2], (Kind::Float, Device::Cpu))).is_err());
    }

    #[test]
    fn torn_checkpoint() {
        let (_folder, path) = saved(&[0.5; 100_000]);
        // A kill would leave the file as it is at that moment, so it must load at every moment.
        std::thread::scope(|scope| {
            let saving =
                scope.spawn(|| (0..20).for_each(|_| Checkpoint::load(&path, "toy", 2).unwrap().save(&path).unwrap()));
            while !saving.is_finished() {
                Checkpoint::load(&path, "toy", 2).unwrap();
            }
        });
        let bytes = std::fs::read(&path).unwrap();
        std::fs::write(&path, &bytes[..bytes.len() / 2]).unwrap();
        assert!(refusal(&path, "toy", 2).contains("damaged"));
    }

    #[test]
    fn another_kind_or_version_or_a_diverged_network_is_refused() {
        let (_folder, path) = saved(&[f32::NAN]);
        assert!(refusal(&path, "pose", 2).contains("holds \"toy\""));
        assert!(refusal(&path, "toy", 1).contains("version 2"));
        assert!(refusal(&path, "toy", 2).contains("not finite"));
    }
}
