//! Between messages and the libraries' types. Whatever comes in is checked here, so that the libraries can trust it.

mod arm;
mod geometry;
mod objects;
mod points;
mod vision;

use anyhow::Result;
use r2r::builtin_interfaces::msg::Time;
use r2r::std_msgs::msg::Header;

pub use self::arm::{arm_command, arm_request, arm_state};
pub use self::objects::{articulated_object, part_features};
pub use self::points::colored_cloud;
pub use self::vision::{camera_info, color_image, depth_image, raw_image};

pub trait ToMessage<M> {
    fn to_message(&self) -> M;
}

pub trait FromMessage<M>: Sized {
    fn from_message(message: &M) -> Result<Self>;
}

impl<M, T: ToMessage<M>> ToMessage<Vec<M>> for [T] {
    fn to_message(&self) -> Vec<M> {
        self.iter().map(T::to_message).collect()
    }
}

impl<M, T: FromMessage<M>> FromMessage<Vec<M>> for Vec<T> {
    fn from_message(messages: &Vec<M>) -> Result<Self> {
        messages.iter().map(T::from_message).collect()
    }
}

/// In nanoseconds.
pub const SECOND: i64 = 1_000_000_000;

pub fn header(stamp: Time, frame: &str) -> Header {
    Header { stamp, frame_id: frame.into() }
}

pub fn nanoseconds(stamp: &Time) -> i64 {
    i64::from(stamp.sec) * SECOND + i64::from(stamp.nanosec)
}

pub fn stamp(nanoseconds: i64) -> Time {
    Time { sec: nanoseconds.div_euclid(SECOND) as i32, nanosec: nanoseconds.rem_euclid(SECOND) as u32 }
}

/// Negative if `later` is in fact earlier.
pub fn seconds_between(earlier: &Time, later: &Time) -> f64 {
    (nanoseconds(later) - nanoseconds(earlier)) as f64 / SECOND as f64
}
