use akb_geometry::{Base, Bounds, Camera, Random, Solid, Transform, seeded};
use akb_objects::{Estimate, Family, Model, Split, generate};
use akb_sim::camera::{ColoredSolid, SensorNoise, render};
use akb_vision::Intrinsics;
use nalgebra::{Isometry3, Vector3};
use rand::RngExt;

use super::{Owner, Scene, Subject, Truth, clutter, room};

const ROOM_COLOR: [u8; 3] = [196, 178, 150];
const CLUTTER_COLOR: [u8; 3] = [150, 155, 160];
/// A joint that is not closed is open by at least this, in radians or metres.
const LEAST_TURN: f64 = 0.14;
const LEAST_TRAVEL: f64 = 0.008;

/// An object among others on a table, and the stereo camera that looks at it.
pub struct Stage {
    /// The first is what the camera aims at.
    pub objects: Vec<Placed>,
    pub props: Vec<ColoredSolid>,
    /// Where the robot is believed to be. Its true body is among the props.
    pub robot: Vec<Solid>,
    pub camera: Transform<Camera, Base>,
    pub lens: Intrinsics,
    pub noise: SensorNoise,
    /// A solid that gives no depth, as dark, shiny and clear things do.
    pub lost: Option<u32>,
}

pub struct Placed {
    pub model: Model,
    pub pose: Isometry3<f64>,
    pub openings: Vec<f64>,
    pub is_foreign: bool,
}

impl Stage {
    /// With the source of its noise. The same arguments always give the same, and the splits share no generated object.
    pub fn draw(subject: Subject, split: Split, seed: u64, index: u64) -> (Self, Random) {
        let mut source = seeded(seed, 2 * index + split as u64);
        let random = &mut source;
        let mut objects = vec![Placed::draw(subject, split, random)];
        let extent = objects[0].extent();
        let mut clutter = clutter::scatter(&extent, random);
        if objects[0].model.category == Family::Box.name() && objects[0].openings[0] > 1.6 && random.random_bool(0.25) {
            clutter.extend(clutter::overflow(objects[0].model.parts[0].bounds, random));
        }
        for _ in 0..random.random_range(-3..3) {
            let mut neighbor = Placed::draw(Subject::Generated, split, random);
            let own = neighbor.extent();
            neighbor.pose = clutter::place_beside(&extent, 0.55 * own.size().xy().norm(), random)
                * Isometry3::from(-own.center().xy().coords.push(0.0));
            objects.push(neighbor);
        }
        let (camera, lens) = room::draw_camera(&extent, random);
        let arm = if random.random_bool(0.1) { room::draw_arm(&extent, random) } else { Vec::new() };
        let miscalibration = Isometry3::from(Vector3::from_fn(|_, _| random.random_range(-0.008..0.008)));
        let robot = if random.random_bool(0.7) {
            arm.iter().map(|solid| solid.moved(&miscalibration)).collect()
        } else {
            Vec::new()
        };
        let paint = |solids: Vec<Solid>, color| solids.into_iter().map(move |solid| ColoredSolid { solid, color });
        let props = paint(room::draw_room(&extent, &camera, random), ROOM_COLOR)
            .chain(paint([clutter, arm].concat(), CLUTTER_COLOR));
        let pieces = objects[0].model.parts.iter().map(|part| part.pieces().len() as u32).sum();
        let lost = random.random_bool(0.12).then(|| random.random_range(0..pieces));
        (Self { objects, props: props.collect(), robot, camera, lens, noise: SensorNoise::draw(random), lost }, source)
    }

    /// With a whole image, as a camera gives it, in place of the small one that is enough to learn from.
    pub fn uncropped(mut self) -> Self {
        self.lens = Intrinsics::centered(self.lens.width.max(424), self.lens.height.max(318), self.lens.fx);
        self
    }

    /// Five test objects, half open, before a RealSense at 1280×720. The first is a box.
    pub fn busy_table(seed: u64) -> Self {
        let families = [Family::Box, Family::Drawer, Family::Laptop, Family::Bottle, Family::Stapler];
        let places = [[0.1, 0.0], [-0.3, -0.36], [-0.32, 0.3], [0.14, 0.32], [0.14, -0.34]];
        let place = |(family, [x, y]): (Family, [f64; 2])| {
            let mut model = generate(family, Split::Test.number(seed), &family.variety());
            model.merge_rigid_parts();
            model.scale((0.24 / model.bounds().size().max()).min(1.0));
            Placed {
                openings: model.opened(0.5),
                model,
                pose: Isometry3::new(Vector3::new(x, y, 0.0), Vector3::z() * 0.5),
                is_foreign: false,
            }
        };
        Self {
            objects: families.into_iter().zip(places).map(place).collect(),
            props: vec![ColoredSolid {
                solid: Solid::between([-0.8, -1.2, -0.03], [0.6, 1.2, 0.0]),
                color: ROOM_COLOR,
            }],
            robot: Vec::new(),
            camera: Transform::looking_at([0.62, 0.0, 0.6].into(), [-0.05, 0.0, 0.03].into()),
            lens: Intrinsics::centered(1280, 720, 915.0),
            noise: SensorNoise::default(),
            lost: None,
        }
    }

