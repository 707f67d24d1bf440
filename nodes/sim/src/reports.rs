//! What the simulator publishes: the arm, the camera, and for onlookers the truth and a picture.

use akb_geometry::{Random, seeded};
use akb_node::tf::{BASE_FRAME, CAMERA_FRAME, Link};
use akb_node::{ArmPublisher, CameraPublisher, Node, convert, topics};
use akb_sim::{Scenario, Scene, camera_pose};
use anyhow::Result;
use r2r::Publisher;
use r2r::akbnet_msgs::msg::SimTruth;
use r2r::sensor_msgs::msg::Image;

/// The camera runs at 5 Hz, and so does the overview, half a period later.
const TICKS_PER_FRAME: u64 = 10;

pub struct Reports {
    node: Node,
    scenario: Scenario,
    arm: ArmPublisher,
    camera: CameraPublisher,
    truth: Publisher<SimTruth>,
    overview: Publisher<Image>,
    sensor_noise: Random,
    ticks: u64,
}

impl Reports {
    pub fn new(node: &Node, scenario: Scenario, seed: u64) -> Result<Self> {
        let stand = Link { parent: BASE_FRAME, child: CAMERA_FRAME, pose: camera_pose().isometry };
        Ok(Self {
            node: node.clone(),
            scenario,
            arm: ArmPublisher::new(node, [stand])?,
            camera: CameraPublisher::new(node)?,
            truth: node.publisher(&topics::SIM_TRUTH)?,
            overview: node.publisher(&topics::SIM_OVERVIEW)?,
            sensor_noise: seeded(seed, 0),
            ticks: 0,
        })
    }

    pub fn publish(&mut self, scene: &Scene, fault: &str) -> Result<()> {
        let (stamp, truth) = (self.node.now(), scene.truth());
        self.arm.publish(&stamp, scene.arm_state(), scene.is_following(), fault)?;
        self.truth.publish(&SimTruth {
            header: convert::header(stamp.clone(), BASE_FRAME),
            start_opening: self.scenario.opening,
            change: truth.change,
            change_in_grasp: truth.change_in_grasp,
            base_shift: truth.base_shift_m,
            success: truth.is_success(self.scenario.task),
        })?;
        self.ticks += 1;
        if self.ticks.is_multiple_of(TICKS_PER_FRAME) {
            self.camera
                .publish(&convert::header(stamp, CAMERA_FRAME), &scene.capture(true, &mut self.sensor_noise)?)?;
        } else if self.ticks.is_multiple_of(TICKS_PER_FRAME / 2)
            && self.overview.get_inter_process_subscription_count()? > 0
        {
            self.overview.publish(&convert::color_image(&convert::header(stamp, BASE_FRAME), scene.overview()))?;
        }
        Ok(())
    }
}
