//! Puts each depth image together with its intrinsics and its colour, whatever the order in which they were written.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::messages::{CameraInfo, Image, decode};
use super::storage::{Kind, Message};
use super::{BagProblem, RecordedFrame};
use crate::{DepthImage, Frame, FrameError, decode_color};

/// How many frames one topic may run ahead of another in the file.
const WINDOW: usize = 4;
const ALIGNED: &str = "aligned_depth_to_color";

pub struct Pairing {
    depth_topic: Option<String>,
    /// The user chose the topic, so no better one replaces it.
    is_chosen: bool,
    has_seen_depth: bool,
    image_topics: BTreeSet<String>,
    depths: VecDeque<Image>,
    colors: VecDeque<Image>,
    infos_by_topic: BTreeMap<String, VecDeque<CameraInfo>>,
}

impl Pairing {
    pub fn new(depth_topic: Option<&str>) -> Self {
        Self {
            depth_topic: depth_topic.map(String::from),
            is_chosen: depth_topic.is_some(),
            has_seen_depth: false,
            image_topics: BTreeSet::new(),
            depths: VecDeque::new(),
            colors: VecDeque::new(),
            infos_by_topic: BTreeMap::new(),
        }
    }

    pub fn add(&mut self, message: Message) -> Result<(), BagProblem> {
        let topic = &message.topic;
        if message.kind == Kind::CameraInfo {
            keep_recent(self.infos_by_topic.entry(topic.clone()).or_default(), decode(&message)?);
            return Ok(());
        }
        if self.image_topics.insert(topic.clone()) && self.is_better_depth(topic) {
            self.depth_topic = Some(topic.clone());
            self.depths.clear();
        }
        if self.depth_topic.as_ref() == Some(topic) {
            self.has_seen_depth = true;
            self.depths.push_back(decode(&message)?);
        } else if !topic.contains("depth") && (topic.contains("color") || topic.contains("rgb")) {
            keep_recent(&mut self.colors, decode(&message)?);
        }
        Ok(())
    }

    /// Whether the oldest depth image is complete, or has waited long enough.
    pub fn is_ready(&self) -> bool {
        let is_complete = |depth: &Image| {
            self.color_for(depth).is_some() && self.info_for(depth).is_some_and(|info| info.header == depth.header)
        };
        self.depths.len() > WINDOW || self.depths.front().is_some_and(is_complete)
    }

    pub fn take(&mut self) -> Option<Result<RecordedFrame, BagProblem>> {
        let depth = self.depths.pop_front()?;
        let Some(info) = self.info_for(&depth) else { return Some(Err(BagProblem::NoIntrinsics(self.info_topic()))) };
        let stamp = depth.header.stamp();
        Some(match assemble(&depth, info, self.color_for(&depth)) {
            Ok(frame) => Ok(RecordedFrame { stamp, frame_id: depth.header.frame_id.replace('\0', ""), frame }),
            Err(cause) => Err(BagProblem::BadFrame { stamp, cause }),
        })
    }

    pub fn lack_of_depth(&self) -> Option<BagProblem> {
        (!self.has_seen_depth).then(|| BagProblem::NoDepth {
            wanted: self.depth_topic.clone().unwrap_or("a topic named for depth".into()),
            topics: self.image_topics.iter().cloned().collect(),
        })
    }

    fn is_better_depth(&self, topic: &str) -> bool {
        match &self.depth_topic {
            None => topic.contains("depth"),
            Some(current) => !self.is_chosen && topic.contains(ALIGNED) && !current.contains(ALIGNED),
        }
    }

    /// The header must be the same: colour from another optical frame does not line up with the depth's pixels.
    fn color_for(&self, depth: &Image) -> Option<&Image> {
        (self.colors.iter())
            .rfind(|color| color.header == depth.header && (color.width, color.height) == (depth.width, depth.height))
    }

    /// Some drivers send the intrinsics only once, or with stamps of their own.
    fn info_for(&self, depth: &Image) -> Option<&CameraInfo> {
        let infos = self.infos_by_topic.get(&self.info_topic())?;
        infos.iter().rfind(|info| info.header == depth.header).or(infos.back())
    }

    fn info_topic(&self) -> String {
        let namespace = self.depth_topic.as_ref().and_then(|topic| topic.rsplit_once('/')).unwrap_or_default().0;
        format!("{namespace}/camera_info")
    }
}

fn keep_recent<T>(messages: &mut VecDeque<T>, message: T) {
    if messages.len() > 2 * WINDOW {
        messages.pop_front();
    }
    messages.push_back(message);
}

fn assemble(depth: &Image, info: &CameraInfo, color: Option<&Image>) -> Result<Frame, FrameError> {
    // Depth alone is enough, so colour that cannot be read costs only the colour.
    let color = color.and_then(|color| decode_color(color.raw()).ok());
    Frame::new(DepthImage::decode(depth.raw())?, info.intrinsics(), color)
}
