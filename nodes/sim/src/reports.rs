//! What the simulator publishes besides its camera: the arm, and for onlookers the truth and a picture.

use akb_arm::HAND_LINK;
use akb_node::tf::{BASE_FRAME, Broadcaster, CAMERA_FRAME, Link};
use akb_node::{ArmPublisher, Node, convert, topics};
use akb_sim::{Mount, Scenario, Station, Viewpoint, overview};
use anyhow::Result;
use r2r::Publisher;
use r2r::akbnet_msgs::msg::SimTruth;
use r2r::sensor_msgs::msg::Image;

/// 5 Hz.
const TICKS_PER_OVERVIEW: u64 = 10;

pub struct Reports {
    node: Node,
    arm: ArmPublisher,
    camera: Broadcaster,
    truth: Publisher<SimTruth>,
    overview: Publisher<Image>,
    ticks: u64,
}

impl Reports {
    pub fn new(node: &Node) -> Result<Self> {
        Ok(Self {
            node: node.clone(),
            arm: ArmPublisher::new(node)?,
            camera: Broadcaster::new(node)?,
            truth: node.publisher(&topics::SIM_TRUTH)?,
            overview: node.publisher(&topics::SIM_OVERVIEW)?,
            ticks: 0,
        })
    }

    pub fn place_camera(&self, viewpoint: &Viewpoint) -> Result<()> {
        let (parent, pose) = match viewpoint.mount {
            Mount::Stand => (BASE_FRAME, viewpoint.camera(&viewpoint.start()).isometry),
            Mount::Wrist => (HAND_LINK, Viewpoint::camera_in_hand()),
        };
        self.camera.publish_static([Link { parent, child: CAMERA_FRAME, pose }])
    }

    pub fn publish(&mut self, station: &Station, scenario: &Scenario) -> Result<()> {
        let (header, truth) = (convert::header(self.node.now(), BASE_FRAME), station.scene.truth());
        self.arm.publish(&header.stamp, station.state(), &station.status())?;
        self.truth.publish(&SimTruth {
            header: header.clone(),
            start: scenario.opening,
            opening: truth.opening,
            goal: scenario.goal,
            unit: if scenario.task.joint_kind().turns() { "rad" } else { "m" }.into(),
            base_shift: truth.base_shift_m,
            held: truth.held,
            success: scenario.is_success(&truth),
        })?;
        self.ticks += 1;
        if self.ticks.is_multiple_of(TICKS_PER_OVERVIEW) && self.overview.get_inter_process_subscription_count()? > 0 {
            self.overview
                .publish(&convert::color_image(&header, overview(&station.scene.solids(), scenario.side())))?;
        }
        Ok(())
    }
}
