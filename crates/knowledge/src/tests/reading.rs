use akb_geometry::Solid;
use akb_objects::{JointKind, MassSource};
use nalgebra::Vector3;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn inertial(mass: f64, [x, y, z]: [f64; 3]) -> String {
    format!(
        r#"<inertial><mass value="{mass}"/><inertia ixx="{x}" iyy="{y}" izz="{z}" ixy="0" ixz="0" iyz="0"/></inertial>"#
    )
}

#[test]
fn limit_attributes() {
    let limits = |kind, body| read(&pair("", kind, body)).unwrap().model.joints[0].limits;
    assert_eq!(limits("revolute", HINGE), [0.0, 1.57]);
    assert_eq!(limits("continuous", ""), [f64::NEG_INFINITY, f64::INFINITY]);
    assert_eq!(limits("Prismatic", r#"<limit lower="0.2" upper="-0.1"/>"#), [-0.1, 0.2]);
    assert_refused(read(&pair("", "revolute", "")), &["to_lid", "no <limit>"]);
}

#[test]
fn impossible_inertia() {
    let cases = [
        (inertial(0.6, [-1e-3, 1e-3, 1e-3]), 0.6),
        (inertial(0.6, [1e-4, 1e-4, 3e-4]), 0.6),
        (inertial(0.6, [9.0; 3]), 0.6),
        (String::new(), 0.5),
    ];
    for (lid, mass) in cases {
        let Reading { model, findings, .. } = read(&pair(&lid, "revolute", HINGE)).unwrap();
        assert!(findings.iter().any(|finding| finding.subject == "link lid"));
        let wanted = Vector3::repeat(mass * 0.01 / 6.0);
        assert!((model.parts[1].physics.inertia_matrix().diagonal() - wanted).norm() < 1e-12);
    }
    let Reading { model, findings, .. } = read(&pair(&inertial(0.6, [1e-3, 2e-3, 2e-3]), "revolute", HINGE)).unwrap();
    assert_eq!(
        (model.parts[1].physics.inertia[3], model.parts[1].mass_source, findings.len()),
        (2e-3, MassSource::Stated, 1)
    );
}

#[test]
fn not_a_tree() {
    let links = ["a", "b", "c"].map(|name| link(name, CUBE)).concat();
    let with = |joints: &[[&str; 2]]| {
        let numbered =
            joints.iter().enumerate().map(|(n, &ends)| joint("fixed", ends, "").replace("to_", &format!("j{n}")));
        read(&(links.clone() + &numbered.collect::<String>()))
    };
    assert_refused(with(&[["a", "b"], ["c", "c"]]), &["link c its own parent"]);
    assert_refused(with(&[["a", "c"], ["b", "c"]]), &["link c has two parents, a and b"]);
    assert_refused(with(&[["b", "c"], ["c", "b"]]), &["b and c make a loop"]);
    assert_refused(with(&[["a", "b"]]), &["a and c"]);
    assert_refused(with(&[["a", "b"], ["a", "d"]]), &["child d"]);
    assert_refused(read(&links.repeat(2)), &["second with the name a"]);
}

#[test]
fn joint_axis() {
    let with = |axis| read(&pair("", "revolute", &HINGE.replace("0 1 0", axis)));
    assert_eq!(*with("0 1.5 0").unwrap().model.joints[0].axis, Vector3::y());
    assert!((*with("0.6 0 -0.8").unwrap().model.joints[0].axis - Vector3::new(0.6, 0.0, -0.8)).norm() < 1e-12);
    assert_refused(with("0 0 0"), &["to_lid", "axis"]);
    for mistyped in ["0 1", "0 nan 0", "0 0,5 1", "0 1 0 0", "0 x 1 0"] {
        assert_refused(with(mistyped), &["to_lid", mistyped]);
    }
}

#[test]
fn mimic_joint() {
    let with = |leader: &str| {
        let mimic = format!(r#"{HINGE}<mimic joint="{leader}" multiplier="-1" offset="0.02"/>"#);
        read(&[pair("", "revolute", HINGE), link("flap", CUBE), joint("revolute", ["base", "flap"], &mimic)].concat())
    };
    assert_eq!(with("to_lid").unwrap().model.with_mimics(&[0.5, 9.0]), [0.5, -0.48]);
    assert_refused(with("nobody"), &["to_flap", "nobody"]);
    assert_refused(with("to_flap"), &["circle"]);
}

#[test]
fn mesh_path() {
    let folder = Folder::new();
    folder.put_mesh("kit/parts/a.obj", &Solid::between([0.0; 3], [0.1; 3]).mesh());
    let with = |place, name| {
        read_file(&folder.put(
            place,
            robot(&link("a", &format!(r#"<visual><geometry><mesh filename="{name}"/></geometry></visual>"#))),
        ))
    };
    for name in ["./parts/a.obj", "package://parts/a.obj", "parts\\a.obj", "package://renamed/parts/a.obj"] {
        assert_eq!(with("kit/a.urdf", name).unwrap().model.bounds().size().x, 0.1);
    }
    assert!(with("kit/urdf/deep/a.urdf", "package://kit/parts/a.obj").is_ok());
    assert_refused(with("kit/a.urdf", "package://parts/b.obj"), &["link a", "kit/parts/b.obj", "kit/b.obj"]);
}

#[test]
fn a_turn_and_an_advance_that_mimics_it_are_a_screw_in_either_order() {
    let turn = |ends| joint("revolute", ends, r#"<axis xyz="0 0 1"/><limit upper="12"/>"#);
    let advance = |ends, leader| {
        joint(
            "prismatic",
            ends,
            &format!(r#"<axis xyz="0 0 -1"/><limit lower="-1"/><mimic joint="{leader}" multiplier="-0.001"/>"#),
        )
    };
    let (inner, outer) = (["base", "between"], ["between", "cap"]);
    for joints in [turn(inner) + &advance(outer, "to_between"), advance(inner, "to_cap") + &turn(outer)] {
        let model = read(&[link("base", CUBE), link("between", ""), link("cap", CUBE), joints].concat()).unwrap().model;
        assert_eq!(
            (model.parts.len(), model.joints[0].kind, model.joints[0].limits),
            (2, JointKind::Screw, [0.0, 12.0])
        );
        assert!((model.part_motions(&[10.0])[1].translation.z - 0.01).abs() < 1e-12);
    }
}

#[test]
fn what_would_be_misread_is_refused() {
    assert_refused(read(&pair("<xacro:handle/>", "fixed", "")), &["xacro"]);
    assert_refused(read(&pair("", "fixed", r#"<Origin xyz="1 0 0"/>"#)), &["capital"]);
    assert_refused(read(&pair("", "fixed", "<origin/><origin/>")), &["twice"]);
    assert_refused(read(&pair("", "floating", "")), &["to_lid", "floating"]);
    assert_refused(read(&link("a", &CUBE.replace("0.1 0.1 0.1", "0.1 0 0.1"))), &["link a", "above zero"]);
    assert_refused(read(&(link("a", CUBE) + r#"<akbnet version="2"/>"#)), &["version 1 of the format, not 2"]);
    assert_refused(read(&(0..2001).map(|n| link(&n.to_string(), "")).collect::<String>()), &["limit of 2000 links"]);
}

#[test]
fn check_finds_a_lid_that_turns_the_wrong_way_or_about_the_wrong_place() {
    let model = akb_objects::generate(akb_objects::Family::Box, 0, &akb_objects::Family::Box.variety());
    let problems = |change: fn(&mut akb_objects::Joint)| {
        let mut model = model.clone();
        change(&mut model.joints[0]);
        let volumes: Vec<_> = model.parts.iter().map(|part| part.moments().volume).collect();
        crate::check(&model, &volumes).iter().map(ToString::to_string).collect::<String>()
    };
    assert_eq!(problems(|_| ()), "");
    assert!(problems(|joint| joint.axis = -joint.axis).contains("lid passes through base"));
    assert!(problems(|joint| joint.point.x -= 0.1).contains("joint lid_joint: its axis passes 100 mm"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_damaged_file_is_refused_or_gives_a_finite_model(
        damage in prop::collection::vec((any::<prop::sample::Index>(), prop::sample::select(&b"019 -.e/<\"x"[..])), 1..3),
    ) {
        let body = format!(r#"{HINGE}<origin xyz="0.1 0.2 0.3" rpy="1.0 2.0 3.0"/><dynamics friction="0.1"/>"#);
        let mut bytes = pair(&inertial(0.6, [0.001; 3]), "revolute", &body).into_bytes();
        damage.iter().for_each(|(place, byte)| *place.get_mut(&mut bytes) = *byte);
        if let Ok(Reading { model, .. }) = read(&String::from_utf8(bytes).unwrap()) {
            prop_assert!(model.mass() > 0.0 && model.parts.iter().all(|part| part.physics.inertia_matrix().norm().is_finite()));
            prop_assert!(model.part_motions(&model.opened(0.5)).iter().all(|motion| motion.translation.vector.norm().is_finite()));
        }
    }
}
