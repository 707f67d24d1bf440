//! Small, sound files that use as much of each format as we read.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::path::Path;

use akb_trials::{Condition, ForceSample, Log};
use akb_vision::{DepthImage, Frame, Intrinsics};
use byteorder::LittleEndian;

pub const MESHES: [(&str, &str); 6] = [
    ("a.mtl", "newmtl red\nKd 1 0 0\nmap_Kd a.png\n"),
    (
        "a.obj",
        "mtllib a.mtl\nv 0 0 0\nv 0.1 0 0\nv 0.1 0.1 0\nv 0 0.1 0\nv 0 0 0.1\nvt 0 0\nvn 0 0 1\nusemtl red\n\
         f 4 3 2 1\nf 1/1/1 2/1/1 5/1/1\nf 2 3 5\nf 3 4 -1\nf 4 1 5\n",
    ),
    (
        "a.stl",
        "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid a\n",
    ),
    (
        "a.ply",
        "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty double z\nproperty uchar red\n\
         element face 2\nproperty list uchar int vertex_indices\nend_header\n0 0 0 9\n1 0 0 9\n1 1 0 9\n0 1 1 9\n3 0 1 2\n4 0 1 2 3\n",
    ),
    (
        "a.dae",
        r##"<COLLADA><asset><unit meter="0.5"/><up_axis>Y_UP</up_axis></asset>
<library_geometries><geometry id="g"><mesh>
<source id="s"><float_array>0 0 0 1 0 0 1 1 0 0 1 1</float_array></source>
<vertices id="v"><input semantic="POSITION" source="#s"/></vertices>
<polylist><input semantic="VERTEX" source="#v" offset="1"/><vcount>4</vcount><p>0 0 0 1 0 2 0 3</p></polylist>
<triangles><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 3</p></triangles>
</mesh></geometry></library_geometries>
<library_nodes><node id="n"><instance_geometry url="#g"/></node></library_nodes>
<library_visual_scenes><visual_scene id="all">
<node><rotate>0 0 1 90</rotate><matrix>1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1</matrix><instance_node url="#n"/></node>
</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#all"/></scene></COLLADA>"##,
    ),
    (
        "a.pcd",
        "VERSION 0.7\nFIELDS x y z\nSIZE 4 4 4\nTYPE F F F\nCOUNT 1 1 1\nWIDTH 2\nHEIGHT 1\nVIEWPOINT 0 0 0 1 0 0 0\n\
         POINTS 2\nDATA ascii\n1 2 3\n4 5 6\n",
    ),
];

