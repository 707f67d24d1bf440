//! Generated objects, written with the quirks of AKB-48 and PartNet-Mobility.

use akb_geometry::Solid;
use akb_objects::{Family, MassSource, Model, Variety, generate};
use nalgebra::{Isometry3, Point3, Vector3};

use super::*;
use crate::{Found, ImportOptions, find_objects, import};

/// As it was scanned: with its one joint at `share` of its range. `signs` are those of the origin and of the axis.
fn write_as_akb48(folder: &Folder, name: &str, model: &Model, share: f64, signs: [[f64; 3]; 2]) -> PathBuf {
    let (hinge, motions) = (&model.joints[0], model.part_motions(&model.opened(share)));
    let unity =
        |vector: Vector3<f64>, [a, b, c]: [f64; 3]| format!("{} {} {}", a * vector.z, b * vector.x, c * vector.y);
    let links = model.parts.iter().zip(motions).zip([Vector3::zeros(), -hinge.point.coords]).map(|((part, motion), origin)| {
        let mut mesh = part.mesh().moved(&motion);
        mesh.triangles.truncate(mesh.triangles.len() - 1);
        folder.put_mesh(&Path::new(name).with_file_name(format!("part_meshes/{}.obj", part.name)).to_string_lossy(), &mesh);
        let visual = format!(r#"<origin xyz="{}"/><geometry><mesh filename="./part_meshes/{}.obj"/></geometry>"#, unity(origin, signs[0]), part.name);
        link(&part.name, &format!(r#"<visual>{visual}</visual><inertial><mass value="1.0"/><inertia ixx="0.0" iyy="0.0" izz="0.0"/></inertial>"#))
    });
    let (origin, axis) = (unity(hinge.point.coords, signs[0]), unity(-*hinge.axis, signs[1]));
    let body = format!(
        r#"<origin xyz="{origin}"/><axis xyz="{axis}"/><limit lower="-0.001" upper="{}"/>"#,
        hinge.opened(share)
    );
    let joint = joint(hinge.kind.name(), ["base", &model.parts[1].name], &body).replace("to_", "base|joint|");
    folder.put(name, robot(&(links.collect::<String>() + &joint)))
}

fn plain(family: Family, number: u64) -> Model {
    let mut model = generate(family, number, &Variety { plain: true, ..family.variety() });
    model.transform(&Isometry3::translation(0.004, -0.007, -model.bounds().center().z));
    model
}

fn scissors(folder: &Folder) -> Reading {
    read_file(&write_as_akb48(folder, "scissors/7/motion_unity.urdf", &plain(Family::Scissors, 0), 1.0, [[1.0; 3]; 2]))
        .unwrap()
}

#[test]
fn akb_mesh_frame() {
    let folder = Folder::new();
    let (Reading { model, is_akb48, .. }, truth) = (scissors(&folder), plain(Family::Scissors, 0));
    let path = folder.path("scissors/7/motion_unity.urdf");
    let text = std::fs::read_to_string(&path).unwrap();
    assert!(is_akb48 && text.contains(r#"<axis xyz="-1 -0 -0"/>"#));
    assert!(
        (*model.joints[0].axis + Vector3::z()).norm() < 1e-9
            && (model.joints[0].point - truth.joints[0].point).norm() < 1e-9
    );
    let heights = |share| model.parts[1].mesh().moved(&model.part_motions(&model.opened(share))[1]).bounds().size().z;
    assert!([0.0, 0.5, 1.0].into_iter().all(|share| (heights(share) - truth.parts[1].bounds.size().z).abs() < 0.002));

    let weighed = text.replace(r#"value="1.0""#, r#"value="0.02""#);
    let plain = read_file(&folder.put("scissors/7/mine.urdf", weighed)).unwrap();
    assert!(!plain.is_akb48 && *plain.model.joints[0].axis == -Vector3::x());
}

#[test]
fn akb_zero_pose() {
    let (model, truth) = (scissors(&Folder::new()).model, plain(Family::Scissors, 0));
    assert_eq!(model.joints[0].closed, model.joints[0].limits[1]);
    let closed = model.parts[1].mesh().moved(&model.part_motions(&model.opened(0.0))[1]).bounds();
    assert!((closed.max - truth.parts[1].mesh().bounds().max).norm() < 1e-6);
}

#[test]
fn akb_placeholders() {
    let folder = Folder::new();
    let mut part = scissors(&folder).model.parts.remove(1);
    assert!(
        part.mass_source == MassSource::Assumed
            && part.physics.mass < 0.02
            && part.physics.spread().symmetric_eigenvalues().min() > 0.0
    );
    part.make_convex();
    assert!(part.collisions.len() > 3);

    let found = Found::new(&folder.path("scissors/7/motion_unity.urdf"));
    let imported = |physics: &str| {
        folder.put("scissors/7/physics.json", physics);
        import(&found, &ImportOptions::default())
            .map(|model| (model.parts[1].physics.mass, model.parts[1].mass_source, model.category))
    };
    for physics in [r#"[{"name": "blade", "mass": 31}]"#, r#"[{"mass": 5}, {"Mass": "31"}]"#] {
        assert_eq!(imported(physics).unwrap(), (0.031, MassSource::Stated, "scissors".into()));
    }
    assert!(
        imported(r#"[{"name": "lid", "mass": 31}]"#).unwrap_err().to_string().contains("none of the links base, blade")
    );
}

#[test]
fn akb48s_signs_are_settled_against_the_shapes() {
    let (folder, mut wrong) = (Folder::new(), Vec::new());
    let families = [
        Family::Box,
        Family::Drawer,
        Family::Laptop,
        Family::Stapler,
        Family::Scissors,
        Family::Cutter,
        Family::Bin,
        Family::Pliers,
    ];
    for (family, number) in families.into_iter().flat_map(|family| (0..8).map(move |number| (family, number))) {
        let truth = plain(family, number);
        // Where an axis pierces both parts wherever it is put, they cannot tell its place.
        let is_pierced = [Family::Scissors, Family::Pliers].contains(&family);
        let origin_signs = [1, 2, 4].map(|bit| if number & bit == 0 || is_pierced { 1.0 } else { -1.0 });
        let signs = [origin_signs, [if number % 3 == 0 { 1.0 } else { -1.0 }; 3]];
        let found = read_file(&write_as_akb48(&folder, "a/motion_unity.urdf", &truth, 0.9, signs))
            .unwrap()
            .model
            .joints
            .remove(0);
        let miss =
            if found.kind.turns() { (found.point - truth.joints[0].point).cross(&found.axis).norm() } else { 0.0 };
        if found.axis.dot(&truth.joints[0].axis) > -0.999 || miss > 0.003 || found.closed != found.limits[1] {
            wrong.push((truth.name, *found.axis, miss, found.closed));
        }
    }
    assert!(wrong.is_empty(), "{wrong:?}");
}

#[test]
fn a_plain_file_with_placeholders_is_not_taken_for_akb48s() {
    let folder = Folder::new();
    for family in [Family::Box, Family::Drawer, Family::Scissors, Family::Stapler] {
        let truth = plain(family, 1);
        let path = write_as_akb48(&folder, "a/unity.urdf", &truth, 0.9, [[1.0; 3]; 2]);
        assert!(read_file(&path).unwrap().is_akb48, "{family:?}");
        let mut document = akb_files::read_xml(&path).unwrap();
        fn to_plain(element: &mut akb_files::Element) {
            if let Some([z, x, y]) =
                element.attribute("xyz").and_then(|xyz| <[&str; 3]>::try_from(xyz.split(' ').collect::<Vec<_>>()).ok())
            {
                element.set("xyz", format!("{x} {y} {z}"));
            }
            element.elements_mut().for_each(to_plain);
        }
        to_plain(&mut document);
        assert!(!read_file(&folder.put("a/plain.urdf", document.to_document())).unwrap().is_akb48, "{family:?}");
    }
}

#[test]
fn partnet_mobility_comes_in_metres_upright_and_with_one_root() {
    let folder = Folder::new();
    // Its meshes have y up and z to the front. Each of the 120 keys is two of them.
    folder.put_mesh("set/12/textured_objs/case.obj", &Solid::between([-0.9, -0.1, -0.3], [0.9, 0.0, 0.3]).mesh());
    folder.put_mesh("set/12/textured_objs/key.obj", &Solid::between([0.0, 0.0, 0.2], [0.01, 0.02, 0.25]).mesh());
    folder.put("set/12/meta.json", r#"{"model_cat": "Keyboard", "anno_id": "12"}"#);
    let visual = |name| format!(r#"<visual><geometry><mesh filename="textured_objs/{name}.obj"/></geometry></visual>"#);
    let turned = joint("fixed", ["base", "case"], r#"<origin rpy="1.570796326794897 0 -1.570796326794897"/>"#);
    let keys = (0..120).map(|n| format!("key{n}")).map(|key| {
        link(&key, &visual("key").repeat(2))
            + &joint("prismatic", ["case", &key], r#"<axis xyz="0 1 0"/><limit lower="0" upper="0.018"/>"#)
    });
    folder.put(
        "set/12/mobility.urdf",
        robot(&[link("base", ""), link("case", &visual("case")), turned, keys.collect()].concat()),
    );
    folder.put("set/12/mobility_vhacd.urdf", "");

    let [found] = &find_objects(&folder.path("set")).unwrap()[..] else { panic!("not one object") };
    let model = import(found, &ImportOptions::default()).unwrap();
    assert_eq!(
        (&*model.name, &*model.category, &*model.parts[0].name, model.parts.len()),
        ("12", "keyboard", "case", 121)
    );
    assert!((model.bounds().size().y - 0.44).abs() < 1e-9 && (model.joints[0].limits[1] - 0.0044).abs() < 1e-9);
    assert!(model.joints[0].axis.z > 0.999 && model.parts[1].center_of_mass.x > 0.05);
    urdf::write(&model, &folder.path("out/model.urdf")).unwrap();
    let again = read_file(&folder.path("out/model.urdf")).unwrap().model;
    assert!((again.bounds().min - model.bounds().min).norm() < 1e-9 && again.parts.len() == 121);
}

#[test]
#[ignore = "reads the shared data"]
fn the_real_boxs_hinge_is_where_its_authors_put_it() {
    let model = read_file(&akb_files::shared_data().join("real_box/model/box2.urdf")).unwrap().model;
    let hinge = &model.joints[0];
    assert!(hinge.axis.y > 0.9999 && (hinge.point - Point3::new(-0.041569, 0.0, 0.0155)).norm() < 1e-9);
    assert_eq!(hinge.closed, hinge.limits[1]);
}
