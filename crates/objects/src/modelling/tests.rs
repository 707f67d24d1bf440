use std::f64::consts::PI;

use akb_geometry::{Bounds, Mesh, Moments, Random, Solid, seeded};
use nalgebra::{Isometry3, Point2, Point3, Vector3};
use rand::RngExt;

use super::*;
use crate::{Family, JointKind, Variety, generate};

const HINGE: Point3<f64> = Point3::new(-0.05, 0.0, 0.05);

fn vector(random: &mut Random, reach: f64) -> Vector3<f64> {
    Vector3::from_fn(|_, _| random.random_range(-reach..reach))
}

fn anywhere(random: &mut Random) -> Isometry3<f64> {
    Isometry3::new(vector(random, 0.5), vector(random, 2.0))
}

fn volume(mesh: &Mesh) -> f64 {
    assert!(mesh.is_closed());
    Moments::within(mesh).volume
}

fn ball(cell: f64) -> Mesh {
    isosurface(&Bounds::new([-1.0; 3], [1.0; 3]), cell, |point| point.coords.norm() - 1.0)
}

/// A tray and its lid as one skin. The lid is open by `opening`, about -y through `HINGE`.
fn welded_box(opening: f64) -> Mesh {
    let [outer, inner] = [0.0, 0.004]
        .map(|wall| Solid::between([wall - 0.05, wall - 0.08, wall], [0.05 - wall, 0.08 - wall, 0.05 + wall]));
    let lid = Solid::between([-0.05, -0.08, 0.05], [0.05, 0.08, 0.056]).moved(&JointKind::Revolute.motion(
        &-Vector3::y_axis(),
        &HINGE,
        opening,
    ));
    let weld = Solid::between([-0.0515, -0.08, 0.0485], [-0.0485, 0.08, 0.0515]);
    isosurface(&Bounds::enclosing([outer.bounds(), lid.bounds()]), 0.0017, |at| {
        outer.distance(at).max(-inner.distance(at)).min(lid.distance(at)).min(weld.distance(at))
    })
}

fn assert_is_the_hinge(joint: &crate::Joint, opening: f64) {
    let (tilt, miss) = (joint.axis.angle(&-Vector3::y()).to_degrees(), (joint.point - HINGE).cross(&joint.axis).norm());
    assert!(tilt < 1.0 && miss < 0.003 && (joint.closed + opening).abs() < 0.08, "{joint:?}");
}

#[test]
fn any_cut_leaves_closed_halves_on_their_sides_that_merge_into_the_whole() {
    let (mut random, hollow) = (seeded(0, 0), ball(0.2).scaled(&Vector3::repeat(0.7)).flipped());
    let brick = Solid::between([-1.0; 3], [1.0; 3]).mesh();
    for (round, mesh) in [brick, [ball(0.2), hollow].into_iter().collect()].iter().cycle().take(60).enumerate() {
        let view = if round < 8 { Isometry3::identity() } else { anywhere(&mut random) };
        let count = random.random_range(4..9);
        let corner = |step| {
            Point2::from(nalgebra::Rotation2::new(2.0 * PI * f64::from(step) / f64::from(count)) * Vector3::x().xy())
        };
        let outline: Vec<_> = (0..count).map(|step| corner(step) * random.random_range(0.3..1.3)).collect();
        let halves = cut(mesh, &view, &outline, true).unwrap();
        assert!((volume(&halves[0]) + volume(&halves[1]) - volume(mesh)).abs() < 1e-5);
        let from_outline = |point: Point3<f64>| {
            let flat = view.inverse_transform_point(&point).xy();
            let distance =
                caps::around(&outline).map(|side| caps::distance_to_side(side, &flat)).fold(f64::MAX, f64::min);
            if caps::encloses(&outline, &flat) { -distance } else { distance }
        };
        for (half, side) in halves.iter().zip([1.0, -1.0]) {
            assert!(
                half.sample(300, &mut random).into_iter().all(|point| side * from_outline(point) < 1e-4),
                "{round}"
            );
        }
        assert!((merge(&halves).area() - mesh.area()).abs() < 1e-4, "{round}");
    }
}

#[test]
fn a_cut_along_a_face_is_exact_and_a_crossed_outline_is_refused() {
    let brick = Solid::between([0.0; 3], [2.0, 1.0, 1.0]).mesh();
    let outline = [[0.0, 0.0], [0.5, 0.0], [0.5, 1.0], [0.0, 1.0]].map(Point2::from);
    assert!((volume(&cut(&brick, &Isometry3::identity(), &outline, true).unwrap()[0]) - 0.5).abs() < 1e-4);
    let crossed = [0, 2, 1, 3].map(|corner| outline[corner]);
    assert!(cut(&brick, &Isometry3::identity(), &crossed, true).unwrap_err().contains("crosses itself"));
}

#[test]
fn a_hole_in_a_ball_is_filled_round_and_the_end_of_a_tube_flat() {
    let mut random = seeded(0, 1);
    for _ in 0..5 {
        let (whole, pole) = (ball(0.05), vector(&mut random, 1.0).normalize());
        let filled =
            fill_holes(Mesh::from_corners(whole.corners().filter(|corners| corners[0].coords.dot(&pole) < 0.85)));
        let sag = filled.sample(3000, &mut random).iter().map(|at| (at.coords.norm() - 1.0).abs()).fold(0.0, f64::max);
        // A flat patch would sag by 0.15.
        assert!(filled.is_closed() && sag < 0.03, "{sag}");
    }
    let can = Primitive::new(PrimitiveKind::Cylinder, Vector3::repeat(1.0)).mesh();
    let tube = Mesh::from_corners(can.corners().filter(|corners| corners.iter().any(|corner| corner.z > 0.0)));
    assert!((volume(&fill_holes(tube)) - volume(&can)).abs() < 1e-6);
}

