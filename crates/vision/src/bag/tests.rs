use std::collections::BTreeMap;
use std::io::Cursor;

use byteorder::LittleEndian;
use serde::Serialize;

use super::messages::{CameraInfo, Header, Image};
use super::*;

/// A topic, a type and a serialised message.
type Entry = (String, &'static str, Vec<u8>);

const ALIGNED: &str = "/camera/aligned_depth_to_color";

fn entry(topic: String, type_name: &'static str, message: &impl Serialize) -> Entry {
    (topic, type_name, [vec![0, 1, 0, 0], cdr_encoding::to_vec::<_, LittleEndian>(message).unwrap()].concat())
}

fn header(seconds: i32, frame_id: &str) -> Header {
    Header { seconds, nanoseconds: 0, frame_id: frame_id.into() }
}

fn image(namespace: &str, header: Header, encoding: &str, pixel: &[u8]) -> Entry {
    let (encoding, step, data) = (encoding.into(), 3 * pixel.len() as u32, pixel.repeat(6));
    let image = Image { header, height: 2, width: 3, encoding, is_bigendian: 0, step, data };
    entry(format!("{namespace}/image_raw"), "sensor_msgs/msg/Image", &image)
}

fn depth(namespace: &str, seconds: i32, millimeters: u16) -> Entry {
    image(namespace, header(seconds, "optical"), "16UC1", &millimeters.to_le_bytes())
}

/// Its red is its second.
fn color(seconds: i32, frame_id: &str) -> Entry {
    image("/camera/color", header(seconds, frame_id), "rgb8", &[seconds as u8, 0, 0])
}

fn info(namespace: &str, seconds: i32, width: u32) -> Entry {
    let (header, matrix) = (header(seconds, "optical"), [50.0, 0.0, 1.0, 0.0, 60.0, 0.5, 0.0, 0.0, 1.0]);
    let info = CameraInfo { header, height: 2, width, distortion_model: "none".into(), distortion: vec![], matrix };
    entry(format!("{namespace}/camera_info"), "sensor_msgs/msg/CameraInfo", &info)
}

fn mcap(entries: &[Entry]) -> Vec<u8> {
    let mut writer = mcap::WriteOptions::new().chunk_size(Some(64)).create(Cursor::new(Vec::new())).unwrap();
    for (topic, type_name, bytes) in entries {
        let schema = writer.add_schema(type_name, "ros2msg", b"").unwrap();
        let channel_id = writer.add_channel(schema, topic, "cdr", &BTreeMap::new()).unwrap();
        let header = mcap::records::MessageHeader { channel_id, sequence: 0, log_time: 0, publish_time: 0 };
        writer.write_to_known_channel(&header, bytes).unwrap();
    }
    writer.finish().unwrap();
    writer.into_inner().into_inner()
}

/// Each frame as "SECOND MILLIMETRES RED", or its error.
fn read(bytes: &[u8], topic: Option<&str>) -> Vec<String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs_err::write(file.path(), bytes).unwrap();
    let describe = |RecordedFrame { stamp, frame, .. }| {
        let red = frame.color().map_or("-".into(), |color| color[(0, 0)][0].to_string());
        format!("{} {} {red}", stamp / 1_000_000_000, frame.depth().millimeters()[0])
    };
    Bag::open(file.path(), topic)
        .unwrap()
        .map(|item| item.map_or_else(|error| error.cause.to_string(), describe))
        .collect()
}

#[test]
fn pairing_goes_by_stamp_when_colour_is_late_or_lost() {
    let mut entries = vec![depth(ALIGNED, 1, 100), info(ALIGNED, 0, 3)];
    for second in 2..=9 {
        entries.push(depth(ALIGNED, second, 100 * second as u16));
        entries.extend((second % 3 != 0).then(|| color(second - 1, "optical")));
    }
    let expected = ["1 100 1", "2 200 -", "3 300 3", "4 400 4", "5 500 -", "6 600 6", "7 700 7", "8 800 -", "9 900 -"];
    assert_eq!(read(&mcap(&entries), None), expected);
}

