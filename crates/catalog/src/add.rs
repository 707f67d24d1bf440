//! `generate` and `import`: adding objects to a knowledge base.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use akb_cli::args::objects::{Destination, GenerateArgs, ImportArgs};
use akb_cli::output::{print, report};
use akb_knowledge::{ImportOptions, find_objects, path_in, urdf};
use akb_objects::{Family, Model, Part};
use anyhow::{Error, Result, bail};
use serde_json::json;

use crate::batch::Batch;

/// More than the most that one command makes of a family, so that two seeds share no object.
const NUMBERS_FOR_A_SEED: u64 = 1_000_000;

pub fn generate(args: &GenerateArgs) -> Result<()> {
    let families = Family::chosen(&args.family).map_err(Error::msg)?.into_iter();
    let first = u64::from(args.seed) * NUMBERS_FOR_A_SEED;
    let wanted: Vec<_> =
        families.flat_map(|family| (first..first + args.count).map(move |number| (family, number))).collect();
    let make = |&(family, number): &(Family, u64)| {
        add(akb_objects::generate(family, number, &family.variety()), &args.destination)
    };
    finish(&Batch::run("generating", &wanted, make), &args.destination)
}

pub fn import(args: &ImportArgs) -> Result<()> {
    let options = ImportOptions { category: args.category.clone(), scale: args.scale, size: args.size };
    let mut found = find_objects(&args.folder)?;
    // A knowledge base inside the folder is what an earlier import made.
    let (base, source) = (args.destination.out.canonicalize().ok(), args.folder.canonicalize()?);
    let base = base.filter(|base| !source.starts_with(base));
    found.retain(|one| {
        !base.as_ref().is_some_and(|base| one.path.canonicalize().is_ok_and(|path| path.starts_with(base)))
    });
    let taken = Mutex::new(HashMap::new());
    let batch = Batch::run("importing", &found, |one| {
        let model = akb_knowledge::import(one, &options)?;
        let path = path_in(&args.destination.out, &model);
        if let Some(other) = taken.lock().unwrap_or_else(PoisonError::into_inner).insert(path, one.path.clone()) {
            bail!(
                "{} has the same name as {}: rename one, or import it with a --category",
                one.path.display(),
                other.display()
            );
        }
        add(model, &args.destination)
    });
    finish(&batch, &args.destination)
}

/// Returns its path, and whether it was written.
fn add(mut model: Model, destination: &Destination) -> Result<(PathBuf, bool)> {
    let path = path_in(&destination.out, &model);
    if path.exists() && !destination.replace {
        return Ok((path, false));
    }
    model.parts.iter_mut().for_each(Part::make_convex);
    urdf::write(&model, &path)?;
    Ok((path, true))
}

fn finish(batch: &Batch<(PathBuf, bool)>, destination: &Destination) -> Result<()> {
    let [added, kept] = [true, false]
        .map(|is_new| batch.done.iter().filter(|one| one.1 == is_new).map(|one| &one.0).collect::<Vec<_>>());
    if destination.output.json {
        report(&json!({ "added": added, "kept": kept, "failed": batch.failed }), &destination.output)?;
    } else {
        print(&format!("Added {} to {}.", crate::summary::objects(added.len()), destination.out.display()))?;
        if !kept.is_empty() {
            print(&format!(
                "Kept {} of the same name that it had: --replace overwrites them.",
                crate::summary::objects(kept.len())
            ))?;
        }
    }
    batch.verdict()
}
