use std::fs::Permissions;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use crate::FileError;

/// Replaces `path` whole or not at all, and makes its folder if need be.
pub fn write_atomically(path: &Path, bytes: impl AsRef<[u8]>) -> Result<(), FileError> {
    let write = || {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        std::fs::create_dir_all(folder)?;
        // A temporary file is private by default; this one should follow the umask like any other.
        let mut file = tempfile::Builder::new().permissions(Permissions::from_mode(0o666)).tempfile_in(folder)?;
        file.write_all(bytes.as_ref())?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(())
    };
    write().map_err(|cause| FileError::Write { path: path.into(), cause })
}

/// Saves CSV. The fields of a struct become the header.
pub fn write_table(path: &Path, rows: impl IntoIterator<Item = impl serde::Serialize>) -> Result<(), FileError> {
    let mut table = csv::Writer::from_writer(Vec::new());
    let written = rows.into_iter().try_for_each(|row| table.serialize(row)).map_err(std::io::Error::from);
    let bytes = written.and_then(|()| table.into_inner().map_err(|cause| cause.into_error()));
    write_atomically(path, bytes.map_err(|cause| FileError::Write { path: path.into(), cause })?)
}

/// A cell that a spreadsheet does not take for a formula.
pub fn as_text(text: &str) -> String {
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text.into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn replaces_the_file_and_leaves_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/a.txt");
        write_atomically(&path, "first").unwrap();
        write_atomically(&path, "second").unwrap();
        assert_eq!(std::fs::read_to_string(&path).unwrap(), "second");
        assert_eq!(std::fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
    }
}
