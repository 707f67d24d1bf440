//! Objects as a scanner gives them: one rough skin of small triangles, in no particular pose.

use std::f64::consts::FRAC_PI_2;
use std::path::Path;

use akb_geometry::{Bounds, Mesh, Shape, Solid, Transform, seeded};
use akb_objects::modelling::isosurface;
use akb_objects::{JointKind, Model};
use akb_sim::camera::{ColoredSolid, SensorNoise, render};
use akb_vision::Intrinsics;
use nalgebra::{Isometry3, Point3, Vector3};
use rand::RngExt;

/// That of the box, whose lid opens about -y.
pub const HINGE: Point3<f64> = Point3::new(-0.05, 0.0, 0.055);
pub const OPENING_DEG: f64 = 110.0;
const ROUGHNESS: f64 = 8e-5;

pub fn anywhere(seed: u64) -> Isometry3<f64> {
    let mut random = seeded(seed, 0);
    let mut vector = |reach: f64| Vector3::from_fn(|_, _| random.random_range(-reach..reach));
    Isometry3::new(vector(0.4), vector(2.5))
}

/// Of the solids, without the hollow.
pub fn scan(solids: &[Solid], hollow: &Solid, cell: f64) -> Mesh {
    let solid = |at: &Point3<f64>| solids.iter().map(|solid| solid.distance(at)).fold(f64::MAX, f64::min);
    let bounds = Bounds::enclosing(solids.iter().map(Solid::bounds));
    let (mut mesh, mut random) = (isosurface(&bounds, cell, |at| solid(at).max(-hollow.distance(at))), seeded(0, 0));
    for vertex in &mut mesh.vertices {
        *vertex += Vector3::from_fn(|_, _| random.random_range(-1.0..1.0)) * ROUGHNESS.min(cell / 10.0);
    }
    mesh
}

pub fn welded_box(cell: f64) -> Mesh {
    let opened = JointKind::Revolute.motion(&-Vector3::y_axis(), &HINGE, OPENING_DEG.to_radians());
    let solids = [
        Solid::between([-0.05, -0.08, 0.0], [0.05, 0.08, 0.055]),
        Solid::between([-0.05, -0.08, 0.055], [0.05, 0.08, 0.062]).moved(&opened),
        Solid {
            pose: Isometry3::new(HINGE.coords, Vector3::x() * FRAC_PI_2),
            shape: Shape::Cylinder { radius: 0.0015, half_length: 0.08 },
        },
    ];
    scan(&solids, &Solid::between([-0.046, -0.076, 0.004], [0.046, 0.076, 0.06]), cell)
}

/// Saves a noisy frame of it on a table, from above `[x, y]`. Gives the camera's pose.
pub fn record(folder: &Path, model: &Model, position: f64, [x, y]: [f64; 2]) -> Isometry3<f64> {
    let (motions, table) = (model.part_motions(&[position]), Solid::between([-2.0, -2.0, -0.1], [2.0, 2.0, 0.0]));
    let table = ColoredSolid { solid: table, color: [190, 160, 120] };
    let solids: Vec<_> = ColoredSolid::of_model(model, &motions).chain([table]).collect();
    let camera = Transform::looking_at(Point3::new(x, y, 0.42), Point3::new(0.0, 0.0, 0.06));
    let view = render(&solids, &Intrinsics::centered(640, 480, 600.0), &camera);
    let frame = SensorNoise::default().capture(&view, true, &mut seeded(0, position.to_bits())).unwrap();
    frame.write_folder(folder).unwrap();
    camera.isometry
}

pub fn write_stl(path: &Path, mesh: &Mesh) {
    fs_err::write(path, akb_meshes::stl_bytes(mesh)).unwrap();
}
