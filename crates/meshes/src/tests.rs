use akb_geometry::{Moments, Solid};
use nalgebra::Point3;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const CORNERS: &str = "0 0 0\n1 0 0\n0 2 0\n0 0 3\n";
const FACES: [[u32; 3]; 4] = [[0, 2, 1], [0, 1, 3], [1, 2, 3], [2, 0, 3]];

fn read(name: &str, bytes: impl AsRef<[u8]>) -> Result<LoadedMesh, String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    std::fs::write(folder.path().join("paint.mtl"), "newmtl red\nKd 1 0 0\nmap_Kd missing.png\n").unwrap();
    read_mesh(&folder.path().join(name)).map_err(|cause| cause.to_string())
}

fn tetrahedron() -> Mesh {
    let vertices = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 2.0, 0.0], [0.0, 0.0, 3.0]].map(Point3::from).into();
    Mesh { vertices, triangles: FACES.into() }
}

fn collada(nodes: &str) -> String {
    let indices: String = FACES.as_flattened().iter().map(|index| format!("9 {index} ")).collect();
    format!(
        r##"<COLLADA><asset><unit meter="0.5"/></asset>
<library_effects><effect id="e"><diffuse><color>1 0 0 1</color></diffuse></effect></library_effects>
<library_materials><material id="m"><instance_effect url="#e"/></material></library_materials>
<library_geometries><geometry id="g"><mesh><source id="s"><float_array>{CORNERS}</float_array></source>
<vertices id="v"><input semantic="POSITION" source="#s"/></vertices>
<polylist><input semantic="NORMAL" offset="0"/><input semantic="VERTEX" source="#v" offset="1"/>
<vcount>3 3 3 3</vcount><p>{indices}</p></polylist></mesh></geometry></library_geometries>
<library_nodes><node id="n"><instance_geometry url="#g"><instance_material target="#m"/></instance_geometry></node></library_nodes>
<library_visual_scenes><visual_scene id="all">{nodes}</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#all"/></scene></COLLADA>"##
    )
}

