//! Records topics to an MCAP that `ros2 bag play` and the `rosbags` package read.

use std::collections::BTreeMap;
use std::io::BufWriter;
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use futures::StreamExt;
use mcap::records::MessageHeader;
use r2r::qos::DurabilityPolicy;
use tokio::sync::mpsc;

use crate::topics::Topic;
use crate::{Node, convert, schema, topics};

/// Messages that may wait for the disk. Beyond that they are dropped, and counted on `/diagnostics`.
const QUEUE: usize = 256;

/// For the messages that are on their way when a recording is ended.
const TAIL: Duration = Duration::from_millis(300);

/// How rosbag2 spells "reliable and transient local", so that a replayed `/tf_static` reaches late subscribers.
const LATCHED_QOS: &str = "[{history: 1, depth: 1, reliability: 1, durability: 1, liveliness: 1, \
    deadline: {sec: 0, nsec: 0}, lifespan: {sec: 0, nsec: 0}, liveliness_lease_duration: {sec: 0, nsec: 0}, \
    avoid_ros_namespace_conventions: false}]";

/// Writes to `PATH.part`, and renames that when it is finished or dropped.
pub struct Recorder {
    node: Node,
    queue: mpsc::Sender<Entry>,
    channels: u16,
    subscriptions: Vec<tokio::task::JoinHandle<()>>,
    writer: Option<JoinHandle<Result<Totals>>>,
}

/// How many messages were written, by topic. Our own diagnostics are always there, so they are not counted.
type Totals = BTreeMap<&'static str, u64>;

enum Entry {
    Channel { id: u16, topic: &'static str, type_name: &'static str, definition: String, qos: &'static str },
    Message(&'static str, MessageHeader, Vec<u8>),
    End,
}

impl Recorder {
    pub fn create(node: &Node, path: &Path) -> Result<Self> {
        fs_err::create_dir_all(path.with_file_name(""))?;
        let file = fs_err::File::create(format!("{}.part", path.display()))?;
        let (queue, entries) = mpsc::channel(QUEUE);
        let path = path.to_owned();
        let writer = std::thread::spawn(move || write(file, entries, path));
        Ok(Self { node: node.clone(), queue, channels: 0, subscriptions: Vec::new(), writer: Some(writer) })
    }

    /// Keeps the first message of each `period`, for a type that begins with a header. Their stamps decide, so what
    /// is kept of two topics still belongs together. A period of zero keeps all.
    pub fn record<T>(&mut self, topic: &Topic<T>, period: Duration) -> Result<()> {
        self.channels += 1;
        let (id, type_name) = (self.channels, topic.type_name);
        let qos = if topic.qos.durability == DurabilityPolicy::TransientLocal { LATCHED_QOS } else { "" };
        self.send(Entry::Channel { id, topic: topic.name, type_name, definition: schema::definition(type_name)?, qos });

        let mut messages = self.node.ros().subscribe_raw(topic.name, type_name, topic.qos.clone().keep_last(100))?;
        let (name, node, queue) = (topic.name, self.node.clone(), self.queue.clone());
        self.subscriptions.push(tokio::spawn(async move {
            let mut last_slot = None;
            while let Some(bytes) = messages.next().await {
                let slot = stamp_of(&bytes).and_then(|stamp| stamp.as_nanos().checked_div(period.as_nanos()));
                if slot.is_some() && std::mem::replace(&mut last_slot, slot) == slot {
                    continue;
                }
                let time = convert::nanoseconds(&node.now()) as u64;
                let header = MessageHeader { channel_id: id, sequence: 0, log_time: time, publish_time: time };
                if queue.try_send(Entry::Message(name, header, bytes)).is_err() {
                    node.count("not recorded", 1);
                    node.warn("the recording is missing messages: the disk is too slow or full");
                }
            }
        }));
        Ok(())
    }

    pub async fn finish(mut self) -> Result<Totals> {
        tokio::time::sleep(TAIL).await;
        self.close()
    }

    fn close(&mut self) -> Result<Totals> {
        let Some(writer) = self.writer.take() else { return Ok(Totals::new()) };
        self.subscriptions.iter().for_each(tokio::task::JoinHandle::abort);
        self.send(Entry::End);
        writer.join().map_err(|_| anyhow!("the recorder crashed"))?
    }

    /// Waits for room. If the writer has failed, `finish` tells why.
    fn send(&self, entry: Entry) {
        _ = futures::executor::block_on(tokio::task::unconstrained(self.queue.send(entry)));
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        if let Err(error) = self.close() {
            self.node.warn(format_args!("{error:#}"));
        }
    }
}

/// In little-endian CDR, it follows the four bytes that say so.
fn stamp_of(message: &[u8]) -> Option<Duration> {
    let number = |at: usize| Some(u32::from_le_bytes(*message.get(at..)?.first_chunk()?));
    Some(Duration::new(number(4)?.into(), number(8)?))
}

fn write(file: fs_err::File, mut entries: mpsc::Receiver<Entry>, path: PathBuf) -> Result<Totals> {
    let unfinished = file.path().to_owned();
    let write_all = || {
        let options = mcap::WriteOptions::new().profile("ros2").compression_level(1).compression_threads(0);
        let mut writer = options.create(BufWriter::new(file))?;
        let mut totals = Totals::new();
        while let Some(entry) = entries.blocking_recv() {
            match entry {
                Entry::Channel { id, topic, type_name, definition, qos } => {
                    let schema = writer.add_schema(type_name, "ros2msg", definition.as_bytes())?;
                    let metadata = BTreeMap::from([("offered_qos_profiles".into(), qos.into())]);
                    writer.add_channel_with_id(id, schema, topic, "cdr", &metadata)?;
                }
                Entry::Message(topic, header, bytes) => {
                    writer.write_to_known_channel(&header, &bytes)?;
                    *totals.entry(topic).or_default() += 1;
                }
                Entry::End => break,
            }
        }
        writer.finish()?;
        writer.into_inner().into_inner()?.sync_all()?;
        fs_err::rename(&unfinished, &path)?;
        totals.remove(topics::DIAGNOSTICS.name);
        anyhow::Ok(totals)
    };
    write_all().with_context(|| format!("cannot record to {}", path.display()))
}