    /// `None` if the camera sees nothing at all.
    pub fn shoot(&self, with_color: bool, random: &mut Random) -> Option<Scene> {
        let (mut solids, mut owners) = (Vec::new(), Vec::new());
        for (placed, object) in self.objects.iter().zip(0..) {
            solids.extend(placed.solids());
            for (own, part) in placed.model.parts.iter().zip(0..) {
                let sticks_out =
                    |piece: Bounds| (piece.max - own.bounds.max).max().max((own.bounds.min - piece.min).max()) > 0.0035;
                owners.extend(own.solids().map(|solid| Owner { object, part, sticks_out: sticks_out(solid.bounds()) }));
            }
        }
        solids.extend(self.props.iter().cloned());
        let mut view = render(&solids, &self.lens, &self.camera);
        let owners = view
            .seen
            .iter()
            .zip(&view.depth)
            .map(|(&seen, depth)| owners.get(seen as usize).copied().filter(|_| depth.is_finite()))
            .collect();
        view.depth
            .iter_mut()
            .zip(&view.seen)
            .filter(|(_, seen)| Some(**seen) == self.lost)
            .for_each(|(depth, _)| *depth = f32::INFINITY);
        let to_camera = self.camera.inverse().isometry;
        let truth = |(index, Placed { model, pose, openings, is_foreign }): (usize, &Placed)| Truth {
            name: model.name.clone(),
            estimate: Estimate::from_model(model, &Transform::new(to_camera * pose), openings),
            is_foreign: *is_foreign,
            is_scored: index == 0,
        };
        Some(Scene {
            frame: self.noise.capture(&view, with_color, random).ok()?,
            objects: self.objects.iter().enumerate().map(truth).collect(),
            robot: self.robot.iter().map(|solid| solid.moved(&to_camera)).collect(),
            exact_depth: view.depth,
            owners,
        })
    }
}

impl Placed {
    /// At the origin. Of several joints some are closed, and none opens into the table.
    pub fn draw(subject: Subject, split: Split, random: &mut Random) -> Self {
        let model = subject.draw(split, random);
        let openings = vec![0.0; model.joints.len()];
        let mut placed =
            Self { model, pose: Isometry3::identity(), openings, is_foreign: matches!(subject, Subject::Own(_)) };
        if placed.openings.is_empty() {
            return placed;
        }
        let (is_closed, surely_open) = (random.random_bool(0.08), random.random_range(0..placed.openings.len()));
        let surely_open = placed.model.joints[surely_open].mimic.map_or(surely_open, |mimic| mimic.leader);
        for (index, joint) in placed.model.joints.clone().iter().enumerate() {
            // Glasses lie with both temples out more often than a chest has all its drawers out.
            if is_closed || index != surely_open && random.random_bool(if joint.kind.turns() { 0.3 } else { 0.55 }) {
                continue;
            }
            let (least, bias) = if joint.kind.turns() { (LEAST_TURN, 1.0) } else { (LEAST_TRAVEL, 1.2) };
            let least = least.min(joint.opened(0.5));
            placed.openings[index] = least + (joint.opened(1.0) - least) * random.random::<f64>().powf(bias);
            while placed.openings[index] > least && placed.lowest(joint.child) < -0.002 {
                placed.openings[index] = (placed.openings[index] - 0.04).max(least);
            }
        }
        placed
    }

    pub fn extent(&self) -> Bounds {
        Bounds::enclosing(self.solids().iter().map(|one| one.solid.bounds()))
    }

    fn lowest(&self, part: usize) -> f64 {
        let motion = self.model.part_motions(&self.openings)[part];
        self.model.parts[part].solids().map(|solid| solid.moved(&motion).bounds().min.z).fold(0.0, f64::min)
    }

    fn solids(&self) -> Vec<ColoredSolid> {
        let motions: Vec<_> = self.model.part_motions(&self.openings).iter().map(|motion| self.pose * motion).collect();
        ColoredSolid::of_model(&self.model, &motions).collect()
    }
}
