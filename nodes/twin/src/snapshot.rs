//! All that the graph says about one frame.

use std::sync::Arc;
use std::time::Duration;

use akb_node::convert::{self, FromMessage};
use akb_node::{Node, topics};
use akb_vision::Intrinsics;
use anyhow::{Context, Result};
use image::RgbImage;
use r2r::akbnet_msgs::msg::{Articulation, ObjectClouds, Physics};
use r2r::sensor_msgs::msg::{CameraInfo, Image};
use tokio::time::{Instant, timeout_at};

/// The physics may be this many frames behind the camera.
const FRAMES_KEPT: usize = 15;
const FOR_A_FRAME: Duration = Duration::from_secs(10);
/// After a frame without colour, for one with it.
const FOR_COLOR: Duration = Duration::from_millis(1500);
const FOR_A_MESSAGE: Duration = Duration::from_millis(50);

pub struct Snapshot {
    pub clouds: Arc<ObjectClouds>,
    pub articulation: Arc<Articulation>,
    pub physics: Arc<Physics>,
    pub photo: Option<(RgbImage, Intrinsics)>,
}

impl Snapshot {
    /// Of a frame that comes after this call.
    pub async fn take(node: &Node) -> Result<Self> {
        let (colors, infos) = (node.recent(&topics::COLOR, FRAMES_KEPT)?, node.newest(&topics::DEPTH_INFO)?);
        let clouds = node.recent(&topics::CLOUDS, FRAMES_KEPT)?;
        let (articulations, mut all_physics) =
            (node.recent(&topics::ARTICULATION, FRAMES_KEPT)?, node.newest(&topics::PHYSICS)?);
        let (mut deadline, mut newest) = (Instant::now() + FOR_A_FRAME, None::<Self>);
        while newest.as_ref().is_none_or(|snapshot| snapshot.photo.is_none())
            && Instant::now() < deadline
            && let Ok(physics) = timeout_at(deadline, all_physics.next()).await
        {
            let stamp = &physics.header.stamp;
            let Some(clouds) = clouds.at(stamp, FOR_A_MESSAGE).await else { continue };
            let Some(articulation) = articulations.at(stamp, FOR_A_MESSAGE).await else { continue };
            let photo = colors
                .at(stamp, FOR_A_MESSAGE)
                .await
                .zip(infos.latest())
                .and_then(|(color, info)| photo(&color, &info));
            deadline = deadline.min(Instant::now() + FOR_COLOR);
            newest = Some(Self { clouds, articulation, physics, photo });
        }
        newest.with_context(|| format!("no frame was estimated within {FOR_A_FRAME:?}: is the camera sending?"))
    }
}

/// Only if the colour is registered to the depth.
fn photo(color: &Image, depth: &CameraInfo) -> Option<(RgbImage, Intrinsics)> {
    if (color.width, color.height, &color.header.frame_id) != (depth.width, depth.height, &depth.header.frame_id) {
        return None;
    }
    akb_vision::decode_color(convert::raw_image(color)).ok().zip(Intrinsics::from_message(depth).ok())
}
