//! The twin node: reconstructs objects when it is asked to. Until then it receives nothing, and it computes only with
//! the time that the other nodes leave, so it cannot slow them.

mod markers;
mod snapshot;

use std::path::Path;
use std::process::ExitCode;

use akb_geometry::Camera;
use akb_node::convert::FromMessage;
use akb_node::{ModelSettings, Node, topics};
use akb_objects::{Estimate, PhysicsEstimate};
use akb_perception::ShapeEstimator;
use akb_twin::{Photo, Twin};
use akb_vision::ObjectCloud;
use anyhow::{Context, Error, Result, ensure};
use futures::StreamExt;
use r2r::QosProfile;
use r2r::akbnet_msgs::srv::MakeTwin;

use crate::snapshot::Snapshot;

const LOWEST_PRIORITY: i32 = 19;

fn main() -> ExitCode {
    akb_node::run("twin", serve)
}

async fn serve(node: Node) -> Result<()> {
    let settings: ModelSettings = node.parameters()?;
    akb_learn::prepare_runtime(settings.threads.get().into());
    let device = akb_learn::choose_device(settings.device.is_cuda())?;
    let estimator = ShapeEstimator::load(&settings.weights(&node, "shape.safetensors")?, device)?;
    let markers = node.publisher(&topics::TWIN)?;
    let mut requests = node.ros().create_service::<MakeTwin::Service>(topics::MAKE_TWIN, QosProfile::default())?;
    // On Linux this is the priority of the one thread that computes.
    if let Err(cause) = rustix::process::setpriority_process(None, LOWEST_PRIORITY) {
        node.warn(format_args!("cannot lower its own priority: {cause}"));
    }
    while let Some(request) = requests.next().await {
        let make = async |MakeTwin::Request { folder, id, masses }: &MakeTwin::Request| {
            ensure!(
                folder.is_empty() || Path::new(folder).is_absolute(),
                "the folder {folder} is not an absolute path"
            );
            let snapshot = Snapshot::take(&node).await?;
            let (twins, header) = (twins(&snapshot, &estimator, *id, masses)?, &snapshot.articulation.header);
            markers.publish(&markers::meshes(header, &twins))?;
            let write = |twin: &Twin| Ok(twin.write(Path::new(folder), &header.frame_id)?.display().to_string());
            twins.iter().filter(|_| !folder.is_empty()).map(write).collect::<Result<Vec<_>>>()
        };
        let outcome = make(&request.message).await;
        let response = match &outcome {
            Ok(urdfs) => MakeTwin::Response { success: true, message: String::new(), urdfs: urdfs.clone() },
            Err(cause) => MakeTwin::Response { message: format!("{cause:#}"), ..Default::default() },
        };
        node.report(request.respond(response).map_err(Error::from).and(outcome.map(drop)));
    }
    Ok(())
}

fn twins(snapshot: &Snapshot, estimator: &ShapeEstimator, id: u32, masses: &[String]) -> Result<Vec<Twin>> {
    let (objects, clouds) =
        (&snapshot.articulation.objects, Vec::<ObjectCloud>::from_message(&snapshot.clouds.objects)?);
    let in_view: Vec<_> = objects.iter().map(|object| (object.id, object.confident)).collect();
    let twin = |index: usize| {
        let estimate = Estimate::<Camera>::from_message(&objects[index])?;
        akb_twin::check(&estimate).map_err(Error::msg)?;
        let physics = snapshot.physics.objects.get(index).filter(|physics| physics.parts.len() == estimate.parts.len());
        let mut physics = Vec::from_message(&physics.context("the physics do not match the articulation")?.parts)?;
        PhysicsEstimate::weigh(&mut physics, &estimate, masses).map_err(Error::msg)?;
        let photo = snapshot.photo.as_ref().map(|(image, lens)| Photo { image, lens });
        Ok(Twin::new(objects[index].id, &estimator.reconstruct(&estimate, &clouds), &physics, photo))
    };
    let chosen =
        akb_twin::choose(&in_view, (id > 0).then_some(id), !masses.is_empty(), "by its id").map_err(Error::msg)?;
    chosen.into_iter().map(twin).collect()
}
