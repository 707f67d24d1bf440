//! Publishes and looks up transforms on `/tf` and `/tf_static`, as tf2 does. r2r has no tf2.

#[cfg(test)]
mod tests;
mod tree;

use std::time::Duration;

use akb_geometry::Transform;
use anyhow::Result;
use futures::StreamExt;
use nalgebra::Isometry3;
use r2r::builtin_interfaces::msg::Time;
use r2r::geometry_msgs::msg::TransformStamped;
use r2r::tf2_msgs::msg::TFMessage;
use tokio::sync::watch;

pub use self::tree::TfError;
use self::tree::Tree;
use crate::convert::{self, ToMessage};
use crate::{Node, topics};

pub const BASE_FRAME: &str = akb_arm::BASE_LINK;
pub const CAMERA_FRAME: &str = "camera_color_optical_frame";

/// How long a lookup waits for transforms that lag behind the data.
const PATIENCE: Duration = Duration::from_millis(100);

/// The pose of `child` in `parent`.
#[derive(Clone, Copy, Debug)]
pub struct Link<'a> {
    pub parent: &'a str,
    pub child: &'a str,
    pub pose: Isometry3<f64>,
}

pub struct Broadcaster {
    moving: r2r::Publisher<TFMessage>,
    fixed: r2r::Publisher<TFMessage>,
}

impl Broadcaster {
    pub fn new(node: &Node) -> Result<Self> {
        Ok(Self { moving: node.publisher(&topics::TF)?, fixed: node.publisher(&topics::TF_STATIC)? })
    }

    pub fn publish<'a>(&self, stamp: &Time, links: impl IntoIterator<Item = Link<'a>>) -> Result<()> {
        Ok(self.moving.publish(&message(stamp, links))?)
    }

    /// Give all static links in one call: a listener that starts later hears only the last.
    pub fn publish_static<'a>(&self, links: impl IntoIterator<Item = Link<'a>>) -> Result<()> {
        Ok(self.fixed.publish(&message(&Time::default(), links))?)
    }
}

fn message<'a>(stamp: &Time, links: impl IntoIterator<Item = Link<'a>>) -> TFMessage {
    let transforms = links.into_iter().map(|link| TransformStamped {
        header: convert::header(stamp.clone(), link.parent),
        child_frame_id: link.child.into(),
        transform: link.pose.to_message(),
    });
    TFMessage { transforms: transforms.collect() }
}

#[derive(Clone)]
pub struct Listener(watch::Receiver<Tree>);

impl Listener {
    pub fn new(node: &Node) -> Result<Self> {
        let moving = node.subscribe(&topics::TF)?.map(|message| (message, false));
        let fixed = node.subscribe(&topics::TF_STATIC)?.map(|message| (message, true));
        let (sender, tree) = watch::channel(Tree::default());
        let node = node.clone();
        tokio::spawn(async move {
            let mut messages = futures::stream::select(moving, fixed);
            while let Some((message, is_static)) = messages.next().await {
                sender.send_modify(|tree| {
                    let refusals = message.transforms.iter().filter_map(|link| tree.insert(link, is_static).err());
                    refusals.for_each(|error| node.warn(format_args!("{error:#}")));
                });
            }
        });
        Ok(Self(tree))
    }

    /// The highest frame above `frame` that is neither the robot's nor above the robot: a camera is placed by that.
    pub fn top_outside_robot(&self, frame: &str) -> String {
        self.0.borrow().top_outside(frame, [BASE_FRAME, akb_arm::HAND_LINK]).into()
    }

    /// Takes coordinates in the frame `from` to the frame `to`, as they stood at `stamp`.
    pub async fn lookup<From, To>(&self, from: &str, to: &str, stamp: &Time) -> Result<Transform<From, To>, TfError> {
        let look = |tree: &Tree| tree.lookup(from, to, convert::nanoseconds(stamp));
        let is_settled = |tree: &Tree| !matches!(look(tree), Err(TfError::NotYet { .. }));
        _ = tokio::time::timeout(PATIENCE, self.0.clone().wait_for(is_settled)).await;
        look(&self.0.borrow()).map(Transform::new)
    }
}
