//! Gathers a few frames of estimates, with their physics, in the robot's frame.

use std::time::Duration;

use akb_calibration::Calibration;
use akb_geometry::Camera;
use akb_manipulation::{FRAMES_PER_GOAL, SeenObject};
use akb_node::convert::{FromMessage, nanoseconds};
use akb_node::{Inbox, Node, topics};
use akb_objects::Estimate;
use r2r::akbnet_msgs::msg::{Articulation, Physics};
use tokio::time::{Instant, timeout_at};

use crate::ending::Ending;
use crate::placement::Placement;

/// For all the frames together. A graph that has only just been launched needs several seconds.
const PATIENCE: Duration = Duration::from_secs(20);
/// Physics follows its articulation, so that one should be there already.
const PAIRING_PATIENCE: Duration = Duration::from_millis(200);
/// With one period of the arm's state and the way back to it, this starts the braking within 0.2 s.
const LONGEST_GAP_S: f64 = 0.13;
const KEPT_ARTICULATIONS: usize = 16;

pub struct Perception {
    node: Node,
    articulations: Inbox<Articulation>,
    physics: Inbox<Physics>,
    placement: Placement,
}

/// Notices, on the arm's clock, that estimates have stopped coming.
pub struct Watchdog<'a> {
    physics: &'a Inbox<Physics>,
    /// The newest capture time, and when it was first seen.
    newest: Option<(i64, f64)>,
}

impl Perception {
    pub fn new(node: &Node, placement: Placement) -> anyhow::Result<Self> {
        Ok(Self {
            node: node.clone(),
            articulations: node.recent(&topics::ARTICULATION, KEPT_ARTICULATIONS)?,
            physics: node.newest(&topics::PHYSICS)?,
            placement,
        })
    }

    /// Only frames that are captured after this call count, so neither a stale estimate nor `ros2 bag play` is acted on.
    pub async fn gather(&mut self) -> Result<Vec<Vec<SeenObject>>, Ending> {
        let calibration = self.placement.calibration()?;
        let (start, deadline) = (nanoseconds(&self.node.now()), Instant::now() + PATIENCE);
        let mut problem = Ending::NoPerception(format!("waited {PATIENCE:?} on {}", topics::PHYSICS.name));
        let mut frames = Vec::new();
        while frames.len() < FRAMES_PER_GOAL {
            let Ok(physics) = timeout_at(deadline, self.physics.next()).await else { return Err(problem) };
            if nanoseconds(&physics.header.stamp) < start {
                problem = Ending::NoPerception("they were all captured before the goal was sent".into());
                continue;
            }
            match self.objects(&physics, calibration.as_ref()).await {
                Ok(objects) => frames.push(objects),
                Err(error) => problem = error,
            }
        }
        Ok(frames)
    }

    pub fn refuse_recordings(&self) -> Result<(), Ending> {
        match self.node.ros().get_publishers_info_by_topic(topics::RECORDING.name, false) {
            Ok(players) if players.is_empty() => Ok(()),
            Ok(_) => Err(Ending::NoPerception("a recording is playing, and only a dry run acts on one".into())),
            Err(error) => Err(Ending::NoPerception(error.to_string())),
        }
    }

    pub fn watchdog(&self) -> Watchdog<'_> {
        Watchdog { physics: &self.physics, newest: None }
    }

    async fn objects(&self, physics: &Physics, calibration: Option<&Calibration>) -> Result<Vec<SeenObject>, Ending> {
        let header = &physics.header;
        let articulation = (self.articulations.at(&header.stamp, PAIRING_PATIENCE).await)
            .filter(|articulation| articulation.objects.len() == physics.objects.len())
            .ok_or_else(|| Ending::NoPerception("the physics has no articulation that matches it".into()))?;
        let to_base =
            (self.placement.pose(calibration, header).await).map_err(|error| Ending::NoTransform(error.to_string()))?;
        let objects = articulation.objects.iter().zip(&physics.objects).map(|(object, physics)| {
            let estimate = Estimate::<Camera>::from_message(object)?.transformed(&to_base);
            anyhow::Ok(SeenObject { id: object.id, estimate, physics: Vec::from_message(&physics.parts)? })
        });
        objects.collect::<Result<_, _>>().map_err(|error| Ending::NoPerception(format!("{error:#}")))
    }
}

impl Watchdog<'_> {
    pub fn check(&mut self, time_s: f64) -> Result<(), Ending> {
        let captured = self.physics.latest().map_or(0, |physics| nanoseconds(&physics.header.stamp));
        let (_, seen_s) =
            *self.newest.insert(self.newest.filter(|newest| newest.0 >= captured).unwrap_or((captured, time_s)));
        if time_s - seen_s > LONGEST_GAP_S { Err(Ending::PerceptionLost(LONGEST_GAP_S)) } else { Ok(()) }
    }
}
