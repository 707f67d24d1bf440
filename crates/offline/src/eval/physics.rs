use akb_cli::args::offline::EvalPhysicsArgs;
use akb_cli::output::report;
use akb_experiments::physics::{self, PhysicsReport, WeighedReport};
use anyhow::{Result, ensure};

use super::{SCENES, save_picture, scenes, split};

pub fn run(EvalPhysicsArgs { common: args, weighed, plot }: &EvalPhysicsArgs) -> Result<()> {
    let things = weighed.as_deref().map(physics::read_weighed).transpose()?;
    let ((pose, physics), scenes) = (crate::models::both(&args.models)?, scenes(args, SCENES));
    if let Some(things) = things {
        let figures = WeighedReport::new(&things, &pose, &physics, args.seed, scenes)?;
        save_picture(plot.as_deref(), "weighed.png", |path| figures.plot(path))?;
        return report(&figures, &args.output);
    }
    let parts = physics::measure(&pose, &physics, split(args.training_objects), args.seed, scenes)?;
    ensure!(!parts.is_empty(), "no object was recognised: ask for more --scenes");
    save_picture(plot.as_deref(), "physics.png", |path| physics::plot(path, &parts))?;
    report(&PhysicsReport::new(&parts), &args.output)
}
