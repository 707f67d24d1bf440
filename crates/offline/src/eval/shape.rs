use akb_cli::args::offline::EvalShapeArgs;
use akb_cli::output::report;
use akb_experiments::observation::Observation;
use akb_experiments::scenes::{Stage, Subject, read_own_objects};
use akb_experiments::shape::{Outcome, ShapeReport};
use akb_objects::Family;
use anyhow::{Error, Result, ensure};

use super::{save_picture, split};
use crate::models;

/// The first confident view of each of so many categories is drawn.
const DRAWN: usize = 16;
const PICTURE: [u32; 2] = [270, 220];

pub fn run(args: &EvalShapeArgs) -> Result<()> {
    let device = models::device(args.device)?;
    let (pose, shape) = (models::pose(args.pose.as_deref(), device)?, models::shape(args.shape.as_deref(), device)?);
    let mut own = args.objects.as_deref().map(read_own_objects).transpose()?;
    let is_unseen = |name: &String| !pose.trained_on().contains(name) && !shape.trained_on().contains(name);
    own.iter_mut().for_each(|own| own.retain(|model| is_unseen(&model.name)));
    let subjects: Vec<_> = match &own {
        Some(own) => own.iter().map(Subject::Own).collect(),
        None => Family::chosen(&args.family).map_err(Error::msg)?.into_iter().map(Subject::Of).collect(),
    };
    ensure!(!subjects.is_empty(), "the networks were trained on all of these, so none is left to measure them on");

    let (count, mut outcomes, mut drawn) =
        (subjects.len() as u64 * u64::from(args.views.get()), Vec::new(), Vec::new());
    for index in akb_report::progress_bar(count, "views").wrap_iter(0..count) {
        let subject = subjects[index as usize % subjects.len()];
        let (stage, random) = Stage::draw(subject, split(args.training_objects), args.seed, index);
        let Some(observation) = Observation::new((stage.uncropped(), random), &pose) else { continue };
        let (outcome, shown) = Outcome::new(&observation, &shape);
        let like_it = outcomes.iter().filter(|one: &&Outcome| one.is_confident && one.category == outcome.category);
        if outcome.is_confident && drawn.len() < 3 * DRAWN && like_it.count() < DRAWN.div_ceil(subjects.len()) {
            let [boxes, ours] = [outcome.baseline_chamfer_m, outcome.chamfer_m].map(|meters| 1e3 * meters);
            let captions = [outcome.category.clone(), format!("boxes {boxes:.1} mm"), format!("shape {ours:.1} mm")];
            drawn.extend(captions.into_iter().zip(shown.pictures(PICTURE)));
        }
        outcomes.push(outcome);
    }
    ensure!(outcomes.iter().any(|one| one.is_confident), "no view gave a confident estimate: ask for more --views");
    save_picture(args.sheet.as_deref(), "shapes.png", |path| akb_report::write_sheet(path, drawn, 6))?;
    report(&ShapeReport::new(&outcomes), &args.output)
}