#[test]
fn unregistered_colour() {
    let bag = mcap(&[info(ALIGNED, 1, 3), depth(ALIGNED, 1, 100), color(1, "another_optical")]);
    assert_eq!(read(&bag, None), ["1 100 -"]);
}

#[test]
fn aligned_depth_is_preferred_unless_another_topic_is_chosen() {
    let raw = "/camera/depth";
    let bag = mcap(&[info(raw, 1, 3), depth(raw, 1, 100), info(ALIGNED, 1, 3), depth(ALIGNED, 1, 200)]);
    assert_eq!(read(&bag, None), ["1 200 -"]);
    assert_eq!(read(&bag, Some("/camera/depth/image_raw")), ["1 100 -"]);
    assert!(read(&bag, Some("/typo"))[0].contains("no images on /typo; its image topics are: [/camera/aligned"));
}

#[test]
fn a_bad_frame_costs_only_itself() {
    let mut cut = depth(ALIGNED, 2, 200);
    cut.2.truncate(30);
    let bag = mcap(&[cut, info(ALIGNED, 1, 1280), depth(ALIGNED, 1, 100), info(ALIGNED, 3, 3), depth(ALIGNED, 3, 300)]);
    let [damaged, mismatched, good] = &read(&bag, None)[..] else { panic!("not three items") };
    assert!(damaged.contains("image_raw is damaged"), "{damaged}");
    assert!(mismatched.contains("3x2") && mismatched.contains("1280x2"), "{mismatched}");
    assert_eq!(good, "3 300 -");
}

#[test]
fn a_recording_without_depth_or_intrinsics_says_so() {
    assert!(read(&mcap(&[color(1, "optical")]), None)[0].ends_with("[/camera/color/image_raw]"));
    assert!(read(&mcap(&[depth(ALIGNED, 1, 100)]), None)[0].contains("no /camera/aligned_depth_to_color/camera_info"));
}

#[test]
fn a_file_cut_anywhere_gives_its_first_frames_and_then_an_error() {
    let bag = mcap(&[info(ALIGNED, 1, 3), depth(ALIGNED, 1, 100), depth(ALIGNED, 2, 200)]);
    let mut most = 0;
    for length in 0..bag.len() {
        let mut items = read(&bag[..length], None);
        assert_eq!(items.pop().unwrap(), "it is empty or cut short", "at {length}");
        assert!(items.len() >= most && items.iter().zip(["1 100 -", "2 200 -"]).all(|(item, frame)| item == frame));
        most = items.len();
    }
    assert_eq!(most, 2);
}

#[test]
fn no_changed_byte_makes_it_panic_or_give_a_wrong_depth() {
    let bag = mcap(&[info(ALIGNED, 1, 3), depth(ALIGNED, 1, 100)]);
    for index in 0..bag.len() {
        let mut damaged = bag.clone();
        damaged[index] ^= 0xff;
        let items = read(&damaged, None);
        assert!(!items.is_empty());
        assert!(
            items.iter().all(|item| item == "1 100 -" || item.contains(char::is_alphabetic)),
            "at {index}: {items:?}"
        );
    }
}

#[test]
fn an_sqlite_bag_is_told_how_to_convert() {
    let folder = tempfile::tempdir().unwrap();
    let metadata = "rosbag2_bagfile_information: {storage_identifier: sqlite3, relative_file_paths: [a.db3]}";
    fs_err::write(folder.path().join("metadata.yaml"), metadata).unwrap();
    assert!(is_bag(folder.path()));
    assert!(Bag::open(folder.path(), None).err().unwrap().to_string().contains("sqlite3: convert it"));
}

#[test]
#[ignore = "needs ../shared/data"]
fn the_real_boxs_bag_holds_its_frame() {
    let folder = akb_files::shared_data().join("real_box");
    let frames: Vec<_> =
        Bag::open(&folder.join("bag"), None).unwrap().map(|recorded| recorded.unwrap().frame).collect();
    let ([played], saved) = (&frames[..], Frame::read_folder(&folder).unwrap()) else { panic!("not one frame") };
    assert!((played.intrinsics().ray(0.0, 0.0) - saved.intrinsics().ray(0.0, 0.0)).norm() < 1e-12);
    assert!(played.depth() == saved.depth());
    assert!(played.color() == saved.color());
}
