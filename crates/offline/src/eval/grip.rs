use akb_cli::args::offline::EvalGripArgs;
use akb_cli::output::report;
use akb_experiments::grip::{GripReport, RecordedReport, lift_objects};
use anyhow::Result;

use super::{save_picture, split};

pub fn run(args: &EvalGripArgs) -> Result<()> {
    if let Some(trial) = &args.real {
        let figures = RecordedReport::new(trial, args.mass)?;
        save_picture(args.plot.as_deref(), "recorded_grip.png", |path| figures.plot(path))?;
        return report(&figures, &args.output);
    }
    let (pose, physics) = crate::models::both(&args.models)?;
    let objects = lift_objects((&pose, &physics), split(args.training_objects), args.seed, args.count.get().into())?;
    let figures = GripReport::new(&objects)?;
    save_picture(args.plot.as_deref(), "grip.png", |path| figures.plot(path, &objects))?;
    report(&figures, &args.output)
}
