//! Each topic's name, type and quality of service, in one place for both of its ends.

use std::marker::PhantomData;

use r2r::QosProfile;
use r2r::qos::DurabilityPolicy;

pub struct Topic<T> {
    pub name: &'static str,
    /// Such as `sensor_msgs/msg/Image`.
    pub type_name: &'static str,
    /// What a subscriber asks for.
    pub qos: QosProfile,
    message: PhantomData<fn(T)>,
}

/// Only the newest message matters. Best effort hears every kind of publisher.
const NEWEST: QosProfile = QosProfile::sensor_data().keep_last(2);
/// Nothing is sent again, but a stop is not pushed aside by the command after it.
const RECENT: QosProfile = NEWEST.keep_last(10);
const EVERY: QosProfile = QosProfile::default().keep_last(100);
/// A subscriber that comes late gets each publisher's last message.
const LATCHED: QosProfile = EVERY.transient_local();

macro_rules! topics {
    ($($constant:ident: $package:ident/$message:ident = $name:literal, $qos:ident;)*) => {$(
        pub const $constant: Topic<r2r::$package::msg::$message> = Topic {
            name: $name,
            type_name: concat!(stringify!($package), "/msg/", stringify!($message)),
            qos: $qos,
            message: PhantomData,
        };
    )*};
}

topics! {
    DEPTH: sensor_msgs/Image = "/camera/camera/aligned_depth_to_color/image_raw", NEWEST;
    DEPTH_INFO: sensor_msgs/CameraInfo = "/camera/camera/aligned_depth_to_color/camera_info", NEWEST;
    COLOR: sensor_msgs/Image = "/camera/camera/color/image_raw", NEWEST;
    COLOR_INFO: sensor_msgs/CameraInfo = "/camera/camera/color/camera_info", NEWEST;
    INPUT_POINTS: sensor_msgs/PointCloud2 = "/akb/input_points", NEWEST;
    RECORDING: std_msgs/String = "/akb/recording", LATCHED;

    READINGS: sensor_msgs/PointCloud2 = "/akb/readings", NEWEST;
    CLOUDS: akbnet_msgs/ObjectClouds = "/akb/clouds", NEWEST;
    ARTICULATION: akbnet_msgs/Articulation = "/akb/articulation", NEWEST;
    PHYSICS: akbnet_msgs/Physics = "/akb/physics", NEWEST;

    ARM_COMMAND: akbnet_msgs/ArmCommand = "/akb/arm/command", RECENT;
    ARM_STATE: akbnet_msgs/ArmState = "/akb/arm/state", NEWEST;
    WRENCH: geometry_msgs/WrenchStamped = "/akb/arm/wrench", NEWEST;
    SIM_TRUTH: akbnet_msgs/SimTruth = "/akb/sim/truth", NEWEST;
    SIM_OVERVIEW: sensor_msgs/Image = "/akb/sim/overview", NEWEST;

    POINTS: sensor_msgs/PointCloud2 = "/akb/points", NEWEST;
    MARKERS: visualization_msgs/MarkerArray = "/akb/markers", NEWEST;
    PLAN: visualization_msgs/MarkerArray = "/akb/plan", LATCHED;
    TWIN: visualization_msgs/MarkerArray = "/akb/twin", LATCHED;
    OVERLAY: sensor_msgs/Image = "/akb/overlay", NEWEST;

    JOINT_STATES: sensor_msgs/JointState = "/joint_states", NEWEST;
    ROBOT_DESCRIPTION: std_msgs/String = "/robot_description", LATCHED;
    TF: tf2_msgs/TFMessage = "/tf", EVERY;
    TF_STATIC: tf2_msgs/TFMessage = "/tf_static", LATCHED;
    DIAGNOSTICS: diagnostic_msgs/DiagnosticArray = "/diagnostics", EVERY;
}

/// The action that opens an object.
pub const MANIPULATE: &str = "/akb/manipulate";
/// The service that reconstructs objects.
pub const MAKE_TWIN: &str = "/akb/make_twin";
/// The service that clears a real robot's error.
pub const RECOVER: &str = "/akb/arm/recover";
/// The service that gives the simulator its next scene.
pub const SIM_RESET: &str = "/akb/sim/reset";

impl<T> Topic<T> {
    /// A reliable subscriber has lost messages sent again, but hears nothing from a best-effort publisher.
    pub fn reliable_if(self, reliable: bool) -> Self {
        if reliable { Self { qos: self.qos.reliable(), ..self } } else { self }
    }

    /// Always reliable, because that is what RViz and `ros2 topic` ask for.
    pub(crate) fn publisher_qos(&self) -> QosProfile {
        let qos = self.qos.clone().reliable();
        if qos.durability == DurabilityPolicy::TransientLocal { qos.keep_last(1) } else { qos }
    }
}
