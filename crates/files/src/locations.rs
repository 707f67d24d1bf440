use std::path::{Path, PathBuf};

/// The folder that holds `models/`, `launch/` and `urdf/`: `AKB_SHARE`, else that of the prefix which this program
/// runs from, else the checkout that it was built in.
pub fn share_dir() -> PathBuf {
    let installed = || {
        let program = std::env::current_exe().ok()?;
        // Programs lie in bin/ or in lib/akbnet/.
        program.ancestors().skip(2).take(2).map(|prefix| prefix.join("share/akbnet")).find(|share| share.is_dir())
    };
    std::env::var_os("AKB_SHARE").map(PathBuf::from).or_else(installed).unwrap_or_else(|| checkout().into())
}

/// One of the shipped weights, or its training config.
pub fn shipped_model(file_name: &str) -> PathBuf {
    share_dir().join("models").join(file_name)
}

/// For what can be made again: `akbnet` in the user's cache.
pub fn cache_dir() -> PathBuf {
    let chosen = std::env::var_os("XDG_CACHE_HOME").filter(|value| !value.is_empty()).map(PathBuf::from);
    chosen.or(std::env::home_dir().map(|home| home.join(".cache"))).unwrap_or_else(std::env::temp_dir).join("akbnet")
}

/// The release and, if this was built from a clone, its commit.
pub fn code_version() -> String {
    let commit = crate::read_text(&share_dir().join("commit")).unwrap_or_default();
    format!("{} {}", env!("CARGO_PKG_VERSION"), commit).trim().into()
}

/// The real frames and recordings that some tests read: `AKB_TEST_DATA`, else `../shared/data`.
pub fn shared_data() -> PathBuf {
    std::env::var_os("AKB_TEST_DATA").map_or_else(|| checkout().join("../shared/data"), PathBuf::from)
}

fn checkout() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))
}
