//! The overlay node: draws the estimates over the camera's image. In a process of its own it cannot delay them, and
//! while nobody looks it receives nothing.

use std::process::ExitCode;
use std::time::Duration;

use akb_geometry::Camera;
use akb_node::convert::{self, FromMessage};
use akb_node::{Inbox, IntrinsicsSubscriber, Node, topics};
use akb_objects::Estimate;
use anyhow::{Context, Result, ensure};
use image::RgbImage;
use r2r::akbnet_msgs::msg::Articulation;
use r2r::sensor_msgs::msg::Image;
use serde::{Deserialize, Serialize};
use tokio::time::{MissedTickBehavior, timeout};

/// An estimate may be this many frames behind the camera.
const IMAGES_KEPT: usize = 15;
const PATIENCE: Duration = Duration::from_millis(50);

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Settings {
    reliable: bool,
    /// In Hz.
    max_rate: f64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { reliable: false, max_rate: 10.0 }
    }
}

fn main() -> ExitCode {
    akb_node::run("overlay", serve)
}

async fn serve(node: Node) -> Result<()> {
    let settings: Settings = node.parameters()?;
    ensure!((0.01..=1000.0).contains(&settings.max_rate), "max_rate must be between 0.01 and 1000 Hz");
    let output = node.publisher(&topics::OVERLAY)?;
    let mut pace = tokio::time::interval(Duration::from_secs_f64(1.0 / settings.max_rate));
    pace.set_missed_tick_behavior(MissedTickBehavior::Delay);
    loop {
        output.wait_for_inter_process_subscribers()?.await?;
        let mut articulations = node.newest(&topics::ARTICULATION)?;
        let mut images = Images::subscribe(&node, settings.reliable)?;
        while output.get_inter_process_subscription_count()? > 0 {
            pace.tick().await;
            let Ok(articulation) = timeout(Duration::from_secs(1), articulations.next()).await else { continue };
            // The first estimates are of frames from before we subscribed.
            if images.depths.received() > 0 {
                node.report(images.draw(&node, &articulation).await.and_then(|image| Ok(output.publish(&image)?)));
            }
        }
    }
}

struct Images {
    intrinsics: IntrinsicsSubscriber,
    depths: Inbox<Image>,
    colors: Inbox<Image>,
}

impl Images {
    fn subscribe(node: &Node, reliable: bool) -> Result<Self> {
        Ok(Self {
            intrinsics: IntrinsicsSubscriber::new(node, reliable)?,
            colors: node.recent(&topics::COLOR.reliable_if(reliable), IMAGES_KEPT)?,
            depths: node.recent(&topics::DEPTH.reliable_if(reliable), IMAGES_KEPT)?,
        })
    }

    async fn draw(&mut self, node: &Node, articulation: &Articulation) -> Result<Image> {
        let header = &articulation.header;
        let estimates = Vec::<Estimate<Camera>>::from_message(&articulation.objects)?;
        let estimates: Vec<_> = articulation.objects.iter().map(|object| object.id).zip(estimates).collect();
        let depth =
            self.depths.at(&header.stamp, PATIENCE).await.context("an estimate's depth image did not reach us")?;
        let color = self.color_for(node, &depth).await;
        Ok(convert::color_image(header, akb_report::overlay(&self.intrinsics.frame(&depth, color).await?, &estimates)))
    }

    /// Without one, the depth is drawn on instead.
    async fn color_for(&self, node: &Node, depth: &Image) -> Option<RgbImage> {
        self.colors.latest()?;
        let Some(color) = self.colors.at(&depth.header.stamp, PATIENCE).await else {
            node.count("colour images lost", 1);
            return None;
        };
        let view = |image: &Image| format!("{}x{} in {}", image.width, image.height, image.header.frame_id);
        if view(&color) != view(depth) {
            node.warn(format_args!("the colour ({}) is not aligned with the depth ({})", view(&color), view(depth)));
            return None;
        }
        akb_vision::decode_color(convert::raw_image(&color)).inspect_err(|error| node.warn(error)).ok()
    }
}
