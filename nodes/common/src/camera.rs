//! Both ends of the camera's topics, which are those of realsense-ros.

use std::time::Duration;

use akb_vision::{DepthImage, Frame, Intrinsics};
use anyhow::{Context, Result};
use image::RgbImage;
use r2r::Publisher;
use r2r::sensor_msgs::msg::{CameraInfo, Image};
use r2r::std_msgs::msg::Header;

use crate::convert::{self, FromMessage};
use crate::{Inbox, Node, topics};

/// How long a depth image waits for the intrinsics that have its stamp.
const PATIENCE: Duration = Duration::from_millis(100);
const INFOS_KEPT: usize = 30;

pub struct CameraPublisher {
    depth: Publisher<Image>,
    depth_info: Publisher<CameraInfo>,
    color: Publisher<Image>,
    color_info: Publisher<CameraInfo>,
}

impl CameraPublisher {
    pub fn new(node: &Node) -> Result<Self> {
        Ok(Self {
            depth: node.publisher(&topics::DEPTH)?,
            depth_info: node.publisher(&topics::DEPTH_INFO)?,
            color: node.publisher(&topics::COLOR)?,
            color_info: node.publisher(&topics::COLOR_INFO)?,
        })
    }

    pub fn publish(&self, header: &Header, frame: &Frame) -> Result<()> {
        let info = convert::camera_info(header, frame.intrinsics());
        self.depth_info.publish(&info)?;
        self.depth.publish(&convert::depth_image(header, frame.depth()))?;
        if let Some(color) = frame.color() {
            self.color_info.publish(&info)?;
            if self.wants_color() {
                self.color.publish(&convert::color_image(header, color.clone()))?;
            }
        }
        Ok(())
    }

    pub fn wants_depth(&self) -> bool {
        self.depth.get_inter_process_subscription_count().is_ok_and(|count| count > 0)
    }

    pub fn wants_color(&self) -> bool {
        self.color.get_inter_process_subscription_count().is_ok_and(|count| count > 0)
    }

    pub async fn wait_for_depth_subscriber(&self) -> Result<()> {
        Ok(self.depth.wait_for_inter_process_subscribers()?.await?)
    }
}

/// Finds the intrinsics for each depth image, and makes a frame of the two.
pub struct IntrinsicsSubscriber {
    infos: Inbox<CameraInfo>,
    /// Zero while the driver's latest intrinsics serve although their stamps differ: some send them only once.
    patience: Duration,
}

impl IntrinsicsSubscriber {
    pub fn new(node: &Node, reliable: bool) -> Result<Self> {
        Ok(Self { infos: node.recent(&topics::DEPTH_INFO.reliable_if(reliable), INFOS_KEPT)?, patience: PATIENCE })
    }

    pub async fn frame(&mut self, depth: &Image, color: Option<RgbImage>) -> Result<Frame> {
        let pixels = DepthImage::decode(convert::raw_image(depth))?;
        let stamped = self.infos.at(&depth.header.stamp, std::mem::replace(&mut self.patience, PATIENCE)).await;
        let info = (stamped.clone().or_else(|| self.infos.latest()))
            .context("no intrinsics have come on the depth image's camera_info topic")?;
        let frame = Frame::new(pixels, Intrinsics::from_message(&*info)?, color)?;
        if stamped.is_none() {
            self.patience = Duration::ZERO;
        }
        Ok(frame)
    }

    pub fn received(&self) -> u64 {
        self.infos.received()
    }
}
