//! The part of `akb estimate` that weighs objects and saves their twins.

use akb_cli::args::offline::EstimateArgs;
use akb_geometry::{Camera, Transform};
use akb_objects::PhysicsEstimate;
use akb_twin::{Photo, Twin};
use akb_vision::{Frame, ObjectCloud};
use anyhow::{Error, Result, ensure};

use crate::models;
use crate::seen::Seen;

/// `camera` is its pose in the frame of the results, unless that is its own.
pub fn make(
    EstimateArgs { twin: args, models: given, .. }: &EstimateArgs,
    objects: &mut [Seen],
    (frame, clouds): (&Frame, &[ObjectCloud]),
    camera: Option<Transform<Camera, Camera>>,
) -> Result<()> {
    if args.urdf.is_none() && args.mass.is_empty() {
        ensure!(args.object.is_none(), "--object chooses the object for --urdf or --mass, and neither is given");
        return Ok(());
    }
    let in_view: Vec<_> = objects.iter().map(|object| (object.id, object.estimate.confident)).collect();
    let chosen = akb_twin::choose(&in_view, args.object, !args.mass.is_empty(), "with --object").map_err(Error::msg)?;
    let device = models::device(given.device)?;
    let shape = args.urdf.as_ref().map(|_| models::shape(args.shape.as_deref(), device)).transpose()?;
    for index in chosen {
        let Seen { id, estimate, physics, urdf, .. } = &mut objects[index];
        PhysicsEstimate::weigh(physics, estimate, &args.mass).map_err(Error::msg)?;
        let Some((folder, shape)) = args.urdf.as_ref().zip(shape.as_ref()) else { continue };
        let mut twin = Twin::new(*id, &shape.reconstruct(estimate, clouds), physics, Photo::of(frame));
        twin.pose = camera.map_or(twin.pose, |camera| camera * twin.pose);
        *urdf = Some(twin.write(folder, crate::estimate::frame_name(camera))?);
    }
    Ok(())
}
