//! Gathers a few frames of estimates, with their physics and the depth around them.

use std::time::Duration;

use akb_calibration::Calibration;
use akb_geometry::{Base, Camera, Cloud, Transform};
use akb_manipulation::{FRAMES_PER_GOAL, SeenObject, View};
use akb_node::convert::{FromMessage, nanoseconds};
use akb_node::{Inbox, Node, topics};
use akb_objects::Estimate;
use r2r::akbnet_msgs::msg::{Articulation, Physics};
use r2r::sensor_msgs::msg::PointCloud2;
use r2r::std_msgs::msg::Header;
use tokio::time::{Instant, timeout_at};

use crate::ending::Ending;
use crate::placement::Placement;

/// For all the frames together. A graph that has only just been launched needs several seconds.
const PATIENCE: Duration = Duration::from_secs(20);
/// Physics follows its articulation, so that one should be there already.
const PAIRING_PATIENCE: Duration = Duration::from_millis(200);
/// With one period of the arm's state and the way back to it, this starts the braking within 0.2 s.
const LONGEST_GAP_S: f64 = 0.13;
/// A camera on the wrist sees nothing of what the hand holds. The longest motion takes half of this.
const LONGEST_BLIND_S: f64 = 30.0;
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
    /// When a frame last had an object in it.
    sighted_s: Option<f64>,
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
    pub async fn gather(&mut self) -> Result<Vec<View>, Ending> {
        let calibration = self.placement.calibration()?;
        let (start, deadline) = (nanoseconds(&self.node.now()), Instant::now() + PATIENCE);
        // They are large, and are made only while somebody listens.
        let readings = self.node.newest(&topics::READINGS.reliable_if(true));
        let mut readings = readings.map_err(|error| Ending::NoPerception(error.to_string()))?;
        let mut problem = Ending::NoPerception(format!("waited {PATIENCE:?} on {}", topics::PHYSICS.name));
        let mut views = Vec::new();
        while views.len() < FRAMES_PER_GOAL {
            // The arm and the scene are at rest, so the two need not be of the same frame.
            let both = timeout_at(deadline, async { (readings.next().await, self.physics.next().await) }).await;
            let Ok((readings, physics)) = both else { return Err(problem) };
            if nanoseconds(&physics.header.stamp).min(nanoseconds(&readings.header.stamp)) < start {
                problem = Ending::NoPerception("they were all captured before the goal was sent".into());
                continue;
            }
            match self.view(&physics, &readings, calibration.as_ref()).await {
                Ok(view) => views.push(view),
                Err(error) => problem = error,
            }
        }
        Ok(views)
    }

    pub fn refuse_recordings(&self) -> Result<(), Ending> {
        match self.node.ros().get_publishers_info_by_topic(topics::RECORDING.name, false) {
            Ok(players) if players.is_empty() => Ok(()),
            Ok(_) => Err(Ending::NoPerception("a recording is playing, and only a dry run acts on one".into())),
            Err(error) => Err(Ending::NoPerception(error.to_string())),
        }
    }

    pub fn watchdog(&self) -> Watchdog<'_> {
        Watchdog { physics: &self.physics, newest: None, sighted_s: None }
    }

    async fn view(
        &self,
        physics: &Physics,
        readings: &PointCloud2,
        calibration: Option<&Calibration>,
    ) -> Result<View, Ending> {
        let articulation = (self.articulations.at(&physics.header.stamp, PAIRING_PATIENCE).await)
            .filter(|articulation| articulation.objects.len() == physics.objects.len())
            .ok_or_else(|| Ending::NoPerception("the physics has no articulation that matches it".into()))?;
        let (to_base, camera) =
            (self.pose(calibration, &physics.header).await?, self.pose(calibration, &readings.header).await?);
        let objects = articulation.objects.iter().zip(&physics.objects).map(|(object, physics)| {
            let estimate = Estimate::<Camera>::from_message(object)?.transformed(&to_base);
            anyhow::Ok(SeenObject { id: object.id, estimate, physics: Vec::from_message(&physics.parts)? })
        });
        let view = || {
            anyhow::Ok(View {
                objects: objects.collect::<Result<_, _>>()?,
                readings: Cloud::from_message(readings)?,
                camera,
            })
        };
        view().map_err(|error| Ending::NoPerception(format!("{error:#}")))
    }

    async fn pose(
        &self,
        calibration: Option<&Calibration>,
        header: &Header,
    ) -> Result<Transform<Camera, Base>, Ending> {
        self.placement.pose(calibration, header).await.map_err(|error| Ending::NoTransform(error.to_string()))
    }
}

impl Watchdog<'_> {
    pub fn check(&mut self, time_s: f64) -> Result<(), Ending> {
        let captured = self.physics.latest().map_or(0, |physics| nanoseconds(&physics.header.stamp));
        let (_, seen_s) =
            *self.newest.insert(self.newest.filter(|newest| newest.0 >= captured).unwrap_or((captured, time_s)));
        self.sighted_s.take_if(|_| self.physics.latest().is_some_and(|physics| !physics.objects.is_empty()));
        if time_s - *self.sighted_s.get_or_insert(time_s) > LONGEST_BLIND_S {
            return Err(Ending::Blind(LONGEST_BLIND_S));
        }
        if time_s - seen_s > LONGEST_GAP_S { Err(Ending::PerceptionLost(LONGEST_GAP_S)) } else { Ok(()) }
    }
}
