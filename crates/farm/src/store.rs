//! The folder of one piece of work: `work.json`, and each shape as an STL that is named by its hash.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use akb_files::{digest, read_bytes, write_atomically};
use akb_geometry::Mesh;
use akb_objects::modelling::Shell;
use anyhow::{Context, Result, ensure};

use crate::history::History;

const WORK_FILE: &str = "work.json";
const MAX_WORK_BYTES: u64 = 256 << 20;

pub struct Store {
    pub folder: PathBuf,
    shells: Mutex<HashMap<String, Arc<Shell>>>,
    _lock: std::fs::File,
}

/// What our locks guard is replaced whole or not at all, so it outlives a panic.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Store {
    pub fn open(folder: &Path) -> Result<Self> {
        fs_err::create_dir_all(folder.join("shapes"))?;
        let lock = fs_err::File::create(folder.join("lock"))?.into_file();
        lock.try_lock().context("another `akb annotate` has these scans open: use its page, or stop it")?;
        Ok(Self { folder: folder.into(), shells: Mutex::default(), _lock: lock })
    }

    pub fn has_work(folder: &Path) -> bool {
        folder.join(WORK_FILE).exists()
    }

    pub fn load(&self) -> Result<History> {
        let read = || {
            let history: History = serde_json::from_slice(&read_bytes(&self.folder.join(WORK_FILE), MAX_WORK_BYTES)?)?;
            history.check()?;
            history.shapes(0).try_for_each(|name| self.shell(name).map(drop))?;
            anyhow::Ok(history)
        };
        read().with_context(|| {
            format!("cannot go on with the work in {} (move it away to start afresh)", self.folder.display())
        })
    }

    /// Also drops the shapes that no step has any more.
    pub fn save(&self, history: &History) -> Result<()> {
        write_atomically(&self.folder.join(WORK_FILE), serde_json::to_vec(history)?)?;
        let [near, all] = [1, usize::MAX].map(|reach| history.shapes(reach).collect::<HashSet<_>>());
        locked(&self.shells).retain(|name, _| near.contains(&**name));
        for path in
            fs_err::read_dir(self.folder.join("shapes")).into_iter().flatten().flatten().map(|entry| entry.path())
        {
            if !path.file_stem().and_then(|stem| stem.to_str()).is_some_and(|name| all.contains(name)) {
                // The work is saved, whether or not this goes.
                _ = fs_err::remove_file(path);
            }
        }
        Ok(())
    }

    /// Gives the shape's name.
    pub fn put(&self, shell: Arc<Shell>) -> Result<String> {
        let bytes = akb_meshes::stl_bytes(&shell.mesh);
        let name = digest(&bytes)[..24].to_owned();
        write_atomically(&self.path(&name)?, bytes)?;
        locked(&self.shells).insert(name.clone(), shell);
        Ok(name)
    }

    pub fn shell(&self, name: &str) -> Result<Arc<Shell>> {
        if let Some(shell) = locked(&self.shells).get(name) {
            return Ok(shell.clone());
        }
        let shell = shell_of(akb_meshes::read_mesh(&self.path(name)?)?.mesh)?;
        locked(&self.shells).insert(name.into(), shell.clone());
        Ok(shell)
    }

    fn path(&self, name: &str) -> Result<PathBuf> {
        ensure!(name.bytes().all(|letter| letter.is_ascii_hexdigit()), "there is no shape of that name");
        Ok(self.folder.join(format!("shapes/{name}.stl")))
    }
}

pub fn shell_of(mesh: Mesh) -> Result<Arc<Shell>> {
    Ok(Shell::new(mesh).context("its triangles have no area")?.into())
}
