//! One piece of work, from opening its scans on. A change is on disk before the page hears of it.

use std::path::Path;
use std::sync::Mutex;

use akb_cli::args::annotate::AnnotateArgs;
use akb_files::{FileError, digest, identify};
use akb_knowledge::file_stem;
use akb_meshes::MAX_MESH_BYTES;
use akb_objects::Part;
use anyhow::{Context, Result, anyhow, ensure};
use serde_json::{Value, json};

use crate::command::Command;
use crate::draft::{Draft, Setting};
use crate::frames::find_recordings;
use crate::history::History;
use crate::scans::{Scanned, empty_work, is_urdf, read_urdf};
use crate::store::{Store, locked};
use crate::work::{MAX_PARTS, Work};

/// In the knowledge base, whose readers skip hidden folders.
const WORK_FOLDER: &str = ".annotating";

pub struct Session {
    pub setting: Setting,
    history: Mutex<History>,
    /// Held while a change is worked out. Questions are answered meanwhile.
    changing: Mutex<()>,
}

impl Session {
    /// Goes on with the work on the same files, if there is any.
    pub fn open(args: AnnotateArgs) -> Result<Self> {
        let paths = &args.scans;
        ensure!(paths.len() <= MAX_PARTS, "that is more than the limit of {MAX_PARTS} scans");
        ensure!(
            paths.len() == 1 || !paths.iter().any(|path| is_urdf(path)),
            "open a URDF alone, and add scans on the page"
        );
        let hashes = paths.iter().map(|path| fingerprint(path)).collect::<Result<String>>()?;
        let stem = file_stem(&paths[0].file_stem().unwrap_or_default().to_string_lossy());
        let folder = args.out.join(WORK_FOLDER).join(format!("{stem}-{}", &digest(hashes)[..12]));
        let recordings = args.frames.as_deref().map(find_recordings).transpose()?.unwrap_or_default();
        let original = is_urdf(&paths[0]).then(|| read_urdf(&paths[0])).transpose()?;
        let is_resumed = Store::has_work(&folder);
        let unread = paths.iter().filter(|_| !is_resumed && original.is_none());
        let scans = unread.map(|path| Scanned::read(path)).collect::<Result<Vec<_>>>()?;
        let original_moments = original.iter().flat_map(|model| &model.parts).map(Part::moments).collect();
        let setting = Setting { store: Store::open(&folder)?, args, recordings, original, original_moments };
        let history = if is_resumed {
            eprintln!("akb: going on with the work in {}", folder.display());
            setting.store.load()?
        } else {
            let mut draft = Draft::new(empty_work(), &setting);
            match &setting.original {
                Some(model) => draft.open_urdf(model)?,
                None => draft.open_scans(scans)?,
            }
            draft.work.check()?;
            History::new(draft.work)
        };
        setting.store.save(&history)?;
        Ok(Self { setting, history: history.into(), changing: Mutex::default() })
    }

    pub fn draft(&self) -> Draft<'_> {
        Draft::new(locked(&self.history).work().clone(), &self.setting)
    }

    pub fn state(&self) -> Result<Value> {
        let history = locked(&self.history).clone();
        Draft::new(history.work().clone(), &self.setting).state(&history)
    }

    pub fn run(&self, revision: u64, command: Command) -> Result<Value> {
        self.change(revision, |draft, history| {
            match command {
                Command::Undo => history.undo()?,
                Command::Redo => history.redo()?,
                Command::Edit { edit } => record(edit.apply(draft)?, &mut draft.work, history)?,
                Command::ExportLabels => {
                    let folder = draft.export_labels()?;
                    draft.notice = Some(format!(
                        "Saved the labels. Train on them with: akb train pose --frames {}",
                        folder.display()
                    ));
                }
                Command::Export { replace } => {
                    let exported = draft.export(replace || history.exported.contains(&draft.export_path()?))?;
                    history.exported.retain(|path| *path != exported.path);
                    history.exported.push(exported.path.clone());
                    return Ok(json!(exported));
                }
            }
            Ok(Value::Null)
        })
    }

    pub fn add_scan(&self, revision: u64, name: &str, bytes: &[u8]) -> Result<Value> {
        self.change(revision, |draft, history| {
            let (scratch, given) = (tempfile::tempdir_in(&self.setting.store.folder)?, Path::new(name));
            let [stem, extension] = [given.file_stem(), given.extension()]
                .map(|part| file_stem(&part.unwrap_or_default().to_string_lossy()));
            let path = scratch.path().join(stem).with_extension(extension);
            fs_err::write(&path, bytes)?;
            draft.add_scan(
                Scanned::read(&path)
                    .map_err(|cause| anyhow!(format!("{cause:#}").replace(&*path.to_string_lossy(), name)))?,
            )?;
            record("add scan", &mut draft.work, history).map(|()| Value::Null)
        })
    }

    /// If any of it fails, the work stays as it was.
    fn change(&self, revision: u64, change: impl FnOnce(&mut Draft, &mut History) -> Result<Value>) -> Result<Value> {
        let _alone = locked(&self.changing);
        let (mut draft, mut history) = (self.draft(), locked(&self.history).clone());
        ensure!(revision == history.revision, "the work has changed in another tab. This page now shows it: try again");
        let exported = change(&mut draft, &mut history)?;
        history.revision += 1;
        let state = Draft::new(history.work().clone(), &self.setting).state(&history)?;
        self.setting.store.save(&history).context("the change was not made, since it could not be saved")?;
        *locked(&self.history) = history;
        Ok(json!({ "state": state, "notice": draft.notice, "exported": exported }))
    }
}

fn record(action: &str, work: &mut Work, history: &mut History) -> Result<()> {
    work.sort()?;
    let tree = |work: &Work| work.parts.iter().map(|part| (part.id, part.joint.parent)).collect::<Vec<_>>();
    if tree(work) != tree(history.work()) {
        // Their positions were those of other joints.
        work.posed.clear();
    }
    work.check()?;
    if work != history.work() {
        history.push(action, work.clone());
    }
    Ok(())
}

fn fingerprint(path: &Path) -> Result<String> {
    let facts = fs_err::metadata(path)?;
    ensure!(facts.is_file(), "{} is not a file: give a mesh, a point cloud or a URDF", path.display());
    ensure!(facts.len() <= MAX_MESH_BYTES, FileError::TooLarge { path: path.into(), limit: MAX_MESH_BYTES });
    Ok(identify(path)?)
}
