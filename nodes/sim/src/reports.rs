//! What the simulator publishes besides its camera: the arm, and for onlookers the truth and a picture.

use akb_node::tf::{BASE_FRAME, CAMERA_FRAME, Link};
use akb_node::{ArmPublisher, Node, convert, topics};
use akb_sim::{Scenario, Station, camera_pose, overview};
use anyhow::Result;
use r2r::Publisher;
use r2r::akbnet_msgs::msg::SimTruth;
use r2r::sensor_msgs::msg::Image;

/// 5 Hz.
const TICKS_PER_OVERVIEW: u64 = 10;

pub struct Reports {
    node: Node,
    arm: ArmPublisher,
    truth: Publisher<SimTruth>,
    overview: Publisher<Image>,
    ticks: u64,
}

impl Reports {
    pub fn new(node: &Node) -> Result<Self> {
        let stand = Link { parent: BASE_FRAME, child: CAMERA_FRAME, pose: camera_pose().isometry };
        Ok(Self {
            node: node.clone(),
            arm: ArmPublisher::new(node, [stand])?,
            truth: node.publisher(&topics::SIM_TRUTH)?,
            overview: node.publisher(&topics::SIM_OVERVIEW)?,
            ticks: 0,
        })
    }

    pub fn publish(&mut self, station: &Station, scenario: &Scenario) -> Result<()> {
        let (header, truth) = (convert::header(self.node.now(), BASE_FRAME), station.scene.truth());
        self.arm.publish(&header.stamp, station.state(), &station.status())?;
        self.truth.publish(&SimTruth {
            header: header.clone(),
            start_opening: scenario.opening,
            change: truth.change,
            change_in_grasp: truth.change_in_grasp,
            base_shift: truth.base_shift_m,
            success: truth.is_success(scenario.task),
        })?;
        self.ticks += 1;
        if self.ticks.is_multiple_of(TICKS_PER_OVERVIEW) && self.overview.get_inter_process_subscription_count()? > 0 {
            self.overview.publish(&convert::color_image(&header, overview(&station.scene.solids())))?;
        }
        Ok(())
    }
}
