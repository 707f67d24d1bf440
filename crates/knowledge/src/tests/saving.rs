use akb_files::{Element, read_xml};
use akb_geometry::{Solid, seeded};
use akb_objects::{Family, Part, generate};
use nalgebra::{Isometry3, Vector3};
use rand::RngExt;

use super::*;

#[test]
fn every_family_reads_back_as_it_was_written_in_any_pose() {
    let (folder, mut random) = (Folder::new(), seeded(0, 0));
    for (family, number) in Family::ALL.into_iter().flat_map(|family| (0..3).map(move |number| (family, number))) {
        let mut model = generate(family, number, &family.variety());
        // Right angles among them, where roll and yaw cannot be told apart.
        let turn = Vector3::from_fn(|_, _| random.random_range(-2.0..2.0));
        model.transform(&Isometry3::rotation([turn, Vector3::y() * std::f64::consts::FRAC_PI_2][number as usize % 2]));
        model.parts[0].name = "<b>\"a\"&|../x".into();
        model.parts.iter_mut().for_each(Part::make_convex);
        urdf::write(&model, &folder.path("model.urdf")).unwrap();
        let Reading { model: again, findings, .. } = read_file(&folder.path("model.urdf")).unwrap();
        assert_eq!((&again.name, &again.category, findings), (&model.name, &model.category, Vec::new()));
        let [before, after] = [&model, &again].map(|model| model.part_motions(&model.opened(0.6)));
        for (index, part) in model.parts.iter().enumerate() {
            let place = again.parts.iter().position(|other| other.name == part.name).unwrap();
            let other = &again.parts[place];
            assert!((before[index].to_homogeneous() - after[place].to_homogeneous()).norm() < 1e-9, "{}", model.name);
            assert!(
                (other.physics.inertia_matrix() - part.physics.inertia_matrix()).norm()
                    < 1e-9 * part.physics.inertia_matrix().norm()
            );
            assert!((other.mesh().bounds().max - part.mesh().bounds().max).norm() < 1e-6);
            assert_eq!((other.mass_source, other.collisions.len()), (part.mass_source, part.collisions.len()));
        }
        assert!(
            model
                .joints
                .iter()
                .all(|joint| again.joints.iter().any(|other| (&other.name, other.kind) == (&joint.name, joint.kind)))
        );
    }
}

/// Every element with its place and each of its attributes, and the text in it.
fn facts(element: &Element, above: &str) -> Vec<String> {
    let here = format!("{above}/{}[{}]", element.name, element.attribute("name").unwrap_or_default());
    let plain = |value: &str| {
        value
            .split(' ')
            .map(|word| word.parse::<f64>().map_or(word.into(), |number| number.to_string()))
            .collect::<Vec<_>>()
    };
    let own = element.attributes.iter().map(|(key, value)| format!("{here}@{key}={:?}", plain(value)));
    own.chain([format!("{here}:{}", element.text())])
        .chain(element.elements().flat_map(|child| facts(child, &here)))
        .collect()
}

#[test]
fn lossy_save() {
    let folder = Folder::new();
    folder.put_mesh("old/meshes/lid.obj", &Solid::between([0.0; 3], [0.1; 3]).mesh());
    folder.put(
        "old/meshes/lid.obj",
        std::fs::read_to_string(folder.path("old/meshes/lid.obj")).unwrap() + "mtllib lid.mtl\n",
    );
    folder.put("old/meshes/lid.mtl", "newmtl skin\nmap_Kd ../images/skin.jpg\n");
    folder.put("old/images/skin.jpg", "skin");
    folder.put("old/wood.png", "wood");
    let lid = r#"<visual name="skin"><origin xyz="0.1 0 0" rpy="0.1 0.2 0.3"/><geometry><mesh filename="meshes/lid.obj" scale="1 2 1"/></geometry>
        <material name="wood"><texture filename="wood.png"/></material></visual>
        <contact><lateral_friction value="0.8"/><rolling_friction value="0.01"/></contact>"#;
    let hinge = r#"<origin xyz="0 0.1 0" rpy="0 0.5 0"/><axis xyz="0 1 0"/><limit lower="0" upper="1.57" effort="3" velocity="2"/><safety_controller k_velocity="7"/>"#;
    let old = folder.put(
        "old/a.urdf",
        robot(&(pair(lid, "revolute", hinge) + r#"<!-- by Ada --><gazebo reference="lid"><mu1>0.9</mu1></gazebo>"#)),
    );
    let before = facts(&read_xml(&old).unwrap(), "");

    for new in [folder.path("new/a.urdf"), old.clone()] {
        let mut model = read_file(&old).unwrap().model;
        model.joints[0].limits[1] = 1.0;
        urdf::write(&model, &new).unwrap();
        let after = facts(&read_xml(&new).unwrap(), "");
        let lost: Vec<_> = before.iter().filter(|fact| !after.contains(fact)).collect();
        assert!(lost.len() == 1 && lost[0].contains("@upper"), "{lost:#?}");
        assert!(std::fs::read_to_string(&new).unwrap().contains("<!-- by Ada -->"));
        assert!(
            ["wood.png", "images/skin.jpg", "meshes/lid.mtl"].iter().all(|name| new.with_file_name(name).is_file())
        );
        let again = read_file(&new).unwrap().model;
        assert_eq!((again.joints[0].limits, again.parts[1].physics.friction), ([0.0, 1.0], 0.8));
    }
}

#[test]
fn meshes_outside_the_urdfs_folder_are_copied_inside_the_new_one() {
    let folder = Folder::new();
    folder.put_mesh("kit/meshes/a.obj", &Solid::between([0.0; 3], [0.1; 3]).mesh());
    let old = folder.put(
        "kit/urdf/a.urdf",
        robot(&link("a", r#"<visual><geometry><mesh filename="../meshes/a.obj"/></geometry></visual>"#)),
    );
    urdf::write(&read_file(&old).unwrap().model, &folder.path("new/a/model.urdf")).unwrap();
    std::fs::remove_dir_all(folder.path("kit")).unwrap();
    assert!(folder.path("new/a/meshes/a.obj").is_file() && read_file(&folder.path("new/a/model.urdf")).is_ok());
}
