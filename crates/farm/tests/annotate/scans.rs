//! Objects as a scanner gives them: one rough skin of small triangles, in no particular pose.

use std::f64::consts::FRAC_PI_2;
use std::path::Path;

use akb_geometry::{Bounds, Mesh, Shape, Solid, seeded};
use akb_modelling::isosurface;
use akb_objects::JointKind;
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
        Solid { pose: Isometry3::new(HINGE.coords, Vector3::x() * FRAC_PI_2), shape: Shape::Cylinder { radius: 0.0015, half_length: 0.08 } },
    ];
    scan(&solids, &Solid::between([-0.046, -0.076, 0.004], [0.046, 0.076, 0.06]), cell)
}

pub fn write_stl(path: &Path, mesh: &Mesh) {
    fs_err::write(path, akb_meshes::stl_bytes(mesh)).unwrap();
}
