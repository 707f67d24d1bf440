//! Where objects lie: in a knowledge base, each is `CATEGORY/NAME/model.urdf`.

use std::path::{Path, PathBuf};

use akb_files::FileError;
use akb_objects::Model;

use crate::urdf;

pub const FILE_NAME: &str = "model.urdf";
/// Beside one of these, other URDFs are versions of the same object.
const MAIN_FILES: [&str; 3] = [urdf::UNITY_FILE_NAME, "mobility.urdf", FILE_NAME];

/// An object in a folder, not yet read.
#[derive(Clone, Debug)]
pub struct Found {
    pub path: PathBuf,
    /// By its file, or by its folder if the file has the name that all of its data set have.
    pub name: String,
    /// The folder that holds its own.
    pub group: String,
}

impl Found {
    pub fn new(path: &Path) -> Self {
        let whole = std::path::absolute(path).unwrap_or_else(|_| path.into());
        let folder =
            |up| whole.ancestors().nth(up).and_then(Path::file_name).unwrap_or_default().to_string_lossy().into_owned();
        let name = if is_main(path) {
            folder(1)
        } else {
            whole.file_stem().unwrap_or_default().to_string_lossy().into_owned()
        };
        Self { path: path.into(), name, group: folder(2) }
    }

    /// With this name, since robots in URDFs are seldom named well.
    pub fn read(&self) -> Result<urdf::Reading, FileError> {
        let mut reading = urdf::read(&self.path)?;
        reading.model.name.clone_from(&self.name);
        Ok(reading)
    }
}

/// All in and below a folder, in the order of their paths; or the one file. It is an error if there are none.
pub fn find_objects(place: &Path) -> Result<Vec<Found>, FileError> {
    let mut found = Vec::new();
    let walk = walkdir::WalkDir::new(place).follow_links(true).sort_by_file_name().into_iter();
    // Hidden files include the "._" twins that macOS leaves in archives.
    for entry in walk.filter_entry(|entry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.'))
    {
        let entry = match entry {
            Ok(entry) => entry,
            // A dangling or circular link holds no object.
            Err(cause) if cause.depth() > 0 && cause.path().is_some_and(Path::is_symlink) => continue,
            Err(cause) => return Err(std::io::Error::from(cause).into()),
        };
        let path = entry.path();
        let is_version = || {
            let mut better = MAIN_FILES.iter().take_while(|main| !entry.file_name().eq_ignore_ascii_case(main));
            entry.depth() > 0 && better.any(|main| path.with_file_name(main).is_file())
        };
        if entry.file_type().is_file()
            && path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("urdf"))
            && !is_version()
        {
            found.push(Found::new(path));
        }
    }
    if found.is_empty() {
        return Err(FileError::Malformed { path: place.into(), cause: "there is no URDF file in it".into() });
    }
    Ok(found)
}

/// Where a model belongs in a knowledge base.
pub fn path_in(base: &Path, model: &Model) -> PathBuf {
    base.join(file_stem(&model.category)).join(file_stem(&model.name)).join(FILE_NAME)
}

/// A name as one harmless part of a path.
pub fn file_stem(name: &str) -> String {
    let stem: String = name
        .chars()
        .take(60)
        .map(|letter| if letter.is_alphanumeric() || letter == '-' { letter } else { '_' })
        .collect();
    if stem.is_empty() { "_".into() } else { stem }
}

fn is_main(path: &Path) -> bool {
    MAIN_FILES.iter().any(|main| path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(main)))
}
