//! Where the camera is: by the calibration file on a real robot, and by TF in the simulator.

use std::path::PathBuf;
use std::time::Duration;

use akb_arm::HAND_LINK;
use akb_calibration::{Calibration, Mount};
use akb_geometry::{Base, Camera, Transform};
use akb_node::Node;
use akb_node::tf::{BASE_FRAME, Broadcaster, Link, Listener, TfError};
use r2r::std_msgs::msg::Header;

use crate::ending::Ending;

const REREAD_PERIOD: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub struct Placement {
    transforms: Listener,
    file: Option<PathBuf>,
}

impl Placement {
    pub fn new(node: &Node, file: Option<PathBuf>) -> anyhow::Result<Self> {
        let placement = Self { transforms: Listener::new(node)?, file };
        if placement.file.is_some() {
            tokio::spawn(placement.clone().keep_tf_informed(node.clone(), Broadcaster::new(node)?));
        }
        Ok(placement)
    }

    /// Read anew each time, so that calibrating needs no restart.
    pub fn calibration(&self) -> Result<Option<Calibration>, Ending> {
        Ok(self.file.as_deref().map(Calibration::read).transpose()?)
    }

    /// Of the frame in `header`, at its stamp.
    pub async fn pose(
        &self,
        calibration: Option<&Calibration>,
        header: &Header,
    ) -> Result<Transform<Camera, Base>, TfError> {
        let look_up = async |from, to| self.transforms.lookup::<Camera, Base>(from, to, &header.stamp).await;
        let Some(calibration) = calibration else { return look_up(&header.frame_id, BASE_FRAME).await };
        let carrier = look_up(carrier(calibration), BASE_FRAME).await?.isometry;
        Ok(Transform::new(
            carrier * calibration.pose * look_up(&header.frame_id, &calibration.camera_frame).await?.isometry,
        ))
    }

    /// For RViz. A frame has one parent, so the camera is hung up by the top of its driver's own tree.
    async fn keep_tf_informed(self, node: Node, output: Broadcaster) {
        let mut published = None;
        loop {
            tokio::time::sleep(REREAD_PERIOD).await;
            let calibration = match self.calibration() {
                Ok(Some(calibration)) => calibration,
                outcome => {
                    outcome.err().inspect(|refusal| node.warn(refusal));
                    continue;
                }
            };
            self.file
                .iter()
                .flat_map(|file| akb_files::identify(file))
                .for_each(|file| node.describe("calibration", file));
            let top = self.transforms.top_outside_robot(&calibration.camera_frame);
            let Ok(inner) =
                self.transforms.lookup::<Camera, Camera>(&top, &calibration.camera_frame, &node.now()).await
            else {
                continue;
            };
            let (parent, pose) = (carrier(&calibration), calibration.pose * inner.isometry);
            if published.replace((parent, top.clone(), pose)) != Some((parent, top.clone(), pose)) {
                _ = output.publish_static([Link { parent, child: &top, pose }]);
            }
        }
    }
}

fn carrier(calibration: &Calibration) -> &'static str {
    match calibration.mount {
        Mount::Stand => BASE_FRAME,
        Mount::Hand => HAND_LINK,
    }
}
