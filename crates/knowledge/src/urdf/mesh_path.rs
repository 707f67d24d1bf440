use std::path::{Path, PathBuf};

use super::values::Result;

/// The file that a URDF in `folder` means by `name`.
pub fn resolve(name: &str, folder: &Path) -> Result<PathBuf> {
    let name = name.trim().replace('\\', "/");
    let mut tried = match name.strip_prefix("package://").or(name.strip_prefix("model://")) {
        Some(path) => in_package(Path::new(path.trim_start_matches('/')), folder),
        None => vec![folder.join(name.trim_start_matches("file://"))],
    };
    tried.dedup();
    tried.iter().find(|path| path.is_file()).cloned().ok_or_else(|| {
        let tried: Vec<_> = tried.iter().map(|path| path.display().to_string()).collect();
        format!("the mesh {name} is not at {}", tried.join(", nor at "))
    })
}

fn in_package(path: &Path, folder: &Path) -> Vec<PathBuf> {
    // AKB-48 names no package. Else it is one that holds the URDF, or an installed one.
    let holders = folder.ancestors().filter(|above| above.file_name() == path.iter().next()).filter_map(Path::parent);
    let installed = std::env::var_os("AMENT_PREFIX_PATH").unwrap_or_default();
    let shares: Vec<_> = std::env::split_paths(&installed).map(|prefix| prefix.join("share")).collect();
    let shares = shares
        .iter()
        .map(PathBuf::as_path)
        .filter(|share| path.iter().next().is_some_and(|package| share.join(package).is_dir()));
    let whole = std::iter::once(folder).chain(holders).chain(shares).map(|root| root.join(path));
    // A package that was renamed, or copied in part. The mesh's own folder must still be the same.
    let tails =
        (1..path.iter().count().saturating_sub(1).max(2)).map(|skipped| path.iter().skip(skipped).collect::<PathBuf>());
    whole.chain(tails.flat_map(|tail| folder.ancestors().take(2).map(move |root| root.join(&tail)))).collect()
}
