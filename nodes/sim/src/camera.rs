//! Renders and publishes frames on a thread of its own, so that the arm need not wait for them.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread::JoinHandle;

use akb_geometry::{Random, seeded};
use akb_node::tf::CAMERA_FRAME;
use akb_node::{CameraPublisher, Node, convert};
use akb_vision::{Frame, FrameError};
use anyhow::{Result, ensure};
use r2r::builtin_interfaces::msg::Time;

/// Often enough that the policy node does not take perception for lost.
pub const LEAST_FPS: f64 = 12.5;
/// The simulator's own rate.
const MOST_FPS: f64 = 50.0;

/// Makes the frame, with colour if it is told to.
type Exposure = Box<dyn FnOnce(bool, &mut Random) -> Result<Frame, FrameError> + Send>;

pub struct SimCamera {
    node: Node,
    exposures: Option<SyncSender<(Time, Exposure)>>,
    thread: Option<JoinHandle<()>>,
    period_s: f64,
    next_s: f64,
    is_on: Arc<AtomicBool>,
}

impl SimCamera {
    pub fn new(node: &Node, seed: u64, fps: f64) -> Result<Self> {
        ensure!((LEAST_FPS..=MOST_FPS).contains(&fps), "fps is {fps}, and must be from {LEAST_FPS} to {MOST_FPS}");
        let (output, reporter) = (CameraPublisher::new(node)?, node.clone());
        let (exposures, waiting) = sync_channel::<(Time, Exposure)>(1);
        let is_on = Arc::new(AtomicBool::new(true));
        let may_publish = Arc::clone(&is_on);
        let thread = std::thread::spawn(move || {
            let mut sensor_noise = seeded(seed, 0);
            for (stamp, expose) in waiting.iter().filter(|_| output.wants_depth()) {
                let frame = expose(output.wants_color(), &mut sensor_noise).map_err(Into::into);
                if may_publish.load(Ordering::Relaxed) {
                    reporter
                        .report(frame.and_then(|frame| output.publish(&convert::header(stamp, CAMERA_FRAME), &frame)));
                }
            }
        });
        Ok(Self {
            node: node.clone(),
            exposures: Some(exposures),
            thread: Some(thread),
            period_s: 1.0 / fps,
            next_s: f64::MIN,
            is_on,
        })
    }

    /// Turning it off is as sudden as the death of a camera's node: the frame that is being made is lost too.
    pub fn switch(&self, is_on: bool) {
        self.is_on.store(is_on, Ordering::Relaxed);
    }

    /// If a frame is due and there is room for it, starts one.
    pub fn shoot<E>(&mut self, time_s: f64, prepare: impl FnOnce() -> E)
    where
        E: FnOnce(bool, &mut Random) -> Result<Frame, FrameError> + Send + 'static,
    {
        // A little early, so that rounding cannot make it skip a step.
        if time_s < self.next_s - 5e-4 {
            return;
        }
        let is_on_schedule = time_s < self.next_s + self.period_s;
        self.next_s = self.period_s + if is_on_schedule { self.next_s } else { time_s };
        _ = self.exposures.as_ref().map(|exposures| exposures.try_send((self.node.now(), Box::new(prepare()))));
    }
}

/// Nothing may be published once the node has gone.
impl Drop for SimCamera {
    fn drop(&mut self) {
        self.exposures = None;
        _ = self.thread.take().map(JoinHandle::join);
    }
}
