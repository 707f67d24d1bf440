//! The recent history of each frame's pose in its parent.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, Result, ensure};
use nalgebra::Isometry3;
use r2r::geometry_msgs::msg::TransformStamped;

use crate::convert::{self, FromMessage, SECOND};

const HISTORY: i64 = 10 * SECOND;
/// A stamp this far behind its link's newest means that a bag has started again.
const JUMP_BACK: i64 = SECOND;
/// No delay explains a gap this wide between data and transforms.
const OTHER_CLOCK: i64 = 60 * SECOND;
const MAX_FRAMES: usize = 4096;
const MAX_SAMPLES: usize = 10_000;
const MAX_DEPTH: usize = 256;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum TfError {
    #[error("no transforms lead from {from} to {to}")]
    Unconnected { from: String, to: String },
    #[error("the transforms above {frame} form a loop")]
    Loop { frame: String },
    #[error("the newest transform of {frame} is {lag:.3} s older than the data")]
    NotYet { frame: String, lag: f64 },
    #[error("the data is {lag:.3} s older than the oldest transform of {frame}")]
    Forgotten { frame: String, lag: f64 },
    #[error(
        "the data is stamped {data:.3} s but the transform of {frame} {tf:.3} s: is use_sim_time alike everywhere?"
    )]
    MixedClocks { frame: String, data: f64, tf: f64 },
}

#[derive(Default)]
pub(super) struct Tree {
    links_by_child: HashMap<String, Link>,
}

struct Link {
    parent: String,
    is_static: bool,
    /// By stamp, in nanoseconds. Never empty.
    poses: BTreeMap<i64, Isometry3<f64>>,
}

impl Tree {
    pub fn insert(&mut self, message: &TransformStamped, is_static: bool) -> Result<()> {
        let (parent, child) = (plain(&message.header.frame_id), plain(&message.child_frame_id));
        let ignored = || format!("ignored the transform from '{child}' to '{parent}'");
        ensure!(!parent.is_empty() && !child.is_empty() && parent != child, "{}: it needs two names", ignored());
        let pose = Isometry3::from_message(&message.transform).with_context(ignored)?;
        let stamp = convert::nanoseconds(&message.header.stamp);

        match self.links_by_child.get_mut(child) {
            Some(link) if link.parent == parent && !link.is_static && !is_static => {
                if stamp >= link.newest().0 - JUMP_BACK {
                    link.remember(stamp, pose);
                    return Ok(());
                }
                self.links_by_child.retain(|_, link| link.is_static);
            }
            Some(_) => {}
            None => ensure!(self.links_by_child.len() < MAX_FRAMES, "{}: more than {MAX_FRAMES} frames", ignored()),
        }
        self.links_by_child
            .insert(child.into(), Link { parent: parent.into(), is_static, poses: [(stamp, pose)].into() });
        Ok(())
    }

    pub fn lookup(&self, from: &str, to: &str, stamp: i64) -> Result<Isometry3<f64>, TfError> {
        let (mut above_from, mut above_to) = (self.path_to_root(plain(from))?, self.path_to_root(plain(to))?);
        if above_from.last() != above_to.last() {
            return Err(TfError::Unconnected { from: from.into(), to: to.into() });
        }
        // The links above the common ancestor cancel, so their history need not cover the stamp.
        while !above_from.is_empty() && above_from.last() == above_to.last() {
            above_from.pop();
            above_to.pop();
        }
        let pose_in_ancestor = |frames: &[&str]| {
            (frames.iter()).try_fold(Isometry3::identity(), |below, frame| {
                Ok(self.links_by_child[*frame].at(stamp, frame)? * below)
            })
        };
        Ok(pose_in_ancestor(&above_to)?.inverse() * pose_in_ancestor(&above_from)?)
    }

    /// The highest frame above `frame` that is neither one of `others` nor above one.
    pub fn top_outside<'a>(&'a self, frame: &'a str, others: [&str; 2]) -> &'a str {
        let shared = others.map(|other| self.path_to_root(other).unwrap_or_default()).concat();
        self.path_to_root(frame)
            .unwrap_or_default()
            .into_iter()
            .take_while(|frame| !shared.contains(frame))
            .last()
            .unwrap_or(frame)
    }

    fn path_to_root<'a>(&'a self, frame: &'a str) -> Result<Vec<&'a str>, TfError> {
        let parent = |child: &&str| self.links_by_child.get(*child).map(|link| link.parent.as_str());
        let path: Vec<_> = std::iter::successors(Some(frame), parent).take(MAX_DEPTH + 1).collect();
        if path.len() > MAX_DEPTH { Err(TfError::Loop { frame: frame.into() }) } else { Ok(path) }
    }
}

impl Link {
    fn newest(&self) -> (i64, Isometry3<f64>) {
        self.poses.last_key_value().map(|(&stamp, &pose)| (stamp, pose)).unwrap_or_default()
    }

    fn remember(&mut self, stamp: i64, pose: Isometry3<f64>) {
        self.poses.insert(stamp, pose);
        while self.poses.len() > MAX_SAMPLES || self.poses.range(..stamp - HISTORY).next().is_some() {
            self.poses.pop_first();
        }
    }

    fn at(&self, stamp: i64, frame: &str) -> Result<Isometry3<f64>, TfError> {
        let (newest, newest_pose) = self.newest();
        let seconds = |nanoseconds: i64| nanoseconds as f64 / SECOND as f64;
        match (self.poses.range(..=stamp).next_back(), self.poses.range(stamp..).next()) {
            _ if self.is_static => Ok(newest_pose),
            (Some((&start, before)), Some((&end, after))) => {
                let fraction = (stamp - start) as f64 / (end - start).max(1) as f64;
                Ok(before.try_lerp_slerp(after, fraction, 1e-12).unwrap_or(*before))
            }
            _ if (stamp - newest).abs() > OTHER_CLOCK => {
                Err(TfError::MixedClocks { frame: frame.into(), data: seconds(stamp), tf: seconds(newest) })
            }
            (_, Some((&oldest, _))) => Err(TfError::Forgotten { frame: frame.into(), lag: seconds(oldest - stamp) }),
            (_, None) => Err(TfError::NotYet { frame: frame.into(), lag: seconds(stamp - newest) }),
        }
    }
}

/// tf2 ignores a leading slash, which recordings converted from ROS 1 still have.
fn plain(frame: &str) -> &str {
    frame.trim_start_matches('/')
}
