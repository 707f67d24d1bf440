//! The demo's animation: the scene from outside, beside what perception made of the camera's view.

use std::time::Duration;

use akb_node::{Inbox, Node, convert, topics};
use akb_report::{Animation, caption};
use akb_vision::decode_color;
use anyhow::Result;
use image::RgbImage;
use image::imageops::{crop_imm, replace};
use r2r::sensor_msgs::msg::Image;

/// The simulator draws five pictures in each of its seconds, so this is twice as fast as life.
const FRAME_TIME: Duration = Duration::from_millis(100);
/// The last picture stays for this many frames.
const FINAL_PAUSE: usize = 12;
const MAX_PICTURES: usize = 600;

pub struct Film {
    overviews: Inbox<Image>,
    overlays: Inbox<Image>,
    /// The overview and its caption.
    shots: Vec<(RgbImage, String)>,
    /// The last overlay from before the arm moved, since that is what the goal acts on.
    acted_on: Option<RgbImage>,
}

impl Film {
    pub fn new(node: &Node) -> Result<Self> {
        let (overviews, overlays) = (node.newest(&topics::SIM_OVERVIEW)?, node.newest(&topics::OVERLAY)?);
        Ok(Self { overviews, overlays, shots: Vec::new(), acted_on: None })
    }

    /// Waits until there is something to film.
    pub async fn ready(&mut self) {
        self.overlays.next().await;
    }

    /// Films until it is dropped.
    pub async fn shoot(&mut self, is_moving: impl Fn() -> bool, text: impl Fn() -> String) -> Result<()> {
        // A goal perceives again after a hinge has moved.
        let mut has_moved = false;
        while self.shots.len() < MAX_PICTURES {
            let overview = decode_color(convert::raw_image(&*self.overviews.next().await))?;
            self.shots.push((overview, text()));
            has_moved |= is_moving();
            if let Some(overlay) = self.overlays.latest().filter(|_| !has_moved) {
                self.acted_on = Some(decode_color(convert::raw_image(&overlay))?);
            }
        }
        std::future::pending().await
    }

    pub fn finish(mut self, last_words: &str) -> Animation {
        let ending = self.shots.last().map(|(overview, _)| vec![(overview.clone(), last_words.into()); FINAL_PAUSE]);
        self.shots.extend(ending.unwrap_or_default());
        let mut animation = Animation::new(FRAME_TIME);
        for (overview, text) in &mut self.shots {
            caption(overview, text);
            let (width, height) = overview.dimensions();
            let mut picture = RgbImage::new(2 * width, height);
            replace(&mut picture, overview, 0, 0);
            if let Some(overlay) = &self.acted_on {
                let mut middle =
                    crop_imm(overlay, overlay.width().saturating_sub(width) / 2, 0, width, height).to_image();
                caption(&mut middle, "the estimate that it acts on");
                replace(&mut picture, &middle, width.into(), 0);
            }
            animation.push(&picture);
        }
        animation
    }
}
