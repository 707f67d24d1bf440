//! A scene whose arm is commanded as a real one is: through the safety filter and the compliant controller.

use akb_arm::{ArmCommand, ArmState, ArmStatus, Ignored, Order, Request, SafetyFilter, SafetyLimits};

use crate::{Embodiment, Scenario, Scene};

pub struct Station {
    pub scene: Scene,
    filter: SafetyFilter,
}

impl Station {
    /// With the default limits, and a clock that starts at zero.
    pub fn new(scenario: &Scenario, embodiment: Embodiment, gripper_width_m: f64) -> Self {
        let mut station = Self::around(Scene::new(scenario, embodiment, gripper_width_m), SafetyLimits::default(), 0.0);
        if let Embodiment::FloatingHand(_) = embodiment {
            station.filter = station.filter.without_joints();
        }
        station
    }

    pub fn around(mut scene: Scene, limits: SafetyLimits, time_s: f64) -> Self {
        scene.set_clock(time_s);
        Self { filter: SafetyFilter::new(limits, scene.arm_state()), scene }
    }

    pub fn request(&mut self, request: &Request) -> Result<(), Ignored> {
        self.filter.accept(request, self.scene.arm_state())
    }

    /// For a sole commander. Once the arm has stopped, it stays so.
    pub fn command(&mut self, command: &ArmCommand) {
        _ = self.request(&Request::Move { session: 1, answers_s: self.state().time_s, order: Order::Follow(*command) });
    }

    /// Advances by [`Scene::step_s`].
    pub fn step(&mut self) {
        let target = self.filter.target(self.scene.arm_state());
        self.scene.follow(&target);
    }

    pub fn state(&self) -> &ArmState {
        self.scene.arm_state()
    }

    pub fn status(&self) -> ArmStatus {
        self.filter.status()
    }
}
