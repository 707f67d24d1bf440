//! Plays a frame folder, an MCAP or a rosbag2 folder.

use std::path::Path;
use std::time::Duration;

use akb_node::tf::CAMERA_FRAME;
use akb_node::{Node, convert};
use akb_vision::Frame;
use akb_vision::bag::Bag;
use anyhow::{Result, bail};
use tokio::time::{Instant, sleep, sleep_until};

use crate::{Output, Settings};

/// A pause in a recording is cut to this.
const LONGEST_GAP: Duration = Duration::from_secs(5);

/// A folder has no time of its own, so each repeat is stamped with the present.
pub async fn play_frame_folder(node: &Node, folder: &Path, settings: &Settings, output: &mut Output) -> Result<()> {
    let frame = Frame::read_folder(folder)?;
    loop {
        node.report(output.publish(&convert::header(node.now(), CAMERA_FRAME), &frame));
        if !settings.r#loop {
            return Ok(());
        }
        sleep(still_period(settings)).await;
    }
}

/// Keeps the recorded stamps and pace. A bad frame is reported and passed over.
pub async fn play_bag(node: &Node, path: &Path, settings: &Settings, output: &mut Output) -> Result<()> {
    let topic = Some(settings.recorded_topic.as_str()).filter(|topic| !topic.is_empty());
    loop {
        let (mut previous, mut last_error) = (None::<(i64, Instant)>, None);
        for recorded in Bag::open(path, topic)? {
            // Even a bag with nothing but bad frames must give way to Ctrl-C.
            tokio::task::yield_now().await;
            let recorded = match recorded {
                Ok(recorded) => recorded,
                Err(error) => {
                    last_error = Some(error.to_string());
                    node.report(Err(error.into()));
                    continue;
                }
            };
            let due = previous.map_or_else(Instant::now, |(stamp, played)| {
                let gap = Duration::from_nanos(u64::try_from(recorded.stamp - stamp).unwrap_or(0));
                (played + gap.min(LONGEST_GAP)).max(Instant::now())
            });
            sleep_until(due).await;
            previous = Some((recorded.stamp, due));
            let header = convert::header(convert::stamp(recorded.stamp), &recorded.frame_id);
            node.report(output.publish(&header, &recorded.frame));
        }
        if previous.is_none() {
            bail!("no frame could be played: {}", last_error.unwrap_or_default());
        }
        if !settings.r#loop {
            return Ok(());
        }
        sleep(still_period(settings)).await;
    }
}

fn still_period(settings: &Settings) -> Duration {
    Duration::from_secs_f64(1.0 / settings.still_rate)
}