/// The same red tetrahedron of volume 1.
fn text_files() -> [(&'static str, String); 4] {
    let faces = |start: &str, first: u32| {
        FACES.map(|face| format!("{start} {} {} {}\n", face[0] + first, face[1] + first, face[2] + first)).concat()
    };
    let vertices: String = CORNERS.lines().map(|corner| format!("v {corner}\n")).collect();
    let facet = |corners: [Point3<f64>; 3]| {
        let corners = corners.map(|at| format!("vertex {} {} {}\n", at.x, at.y, at.z)).concat();
        format!("facet normal 0 0 0\nouter loop\n{corners}endloop\nendfacet\n")
    };
    let properties = "property float x\nproperty float y\nproperty float z\nproperty uchar red\n";
    let header = format!(
        "ply\nformat ascii 1.0\nelement vertex 4\n{properties}element face 4\nproperty list uchar int vertex_indices\nend_header\n"
    );
    [
        ("a.obj", format!("{vertices}mtllib paint.mtl\nusemtl red\n{}", faces("f", 1))),
        ("a.STL", format!("solid a\n{}endsolid a\n", tetrahedron().corners().map(facet).collect::<String>())),
        ("a.ply", format!("{header}{}{}", CORNERS.replace('\n', " 255\n"), faces("3", 0))),
        ("a.dae", collada(r##"<node><scale>2 2 2</scale><instance_node url="#n"/></node>"##)),
    ]
}

#[test]
fn every_format_reads_alike_however_an_editor_saved_it() {
    for (name, clean) in text_files() {
        let windows = format!("\u{feff}{}\r\n", clean.replace('\n', "\r\n\r\n"));
        let wide: Vec<_> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [clean.as_bytes(), clean.replace('\n', "\r").as_bytes(), windows.as_bytes(), &wide] {
            let loaded = read(name, bytes).unwrap();
            assert!(loaded.mesh.is_closed() && (Moments::within(&loaded.mesh).volume - 1.0).abs() < 1e-9, "{name}");
            assert_eq!(loaded.color, (name != "a.STL").then_some([255, 0, 0]), "{name}");
            assert_eq!(loaded.companions.len(), usize::from(name == "a.obj"));
        }
    }
}

#[test]
fn stl_solid_header() {
    let mut bytes = stl_bytes(&Solid::between([0.0; 3], [1.0; 3]).mesh());
    bytes[..16].copy_from_slice(b"solid part\nfacet");
    assert_eq!(read("a.stl", &bytes).unwrap().mesh.triangles.len(), 12);
    assert!(read("a.stl", &bytes[..bytes.len() - 50]).unwrap_err().contains("cut short"));
    bytes[80..84].copy_from_slice(&u32::MAX.to_le_bytes());
    assert!(read("a.stl", &bytes).unwrap_err().contains("4294967295 triangles need"));
}

#[test]
fn a_concave_face_keeps_its_area() {
    let loaded = read("l.obj", "v 2 0 0\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nf 2 3 4 5 6 1\n").unwrap();
    assert!((loaded.mesh.area() - 3.0).abs() < 1e-12);
    assert!(loaded.mesh.corners().all(|corners| Mesh::area_vector(corners).z > 0.0));
}

#[test]
fn collada_nodes_nest_and_each_instance_counts() {
    let turned = r##"<node><translate>10 0 0</translate><node><rotate>0 0 1 90</rotate><instance_node url="#n"/></node></node>"##;
    let mirrored = r##"<node><scale>-1 1 1</scale><instance_node url="#n"/></node>"##;
    let mesh = read("a.dae", collada(&[turned, mirrored].concat())).unwrap().mesh;
    assert!(mesh.vertices.iter().any(|vertex| (vertex - Point3::new(4.0, 0.0, 0.0)).norm() < 1e-9));
    assert!((Moments::within(&mesh).volume - 0.25).abs() < 1e-9);
}

#[test]
fn a_comment_among_collada_indices_hides_no_faces() {
    let [.., (name, text)] = text_files();
    let commented = text.replace("polylist", "triangles").replace("<p>9 0 9 2 9 1 ", "<p>9 0 9 2 9 1 <!-- sides --> ");
    assert!(commented.contains("sides"));
    assert_eq!(read(name, commented).unwrap().mesh.triangles.len(), 4);
}

#[test]
fn bad_files_are_refused_with_their_cause() {
    let [obj, _, ply, dae] = text_files().map(|file| file.1);
    for (name, text, cause) in [
        ("a.fbx", "x".into(), "OBJ, STL, PLY or DAE"),
        ("a.obj", String::new(), "is empty"),
        ("a.obj", "v 0 0 0\n".into(), "no triangles"),
        ("a.obj", obj.replace("v 1 0 0", "v nan 0 0"), "coordinate NaN"),
        ("a.obj", obj.replace("f 1 3 2", "f 1 3 9"), "out of bounds"),
        ("a.ply", ply.replace("3 0 2 1", "3 0 2 9"), "vertex 9"),
        ("a.ply", ply.replace("vertex 4", "vertex 4000000000"), "no valid PLY"),
        (
            "a.ply",
            "ply\nformat binary_little_endian 1.0\nelement vertex 4000000000\nend_header\n".into(),
            "no properties",
        ),
        ("a.dae", dae.replace("</mesh>", "<polygons><ph/></polygons></mesh>"), "with holes"),
        ("a.dae", dae.replace("</source>", r#"<accessor stride="4"/></source>"#), "stride of 4"),
        ("a.dae", collada("<node><instance_controller/></node>"), "static mesh"),
        ("a.dae", collada(r##"<node id="loop"><instance_node url="#loop"/></node>"##), "limit of 100000 nodes"),
    ] {
        let message = read(name, text).unwrap_err();
        assert!(message.contains(name) && message.contains(cause), "{message}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_damaged_file_is_refused_or_gives_a_sound_mesh(
        format in 0..4usize,
        damage in prop::collection::vec((any::<prop::sample::Index>(), prop::sample::select(&b"0139 -.e\n/<\0\xff"[..])), 1..4),
    ) {
        let (name, text) = &text_files()[format];
        let mut bytes = text.clone().into_bytes();
        damage.iter().for_each(|(place, byte)| *place.get_mut(&mut bytes) = *byte);
        if let Ok(LoadedMesh { mesh, .. }) = read(name, bytes) {
            prop_assert!(mesh.area().is_finite());
        }
    }
}