pub const OBJECTS: [(&str, &str); 3] = [
    (
        "a.urdf",
        r#"<robot name="thing"><material name="red"><color rgba="1 0 0 1"/></material>
<link name="world"/>
<link name="base"><visual><geometry><box size="0.2 0.1 0.1"/></geometry><material name="red"/></visual>
<inertial><origin xyz="0 0 0.01"/><mass value="0.5"/><inertia ixx="0.001" iyy="0.002" izz="0.002" ixy="0" ixz="0" iyz="0"/></inertial></link>
<link name="lid"><visual><origin xyz="0.1 0 0" rpy="0 0.1 0"/><geometry><mesh filename="a.obj" scale="1 1 0.5"/></geometry></visual></link>
<link name="knob"><collision><geometry><cylinder radius="0.01" length="0.02"/></geometry></collision></link>
<link name="ball"><visual><geometry><sphere radius="0.01"/></geometry></visual></link>
<joint name="f" type="fixed"><parent link="world"/><child link="base"/></joint>
<joint name="h" type="revolute"><parent link="base"/><child link="lid"/><origin xyz="-0.1 0 0.05"/>
<axis xyz="0 -1 0"/><limit lower="0" upper="1.5"/><dynamics friction="0.1" damping="0.01"/></joint>
<joint name="k" type="continuous"><parent link="lid"/><child link="knob"/><axis xyz="0 0 1"/></joint>
<joint name="b" type="prismatic"><parent link="knob"/><child link="ball"/><axis xyz="0 0 1"/>
<limit lower="0" upper="0.02"/><mimic joint="h" multiplier="0.01" offset="0"/></joint>
</robot>"#,
    ),
    (
        "motion_unity.urdf",
        r#"<robot name="thing">
<link name="base"><visual><origin xyz="0 0 0"/><geometry><mesh filename="./a.obj"/></geometry></visual></link>
<link name="lid"><visual><origin xyz="-0.1 0 0"/><geometry><mesh filename="./a.obj" scale="1 1 -1"/></geometry></visual></link>
<joint name="j" type="revolute"><parent link="base"/><child link="lid"/>
<origin xyz="0.1 0 0"/><axis xyz="0 1 0"/><limit lower="-0.001" upper="1"/></joint>
</robot>"#,
    ),
    ("physics.json", r#"[{"name": "base", "mass": 31, "material": "wood"}, {"name": "lid", "mass": "5"}]"#),
];

pub const CALIBRATION: &str = "version: 1\nmount: stand\ncamera_frame: optical\ntransform:
  translation: {x: 0.9, y: -0.25, z: 0.66}\n  rotation: {x: 0.6, y: 0.8, z: 0, w: 0}
residual: {poses: 15, held_out_mm: 0.4, held_out_px: 0.2}\n";

pub const EASY_HANDEYE: &str = "parameters:\n  calibration_type: eye_in_hand\n  robot_base_frame: panda_link0
  robot_effector_frame: panda_link8\n  tracking_base_frame: optical\ntransform:
  translation: {x: 0.05, y: 0, z: 0.06}\n  rotation: {x: 0, y: 0, z: 0.6, w: 0.8}\n";

pub const BAG_METADATA: &str =
    "rosbag2_bagfile_information:\n  storage_identifier: mcap\n  relative_file_paths: [a.mcap]\n";

/// A block on a table, from above.
pub fn small_frame() -> Frame {
    let is_block = |pixel: u32| (60..100).contains(&(pixel % 160)) && (45..75).contains(&(pixel / 160));
    let depth = (0..160 * 120).map(|pixel| if is_block(pixel) { 0.6 } else { 0.7 }).collect();
    let intrinsics = Intrinsics { width: 160, height: 120, fx: 180.0, fy: 180.0, cx: 80.0, cy: 60.0 };
    Frame::new(DepthImage::new(160, 120, depth), intrinsics, None).unwrap()
}

/// One frame of 3 by 2 pixels, without the compression and checksums that would hide it from the damage.
pub fn recording() -> Vec<u8> {
    let header = (1_i32, 0_u32, "optical");
    let image = (header, 2_u32, 3_u32, "16UC1", 0_u8, 6_u32, vec![2_u8; 12]);
    let info = (header, 2_u32, 3_u32, "none", vec![0.0_f64], [50.0, 0.0, 1.0, 0.0, 50.0, 0.5, 0.0, 0.0, 1.0]);
    let options =
        mcap::WriteOptions::new().compression(None).calculate_chunk_crcs(false).calculate_data_section_crc(false);
    let mut writer = options.create(Cursor::new(Vec::new())).unwrap();
    for (topic, kind, bytes) in [
        ("/depth/camera_info", "sensor_msgs/msg/CameraInfo", cdr_encoding::to_vec::<_, LittleEndian>(&info)),
        ("/depth/image_raw", "sensor_msgs/msg/Image", cdr_encoding::to_vec::<_, LittleEndian>(&image)),
    ] {
        let schema = writer.add_schema(kind, "ros2msg", b"").unwrap();
        let channel_id = writer.add_channel(schema, topic, "cdr", &BTreeMap::new()).unwrap();
        let header = mcap::records::MessageHeader { channel_id, sequence: 0, log_time: 0, publish_time: 0 };
        writer.write_to_known_channel(&header, &[vec![0, 1, 0, 0], bytes.unwrap()].concat()).unwrap();
    }
    writer.finish().unwrap();
    writer.into_inner().into_inner()
}

pub fn log_a_lift(folder: &Path) {
    let mut log = Log::open(folder).unwrap();
    let trial = log.begin(Some(1), Condition { policy: "tqc".into(), object: "box".into() }).unwrap();
    let phases = ["taring", "gripping", "lifting", "holding"].into_iter().flat_map(|phase| [phase; 5]);
    let sample =
        |(phase, step): (&str, u8)| ForceSample { time_s: step.into(), phase: phase.into(), ..ForceSample::default() };
    log.save_forces(&trial, &phases.zip(0..).map(sample).collect::<Vec<_>>()).unwrap();
}
