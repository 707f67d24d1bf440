//! The images and intrinsics in a recording's files, still serialised.

use std::collections::HashMap;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use mcap::McapError;
use mcap::records::Record;
use mcap::sans_io::linear_reader::{LinearReadEvent, LinearReader, LinearReaderOptions};
use serde::Deserialize;

use super::BagProblem;

pub const METADATA: &str = "metadata.yaml";
const MAX_RECORD_BYTES: usize = 256 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Image,
    CameraInfo,
}

pub struct Message {
    pub topic: String,
    pub kind: Kind,
    pub bytes: Vec<u8>,
}

#[derive(Deserialize)]
struct Metadata {
    rosbag2_bagfile_information: Layout,
}

#[derive(Deserialize)]
struct Layout {
    storage_identifier: String,
    relative_file_paths: Vec<PathBuf>,
    /// "file" or "message", in either case, for what rosbag2 compresses on top of MCAP's own chunks.
    #[serde(default)]
    compression_mode: String,
}

pub struct Storage {
    unopened: std::vec::IntoIter<PathBuf>,
    file: Option<McapFile>,
    compression_mode: String,
}

impl Storage {
    pub fn open(path: &Path) -> Result<Self, BagProblem> {
        let (mut paths, mut compression_mode) = (vec![path.into()], String::new());
        if fs_err::metadata(path)?.is_dir() {
            let layout = akb_files::read_yaml::<Metadata>(&path.join(METADATA))?.rosbag2_bagfile_information;
            if layout.storage_identifier != "mcap" {
                return Err(BagProblem::OtherStorage(layout.storage_identifier));
            }
            paths = layout.relative_file_paths.iter().map(|file| path.join(file)).collect();
            compression_mode = layout.compression_mode.to_lowercase();
        }
        Ok(Self { unopened: paths.into_iter(), file: None, compression_mode })
    }

    pub fn next_message(&mut self) -> Result<Option<Message>, BagProblem> {
        loop {
            if let Some(mut message) = self.file.as_mut().map(McapFile::next_message).transpose()?.flatten() {
                if self.compression_mode == "message" {
                    let mut bytes = Vec::new();
                    zstd::Decoder::new(&message.bytes[..])?.take(MAX_RECORD_BYTES as u64).read_to_end(&mut bytes)?;
                    message.bytes = bytes;
                }
                return Ok(Some(message));
            }
            let Some(path) = self.unopened.next() else { return Ok(None) };
            let file = BufReader::new(fs_err::File::open(path)?);
            self.file = Some(match self.compression_mode.as_str() {
                "file" => McapFile::new(zstd::Decoder::with_buffer(file)?),
                _ => McapFile::new(file),
            });
        }
    }
}

struct McapFile {
    source: Box<dyn Read + Send>,
    reader: LinearReader,
    schemas: HashMap<u16, Kind>,
    channels: HashMap<u16, (String, Kind)>,
}

impl McapFile {
    fn new(source: impl Read + Send + 'static) -> Self {
        let options =
            LinearReaderOptions::default().with_record_length_limit(MAX_RECORD_BYTES).with_prevalidate_chunk_crcs(true);
        let reader = LinearReader::new_with_options(options);
        Self { source: Box::new(source), reader, schemas: HashMap::new(), channels: HashMap::new() }
    }

    fn next_message(&mut self) -> Result<Option<Message>, BagProblem> {
        while let Some(event) = self.reader.next_event() {
            let record = match event? {
                LinearReadEvent::Record { opcode, data } => mcap::parse_record(opcode, data)?,
                LinearReadEvent::ReadRequest(wanted) => {
                    let read = self.source.read(self.reader.insert(wanted))?;
                    self.reader.notify_read(read);
                    continue;
                }
            };
            match record {
                Record::Schema { header, .. } => match header.name.as_str() {
                    "sensor_msgs/msg/Image" => _ = self.schemas.insert(header.id, Kind::Image),
                    "sensor_msgs/msg/CameraInfo" => _ = self.schemas.insert(header.id, Kind::CameraInfo),
                    _ => {}
                },
                Record::Channel(channel) => {
                    self.channels
                        .extend(self.schemas.get(&channel.schema_id).map(|&kind| (channel.id, (channel.topic, kind))));
                }
                Record::Message { header, data } => {
                    if let Some((topic, kind)) = self.channels.get(&header.channel_id).cloned() {
                        return Ok(Some(Message { topic, kind, bytes: data.into_owned() }));
                    }
                }
                _ => {}
            }
        }
        Ok(None)
    }
}

impl From<McapError> for BagProblem {
    fn from(error: McapError) -> Self {
        match error {
            McapError::BadMagic => Self::NotMcap,
            McapError::UnexpectedEof => Self::CutShort,
            other => Self::Damaged(other),
        }
    }
}
