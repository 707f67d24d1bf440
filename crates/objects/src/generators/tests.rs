use akb_geometry::{Moments, Shape, Solid, collision_shape, seeded};
use rand::RngExt;

use super::*;
use crate::JointKind;

/// What single precision leaves of faces that touch, in millimetres.
const TOUCHING: f32 = 0.005;

fn penetration(a: &Solid, b: &Solid) -> f32 {
    let (own, others) = (a.bounds(), b.bounds());
    if (0..3).any(|axis| own.min[axis] >= others.max[axis] || others.min[axis] >= own.max[axis]) {
        return 0.0;
    }
    let ((pose, shape), (other_pose, other)) = (collision_shape(a), collision_shape(b));
    parry3d::query::contact(&pose, &*shape, &other_pose, &*other, 0.0).unwrap().map_or(0.0, |contact| -contact.dist)
}

fn objects(each: u64) -> impl Iterator<Item = Model> {
    Family::ALL
        .into_iter()
        .flat_map(move |family| (0..each).map(move |number| generate(family, number, &family.variety())))
}

#[test]
fn objects_repeat_and_differ_by_their_number() {
    for family in Family::ALL {
        let object = |number| generate(family, number, &family.variety());
        assert_eq!(object(3), object(3));
        assert_ne!(object(3).bounds(), object(4).bounds());
    }
}

#[test]
fn objects_stand_centred_on_the_origin_with_valid_physics() {
    for model in objects(100) {
        let bounds = model.bounds();
        assert!(bounds.min.z.abs() < 1e-12 && bounds.center().xy().coords.norm() < 1e-12);
        for part in &model.parts {
            assert!((0.0001..12.0).contains(&part.physics.mass), "{} {}: {}", model.name, part.name, part.physics.mass);
            assert!(part.physics.spread().symmetric_eigenvalues().min() > 0.0);
        }
    }
}

#[test]
fn every_mesh_is_closed_and_convex() {
    for model in objects(20) {
        for solid in model.parts.iter().flat_map(|part| part.solids()) {
            let Shape::Mesh(surface) = &solid.shape else { continue };
            let [own, hull] = [&surface.mesh, &surface.mesh.hull().unwrap()].map(|mesh| Moments::within(mesh).volume);
            assert!(surface.mesh.is_closed() && (own / hull - 1.0).abs() < 0.002, "{}: {own} of {hull}", model.name);
        }
    }
}

#[test]
fn no_object_passes_through_itself_within_its_limits() {
    let mut random = seeded(0, 0);
    let mut faults = Vec::new();
    for mut model in objects(60) {
        // parry's tolerances are absolute, and too coarse for the play in a joint.
        model.scale(1000.0);
        // All joints together in steps, then each at an end or anywhere, whatever the others do.
        let together = (0..=12).map(|step| model.opened(f64::from(step) / 12.0));
        let apart = (0..12).map(|_| {
            model
                .joints
                .iter()
                .map(|joint| joint.opened(random.random_range(-0.2..1.2_f64).clamp(0.0, 1.0).powi(2)))
                .collect()
        });
        faults.extend(together.chain(apart).find_map(|positions| {
            let placed = model.parts.iter().zip(model.part_motions(&positions)).enumerate();
            let solids: Vec<_> = placed
                .flat_map(|(index, (part, motion))| part.solids().map(move |solid| (index, solid.moved(&motion))))
                .collect();
            let pairs = solids.iter().flat_map(|a| solids.iter().filter(|b| a.0 < b.0).map(move |b| (a, b)));
            let (depth, a, b) =
                pairs.map(|(a, b)| (penetration(&a.1, &b.1), a.0, b.0)).find(|found| found.0 > TOUCHING)?;
            Some(format!("{}: parts {a} and {b} overlap by {depth:.5} at {positions:.2?}", model.name))
        }));
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn the_families_have_every_kind_of_joint_and_up_to_four_moving_parts() {
    let models: Vec<_> = objects(40).collect();
    let joints = || models.iter().flat_map(|model| &model.joints);
    for kind in JointKind::ALL {
        assert!(joints().any(|joint| joint.kind == kind));
    }
    assert!(joints().any(|joint| joint.is_continuous()) && joints().any(|joint| joint.mimic.is_some()));
    let moving = |model: &Model| model.joints.iter().filter(|joint| joint.kind != JointKind::Fixed).count();
    assert_eq!(models.iter().map(moving).max(), Some(4));
}

#[test]
fn each_family_has_three_materials_that_span_three_times_in_density() {
    for family in Family::ALL {
        let densities: Vec<_> =
            family.design().stocks.iter().map(|stock| stock.material.density * stock.fill).collect();
        let span = densities.iter().copied().fold(0.0, f64::max) / densities.iter().copied().fold(f64::MAX, f64::min);
        assert!(densities.len() >= 3 && span >= 3.0, "{family:?}: {densities:?}");
    }
}

#[test]
fn opening_lifts_a_lid_and_brings_a_drawer_forward() {
    for (family, axis) in [(Family::Box, 2), (Family::Drawer, 0), (Family::Bottle, 2)] {
        let model = generate(family, 0, &Variety { plain: true, ..family.variety() });
        let center = model.parts[1].bounds.center();
        assert!((model.part_motions(&[0.05])[1] * center - center)[axis] > 1e-5);
    }
}
