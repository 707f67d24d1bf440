mod data_sets;
mod reading;
mod saving;

use std::path::{Path, PathBuf};

use akb_geometry::Mesh;
use tempfile::TempDir;

use crate::urdf::{self, Reading};

const CUBE: &str = r#"<visual><geometry><box size="0.1 0.1 0.1"/></geometry></visual>"#;
const HINGE: &str = r#"<axis xyz="0 1 0"/><limit lower="0" upper="1.57"/>"#;

/// A folder of files, which is gone when the test ends.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn put(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        akb_files::write_atomically(&self.path(name), bytes).unwrap();
        self.path(name)
    }

    fn put_mesh(&self, name: &str, mesh: &Mesh) {
        let vertices = mesh.vertices.iter().map(|at| format!("v {} {} {}\n", at.x, at.y, at.z));
        let faces = mesh.triangles.iter().map(|[a, b, c]| format!("f {} {} {}\n", a + 1, b + 1, c + 1));
        self.put(name, vertices.chain(faces).collect::<String>());
    }
}

fn robot(body: &str) -> String {
    format!(r#"<robot name="thing">{body}</robot>"#)
}

fn link(name: &str, body: &str) -> String {
    format!(r#"<link name="{name}">{body}</link>"#)
}

fn joint(kind: &str, [parent, child]: [&str; 2], body: &str) -> String {
    format!(r#"<joint name="to_{child}" type="{kind}"><parent link="{parent}"/><child link="{child}"/>{body}</joint>"#)
}

/// Two cubes, `base` and `lid`.
fn pair(lid: &str, kind: &str, body: &str) -> String {
    [link("base", CUBE), link("lid", &format!("{CUBE}{lid}")), joint(kind, ["base", "lid"], body)].concat()
}

fn read(body: &str) -> Result<Reading, String> {
    read_file(&Folder::new().put("thing.urdf", robot(body)))
}

fn read_file(path: &Path) -> Result<Reading, String> {
    urdf::read(path).map_err(|cause| cause.to_string())
}

#[track_caller]
fn assert_refused(outcome: Result<Reading, String>, causes: &[&str]) {
    let message = outcome.err().expect("it is refused");
    assert!(causes.iter().all(|cause| message.contains(cause)), "{message}");
}
