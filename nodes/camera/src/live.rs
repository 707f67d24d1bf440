//! Publishes a device's frames as they come, and opens it again whenever it is lost.

use std::time::Duration;

use akb_vision::Frame;
use anyhow::Result;

use crate::clock::DeviceClock;

const RETRY_PERIOD: Duration = Duration::from_secs(1);

pub trait Source {
    /// Blocks for the next frame and its time on the device's clock, in milliseconds. The outer error ends the stream.
    fn next(&mut self) -> Result<Result<(f64, Frame)>>;
}

/// The rest of the graph. Times are in nanoseconds.
pub trait Sink {
    fn now(&self) -> i64;
    fn take(&mut self, frame: Result<(i64, Frame)>);
    fn warn(&mut self, problem: String);
}

/// Fails if the device cannot be opened at first, and otherwise never returns.
pub async fn stream<S: Source>(mut open: impl FnMut() -> Result<S>, sink: &mut impl Sink) -> Result<()> {
    let mut opened = Ok(open()?);
    loop {
        let cause = match opened {
            Ok(source) => publish_all(source, sink, false).await.1,
            Err(cause) => cause,
        };
        sink.warn(format!("the camera is lost, and will be tried again: {cause:#}"));
        tokio::time::sleep(RETRY_PERIOD).await;
        opened = open();
    }
}

/// Returns how many frames came, and why no more do. Only a recording `may_repeat` a frame.
pub async fn publish_all(mut source: impl Source, sink: &mut impl Sink, may_repeat: bool) -> (u64, anyhow::Error) {
    let (mut clock, mut count, mut last_ms) = (DeviceClock::default(), 0, None);
    loop {
        // Waiting blocks, so this is where Ctrl-C is seen.
        tokio::task::yield_now().await;
        match source.next() {
            Err(cause) => return (count, cause),
            // A stalled stream's last frame must not be sent again as a new one.
            Ok(Ok((device_ms, _))) if !may_repeat && last_ms.replace(device_ms) == Some(device_ms) => {}
            Ok(frame) => sink.take(frame.map(|(device_ms, frame)| (clock.capture_time(device_ms, sink.now()), frame))),
        }
        count += 1;
    }
}

#[cfg(test)]
mod tests {
    use akb_vision::{DepthImage, Intrinsics};
    use anyhow::{Context, ensure};
    use tokio::time::Instant;

    use super::*;

    /// Each frame's depth is its time on the device's clock.
    struct Scripted(std::vec::IntoIter<f64>);

    impl Source for Scripted {
        fn next(&mut self) -> Result<Result<(f64, Frame)>> {
            let device_ms = self.0.next().context("no frame came")?;
            let depth = DepthImage::new(1, 1, vec![device_ms as f32]);
            Ok(Ok((device_ms, Frame::new(depth, Intrinsics::centered(1, 1, 100.0), None)?)))
        }
    }

    struct Heard {
        start: Instant,
        /// Whole seconds of the stamp, and the depth.
        frames: Vec<(i64, f32)>,
        warnings: Vec<String>,
    }

    impl Sink for Heard {
        fn now(&self) -> i64 {
            self.start.elapsed().as_nanos() as i64
        }

        fn take(&mut self, frame: Result<(i64, Frame)>) {
            self.frames.extend(frame.map(|(stamp, frame)| (stamp / 1_000_000_000, frame.depth().meters()[0])));
        }

        fn warn(&mut self, problem: String) {
            self.warnings.push(problem);
        }
    }

    #[tokio::test(start_paused = true)]
    async fn camera_unplugged() {
        let start = Instant::now();
        let mut heard = Heard { start, frames: Vec::new(), warnings: Vec::new() };
        let open = || {
            let seconds = start.elapsed().as_secs();
            ensure!(seconds == 0 || seconds == 10, "no RealSense is connected");
            Ok(Scripted(if seconds == 0 { vec![5.0, 6.0, 6.0] } else { vec![1.0] }.into_iter()))
        };
        assert!(tokio::time::timeout(Duration::from_millis(10_500), stream(open, &mut heard)).await.is_err());
        assert_eq!(heard.frames, [(0, 5.0), (0, 6.0), (10, 1.0)]);
        assert!(heard.warnings[0].contains("the camera is lost") && heard.warnings[1].contains("no RealSense"));
    }
}
