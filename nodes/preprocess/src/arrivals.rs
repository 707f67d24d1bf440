//! Notices a silent camera, and images that the transport loses.

use std::time::Duration;

use akb_node::{Node, topics};
use tokio::time::{Instant, Interval, MissedTickBehavior};

const PERIOD: Duration = Duration::from_secs(3);

/// Intrinsics are small and nearly always arrive, so they tell how many images were sent.
pub struct Arrivals {
    pub timer: Interval,
    is_reliable: bool,
    images: u64,
    infos: u64,
}

impl Arrivals {
    pub fn new(is_reliable: bool) -> Self {
        let mut timer = tokio::time::interval_at(Instant::now() + PERIOD, PERIOD);
        timer.set_missed_tick_behavior(MissedTickBehavior::Delay);
        Self { timer, is_reliable, images: 0, infos: 0 }
    }

    /// Takes the totals so far.
    pub fn check(&mut self, node: &Node, images: u64, infos: u64) {
        let (new_images, new_infos) = (images - self.images, infos - self.infos);
        (self.images, self.infos) = (images, infos);
        // One may be on its way just now.
        node.count("lost", new_infos.saturating_sub(new_images + 1));
        if let Some(warning) = warning(new_images, new_infos, self.is_reliable) {
            node.warn(warning);
        }
    }
}

fn warning(images: u64, infos: u64, is_reliable: bool) -> Option<String> {
    let topic = topics::DEPTH.name;
    if images == 0 && infos == 0 {
        let policy = if is_reliable { ", and reliable as reliable:=true demands" } else { "" };
        Some(format!("no depth image for {PERIOD:?} on {topic} or its remapping: is the camera running{policy}?"))
    } else if 4 * (images + 1) < 3 * infos || images == 0 {
        let remedy = "use reliable:=true, or start the camera's driver through `akb env`";
        Some(format!(
            "no depth image came for {} of {infos} intrinsics, so {topic} may be too large to arrive: {remedy}",
            infos - images
        ))
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_silence_and_heavy_loss_are_worth_a_warning() {
        for (images, infos) in [(90, 90), (85, 90), (90, 1), (90, 0), (1, 2)] {
            assert_eq!(warning(images, infos, false), None);
        }
        assert!(warning(60, 90, false).unwrap().contains("30 of 90"));
        assert!(warning(0, 0, false).unwrap().ends_with("is the camera running?"));
        assert!(warning(0, 0, true).unwrap().contains("reliable:=true demands"));
    }
}
