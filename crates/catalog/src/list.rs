use std::collections::HashMap;
use std::path::PathBuf;

use akb_cli::args::objects::ListArgs;
use akb_cli::output::{print, report, table};
use akb_knowledge::{Found, find_objects};
use akb_objects::{JointKind, Model, Split};
use anyhow::{Context, Result};
use serde::Serialize;
use serde_json::json;

use crate::batch::Batch;
use crate::summary::{millimetres, objects};

const PICTURE: [u32; 2] = [200, 180];
const COLUMNS: usize = 10;
/// Far enough to show each joint, and not so far that the object loses its look.
const OPEN_SHARE: f64 = 0.7;

#[derive(Serialize)]
struct Entry {
    name: String,
    category: String,
    split: Split,
    size: [f64; 3],
    mass: f64,
    parts: usize,
    joints: Vec<JointKind>,
    path: PathBuf,
}

pub fn run(args: &ListArgs) -> Result<()> {
    let found = find_in_base(&args.folder)?;
    // The first of each folder, then the second, and so on.
    let mut counts = HashMap::new();
    let mut turns: Vec<_> = found
        .iter()
        .map(|one| (*counts.entry(&one.group).and_modify(|count| *count += 1).or_insert(0), &one.path))
        .collect();
    turns.sort();
    turns.truncate(args.pictures.into());

    let mut batch = Batch::run("reading", &found, |one| {
        let model = one.read()?.model;
        let is_shown = turns.iter().any(|(_, path)| **path == one.path);
        let picture = is_shown.then(|| akb_sim::portraits(&painted(&model), &[OPEN_SHARE], PICTURE).remove(0));
        let joints = model.joints.iter().map(|joint| joint.kind).collect();
        let (split, size, mass, parts) =
            (Split::of(&model.name), model.bounds().size().into(), model.mass(), model.parts.len());
        Ok((
            Entry {
                name: model.name,
                category: model.category,
                split,
                size,
                mass,
                parts,
                joints,
                path: one.path.clone(),
            },
            picture,
        ))
    });
    let pictures: Vec<_> =
        batch.done.iter_mut().filter_map(|(entry, picture)| Some((entry.name.clone(), picture.take()?))).collect();
    let shown = pictures.len();
    akb_report::write_sheet(&args.sheet, pictures, COLUMNS)?;

    let entries: Vec<_> = batch.done.iter().map(|(entry, _)| entry).collect();
    if args.output.json {
        report(&json!({ "objects": entries, "sheet": args.sheet, "failed": batch.failed }), &args.output)?;
    } else {
        print(&table(
            ["Name", "Category", "Split", "Size", "Mass", "Joints"],
            entries.iter().map(|entry| entry.row()),
        ))?;
        print(&format!("{}, of which {shown} are shown in {}", objects(entries.len()), args.sheet.display()))?;
    }
    batch.verdict()
}

impl Entry {
    fn row(&self) -> [String; 6] {
        let counts = JointKind::ALL.map(|kind| (self.joints.iter().filter(|&&own| own == kind).count(), kind.name()));
        let joints: Vec<_> =
            counts.iter().filter(|(count, _)| *count > 0).map(|(count, kind)| format!("{count} {kind}")).collect();
        let split = format!("{:?}", self.split).to_lowercase();
        [
            self.name.clone(),
            self.category.clone(),
            split,
            millimetres(self.size, " × "),
            format!("{:.3} kg", self.mass),
            joints.join(", "),
        ]
    }
}

pub fn find_in_base(folder: &std::path::Path) -> Result<Vec<Found>> {
    find_objects(folder).context("there are no objects: name their folder, or make some with `akb objects generate`")
}

/// With a colour for each part that has none, so that parts can be told apart.
pub fn painted(model: &Model) -> Model {
    let mut model = model.clone();
    for (index, part) in model.parts.iter_mut().enumerate() {
        part.all_pieces().for_each(|piece| piece.color = piece.color.or(Some(akb_report::part_color(index))));
    }
    model
}
