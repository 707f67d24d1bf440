//! `akb bench`.

use akb_cli::args::offline::{BenchArgs, BenchName};
use akb_cli::output::report;
use akb_experiments::pose::bench;
use akb_experiments::{policy, shape};
use akb_learn::Device;
use akb_vision::Frame;
use anyhow::Result;

use crate::models;

pub fn run(args: &BenchArgs) -> Result<()> {
    match args.name {
        BenchName::Frame | BenchName::Twin => {
            akb_learn::prepare_runtime(1);
            let is_twin = matches!(args.name, BenchName::Twin);
            let read = if is_twin { Frame::read_folder } else { Frame::read_folder_without_color };
            let frame = args.input.as_deref().map_or_else(bench::generated_frame, |folder| Ok(read(folder)?))?;
            args.save.iter().try_for_each(|folder| frame.write_folder(folder))?;
            let (pose, physics) = (models::pose(None, Device::Cpu)?, models::physics(None, Device::Cpu)?);
            if !is_twin {
                return report(&bench::frame(&frame, &pose, &physics)?, &args.output);
            }
            let shape = models::shape(None, Device::Cpu)?;
            let times = shape::bench(&frame, (&pose, &physics, &shape), tempfile::tempdir()?.path())?;
            report(&times, &args.output)
        }
        BenchName::Train => {
            crate::train::use_threads(None)?;
            let rate = |config| bench::train(&akb_files::read_yaml(&akb_files::shipped_model(config))?);
            let (ours, papers) = (rate("pose.yaml")?, rate("pose.paper.yaml")?);
            report(&serde_json::json!({ "samples_per_s": ours, "paper_samples_per_s": papers }), &args.output)
        }
        BenchName::Rl => {
            crate::train::use_threads(None)?;
            report(&policy::bench_learners(), &args.output)
        }
        BenchName::Sim => report(&policy::bench_simulator(), &args.output),
    }
}
