//! Whether an object can be simulated: it is put down on a table, and then moved through its ranges.

use akb_geometry::{Bounds, Solid};
use akb_objects::Model;
use nalgebra::Isometry3;
use rapier3d::prelude::*;
use serde::Serialize;

use crate::object::Object;
use crate::physics::{Articulations, STEP_S, collider, empty_world, set_step};

const SETTLING_STEPS: u32 = 100;
const SWEEP_STEPS: u32 = 200;
/// Of the motors, in rad/s.
const MOTOR_FREQUENCY: f32 = 200.0;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Exercise {
    /// The most energy that it had while it stood free, beyond that at the start, as a height in metres.
    pub energy_gain_m: f64,
    /// How far a part was from where the kinematics put it, open and closed again, as a share of the object's size.
    pub range_error: f64,
}

impl Exercise {
    /// The parts must be convex.
    pub fn of(model: &Model) -> Self {
        Self { energy_gain_m: stand(model), range_error: sweep(model) }
    }

    pub fn is_stable(&self) -> bool {
        self.energy_gain_m < 0.002 && self.range_error < 0.02
    }
}

/// The larger one, or NaN if either is.
fn worst(a: f64, b: f64) -> f64 {
    if a.is_nan() || a > b { a } else { b }
}

fn stand(model: &Model) -> f64 {
    let (mut world, closed) = (empty_world(), model.opened(0.0));
    set_step(&mut world, STEP_S);
    let placed = model.parts.iter().zip(model.part_motions(&closed));
    let solids =
        placed.flat_map(|(part, motion)| part.colliding_pieces().iter().map(move |piece| piece.solid.moved(&motion)));
    let bounds = Bounds::enclosing(solids.map(|solid| solid.bounds()));
    let margin = nalgebra::Vector3::new(2.0, 2.0, 0.0) * bounds.size().max();
    let (mut low, mut high) = (bounds.min.coords - margin, bounds.max.coords + margin);
    (low.z, high.z) = (bounds.min.z - 0.1, bounds.min.z);
    world.insert_collider(collider(&Solid::between(low, high)), None);
    let object = Object::insert(&mut world, model, &Isometry3::identity(), &closed, false);
    let heights: Vec<f64> = (0..SETTLING_STEPS)
        .map(|_| {
            world.step();
            let bodies = || object.bodies.iter().map(|&body| &world.bodies[body]);
            let energy: f32 =
                bodies().map(|body| body.kinetic_energy() + 9.81 * body.mass() * body.center_of_mass().z).sum();
            f64::from(energy / 9.81 / bodies().map(RigidBody::mass).sum::<f32>())
        })
        .collect();
    heights.iter().map(|height| height - heights[0]).fold(0.0, worst)
}

fn sweep(model: &Model) -> f64 {
    let mut world = empty_world();
    set_step(&mut world, STEP_S);
    let object = Object::insert(&mut world, model, &Isometry3::identity(), &model.opened(0.0), true);
    let (mut error, size) = (0.0, model.bounds().size().norm());
    for [from, to] in [[0.0, 1.0], [1.0, 0.0]] {
        for step in 0..SWEEP_STEPS + SETTLING_STEPS / 2 {
            let share = from + (to - from) * (f64::from(step) / f64::from(SWEEP_STEPS)).min(1.0);
            for (joint, &dof) in model.joints.iter().zip(&object.joints).filter(|(joint, _)| joint.is_free()) {
                // Strong enough for the whole object, since a light pedal may have to lift a heavy lid.
                let load = (model.mass() * if joint.kind.turns() { size * size } else { 1.0 }) as f32;
                let (stiffness, damping) = (load * MOTOR_FREQUENCY.powi(2), load * 2.0 * MOTOR_FREQUENCY);
                let motor = world.joint_mut(dof).data.set_motor_model(dof.axis, MotorModel::ForceBased);
                motor.set_motor_position(dof.axis, joint.opened(share) as f32, stiffness, damping);
            }
            world.step();
        }
        let poses = object.part_poses(&world).into_iter().zip(model.part_motions(&model.opened(to)));
        for (part, (found, wanted)) in model.parts.iter().zip(poses) {
            error =
                part.bounds.corners().iter().map(|corner| (found * corner - wanted * corner).norm()).fold(error, worst);
        }
    }
    error / size
}

#[cfg(test)]
mod tests {
    use akb_geometry::Mesh;
    use akb_objects::{Family, Material, Part, Piece, generate};
    use nalgebra::Point3;

    use super::*;

    fn rigid(solid: Solid) -> Model {
        let mut part = Part::new("base", vec![Piece::new(solid, None)], Vec::new(), Point3::origin());
        part.set_material(&part.moments(), Material::WOOD);
        part.make_convex();
        Model { name: "thing".into(), category: "thing".into(), parts: vec![part], joints: Vec::new(), source: None }
    }

    #[test]
    fn every_family_stands_still_and_moves_through_its_ranges() {
        let models = Family::ALL
            .into_iter()
            .flat_map(|family| (0..5).map(move |number| generate(family, number, &family.variety())));
        let unstable: Vec<_> =
            models.map(|model| (Exercise::of(&model), model.name)).filter(|one| !one.0.is_stable()).collect();
        assert!(unstable.is_empty(), "{unstable:#?}");
    }

    #[test]
    fn a_joint_that_cannot_move_is_noticed() {
        let mut model = generate(Family::Laptop, 0, &Family::Laptop.variety());
        model.joints[0].friction = 1e9;
        assert!(!Exercise::of(&model).is_stable());
    }

    #[test]
    fn concave_collision() {
        // One skin, from the underside over the rim to the inner floor.
        let ring = |[half, z]: [f64; 2]| {
            [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]]
                .map(|[x, y]| Point3::new(half * x, 1.3 * half * y, z))
                .to_vec()
        };
        let skin = Mesh::loft(&[[0.06, 0.0], [0.06, 0.08], [0.056, 0.08], [0.056, 0.004]].map(ring));
        let open_box = rigid(Solid::of_mesh(skin));
        let mut world = empty_world();
        set_step(&mut world, STEP_S);
        Object::insert(&mut world, &open_box, &Isometry3::identity(), &[], true);
        let above = Isometry3::translation(0.02, 0.03, 0.1);
        let cube = Object::insert(&mut world, &rigid(Solid::between([-0.01; 3], [0.01; 3])), &above, &[], false);
        (0..150).for_each(|_| world.step());
        let rest = cube.pose(&world).translation;
        assert!((rest.z - 0.014).abs() < 0.002 && rest.x.abs() < 0.046 && rest.y.abs() < 0.063, "{rest}");
    }
}