#[test]
fn each_primitive_is_told_from_the_others_and_fitted_in_any_pose() {
    let mut random = seeded(0, 2);
    for kind in PrimitiveKind::ALL {
        let height = match kind {
            PrimitiveKind::Torus => 0.03,
            PrimitiveKind::Sphere => 0.11,
            _ => 0.22,
        };
        let mesh = Primitive::new(kind, Vector3::new(0.08, 0.14, height)).mesh().moved(&anywhere(&mut random));
        let scan = Placed::new(mesh).unwrap();
        let found = align(&scan, &PrimitiveKind::ALL);
        let residual = Residual::of(&scan.moved(&found.pose.inverse()), &found.primitive);
        assert!(
            found.primitive.kind == kind && residual.distance < 5e-4 && residual.share_near > 0.95,
            "{kind:?}: {found:?} {residual:?}"
        );
    }
}

#[test]
fn an_open_box_is_stood_up_and_its_edges_are_found() {
    let (mut random, mesh) = (seeded(0, 3), welded_box(2.0));
    for _ in 0..3 {
        let pose = anywhere(&mut random);
        let scan = Placed::new(mesh.clone().moved(&pose)).unwrap();
        let found = align(&scan, &PrimitiveKind::ALL);
        let axes = (pose.rotation.inverse() * found.pose.rotation).to_rotation_matrix();
        assert!(axes.matrix().column_iter().all(|axis| axis.amax() > 0.5f64.to_radians().cos()), "{found:?}");
        let mut sides: [f64; 3] = found.primitive.size.into();
        sides.sort_by(f64::total_cmp);
        assert!((Vector3::from(sides) - Vector3::new(0.05, 0.1, 0.16)).amax() < 0.001, "{found:?}");
        let corner = [-0.08, 0.08].map(|y| pose * Point3::new(0.05, y, 0.0));
        let is_on =
            |[from, to]: Line| corner.iter().all(|end| (end - from).cross(&(to - from).normalize()).norm() < 5e-4);
        assert!(scan.edges().any(is_on));
    }
}

#[test]
fn a_cloud_gets_a_closed_surface_through_its_points() {
    let mut points = ball(0.1).sample(8000, &mut seeded(0, 4));
    points.push(Point3::new(900.0, 0.0, 0.0));
    let surface = surface_of_cloud(&points).unwrap();
    assert!((volume(&surface) / (4.0 / 3.0 * PI) - 1.0).abs() < 0.04, "{}", volume(&surface));
    assert!(surface.vertices.iter().all(|vertex| (vertex.coords.norm() - 1.0).abs() < 0.03));
    assert!(surface_of_cloud(&[Point3::new(1.0, 2.0, 3.0); 500]).unwrap_err().contains("1 distinct points"));
}

#[test]
fn a_template_of_other_proportions_gives_the_lid_and_its_hinge() {
    for (number, opening) in [(0, 1.2), (1, 1.9)] {
        let scan = Placed::new(welded_box(opening)).unwrap();
        let template = generate(Family::Box, number, &Variety { plain: true, ..Family::Box.variety() });
        let parts = partition(&scan, &fit_template(template, &scan).0);
        assert!(parts.len() == 2 && parts.iter().all(|part| part.1.shell.is_closed));
        let share = parts[1].1.shell.moments.volume / (0.1 * 0.16 * 0.006);
        assert!((share - 1.0).abs() < 0.06, "{number}: {share} {:?}", parts[1].2);
        assert_is_the_hinge(parts[1].2.as_ref().unwrap(), opening);
    }
}

#[test]
fn a_drawer_slides_out_of_its_case_and_collides_when_pushed_in() {
    let model = generate(Family::Drawer, 0, &Variety { plain: true, ..Family::Drawer.variety() });
    let [parent, child] = [0, 1].map(|part| Placed::new(model.parts[part].mesh()).unwrap());
    let pair = Pair { parent, child: child.moved(&Isometry3::translation(0.03, 0.0, 0.0)) };
    let slide = pair.guess(JointKind::Prismatic);
    assert!(*slide.axis == Vector3::x() && (slide.closed + 0.03).abs() < 0.003 && slide.limits[1] > 0.02, "{slide:?}");
    let hits = |range| {
        Sweep::of(&slide, std::slice::from_ref(&pair.child), std::slice::from_ref(&pair.parent), range).hits.len()
    };
    assert!(hits([-0.029, 0.05]) == 0 && hits([-0.05, 0.0]) > 100);
}

#[test]
fn a_mated_face_lies_in_the_plane_of_the_other() {
    let mut random = seeded(0, 5);
    for _ in 0..50 {
        let [face, onto] =
            [0; 2].map(|_| (Point3::from(vector(&mut random, 1.0)), vector(&mut random, 1.0).normalize()));
        let motion = mated(face, onto);
        assert!((motion * face.1).cross(&onto.1).norm() < 1e-9 && (motion * face.0 - onto.0).dot(&onto.1).abs() < 1e-9);
        assert!(motion.rotation.angle() <= PI / 2.0);
    }
}
