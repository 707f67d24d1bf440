use std::path::{Path, PathBuf};

use akb_cli::args::objects::CheckArgs;
use akb_cli::output::{print, report};
use akb_knowledge::urdf::Reading;
use akb_knowledge::{Finding, Found, file_stem, find_objects};
use akb_objects::{Model, Part};
use akb_sim::{Exercise, portraits};
use anyhow::{Result, bail, ensure};
use rayon::prelude::*;
use serde::Serialize;

use crate::summary::{Summary, volumes};

const SHARES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    summary: Summary,
    findings: Vec<Finding>,
    picture: Option<PathBuf>,
    #[serde(skip_serializing_if = "Option::is_none")]
    simulation: Option<Exercise>,
}

pub fn run(args: &CheckArgs) -> Result<()> {
    let Reading { mut model, mut findings, .. } = one_object(&args.urdf)?.read()?;
    let volumes = volumes(&model);
    findings.extend(akb_knowledge::check(&model, &volumes));
    let summary = Summary::new(&model, &volumes);
    let picture = match &args.picture {
        Some(path) => Some(draw(&model, path.clone())?),
        // Nobody has asked for it, so a cache that cannot be written is no failure.
        None => draw(&model, akb_files::cache_dir().join(format!("pictures/{}.png", file_stem(&model.name)))).ok(),
    };
    let simulation = args.simulate.then(|| {
        model.parts.par_iter_mut().for_each(Part::make_convex);
        Exercise::of(&model)
    });
    if args.output.json {
        report(&Report { summary, findings, picture, simulation }, &args.output)?;
    } else {
        let mut lines = vec![summary.tables(), String::new()];
        lines.extend(findings.iter().map(|finding| format!("- {finding}")));
        lines.extend(findings.is_empty().then(|| "Nothing is amiss.".into()));
        lines.extend(simulation.filter(Exercise::is_stable).map(|_| "It stands and moves in simulation.".into()));
        lines.extend(picture.map(|path| format!("Its range is drawn in {}", path.display())));
        print(&lines.join("\n"))?;
    }
    if let Some(Exercise { energy_gain_m, range_error }) = simulation.filter(|simulation| !simulation.is_stable()) {
        let (rise, miss) = (1e3 * energy_gain_m, 100.0 * range_error);
        bail!(
            "it is unstable in simulation: it gained the energy to rise {rise:.1} mm, and missed its range by {miss:.1} % of its size"
        );
    }
    Ok(())
}

/// The file itself, or the only object in a folder.
pub fn one_object(place: &Path) -> Result<Found> {
    if !place.is_dir() {
        return Ok(Found::new(place));
    }
    let mut found = find_objects(place)?;
    ensure!(found.len() == 1, "{} holds {} objects: name one of them", place.display(), found.len());
    Ok(found.remove(0))
}

fn draw(model: &Model, path: PathBuf) -> Result<PathBuf> {
    let captions = SHARES.map(|share| if share == 0.0 { "closed".into() } else { format!("{} % open", 100.0 * share) });
    let pictures = portraits(&crate::list::painted(model), &SHARES, [300, 300]);
    akb_report::write_sheet(&path, captions.into_iter().zip(pictures).collect(), SHARES.len())?;
    Ok(path)
}
