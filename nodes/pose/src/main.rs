//! The pose node: object clouds become parts and joints, and markers and coloured points for RViz.

mod markers;

use std::process::ExitCode;

use akb_node::convert::{self, FromMessage};
use akb_node::{ModelSettings, Node, topics};
use akb_perception::{PoseEstimator, Tracked, Tracker};
use akb_vision::ObjectCloud;
use anyhow::Result;
use r2r::akbnet_msgs::msg::{Articulation, ObjectClouds};

const NO_PART: [u8; 3] = [150; 3];

fn main() -> ExitCode {
    akb_node::run("pose", serve)
}

async fn serve(node: Node) -> Result<()> {
    let settings: ModelSettings = node.parameters()?;
    akb_learn::prepare_runtime(settings.threads.get().into());
    let device = akb_learn::choose_device(settings.device.is_cuda())?;
    let estimator = PoseEstimator::load(&settings.weights(&node, "pose.safetensors")?, device)?;
    let articulation = node.publisher(&topics::ARTICULATION)?;
    let markers = node.publisher(&topics::MARKERS)?;
    let points = node.publisher(&topics::POINTS)?;

    let mut tracker = Tracker::default();
    let mut process = |ObjectClouds { header, objects }: &ObjectClouds| {
        let time_s = convert::nanoseconds(&header.stamp) as f64 * 1e-9;
        let tracked = tracker.update(time_s, Vec::<ObjectCloud>::from_message(objects)?, &estimator);
        let objects = tracked
            .iter()
            .map(|Tracked { id, object }| convert::articulated_object(*id, &object.estimate, &object.features));
        articulation.publish(&Articulation { header: header.clone(), objects: objects.collect() })?;
        markers.publish(&markers::markers(header, tracked.iter().map(|one| (one.id, &one.object.estimate))))?;
        if points.get_inter_process_subscription_count()? > 0 {
            let labelled =
                tracked.iter().flat_map(|Tracked { object, .. }| object.cloud.points.iter().zip(object.labels()));
            let color = |part: Option<u8>| part.map_or(NO_PART, |part| akb_report::part_color(part.into()));
            points.publish(&convert::colored_cloud(header, labelled.map(|(point, part)| (point, color(part)))))?;
        }
        Ok(())
    };
    let mut clouds = node.newest(&topics::CLOUDS)?;
    loop {
        node.report(process(&*clouds.next().await));
    }
}
