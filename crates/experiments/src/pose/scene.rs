use std::f64::consts::{PI, TAU};

use akb_geometry::{Base, Bounds, Camera, Random, Solid, Transform, seeded};
use akb_objects::{Estimate, Family, Model, Split, Variety, generate};
use akb_sim::camera::{ColoredSolid, Rendering, SensorNoise, render};
use akb_vision::{Frame, Intrinsics, PixelBox};
use nalgebra::{Isometry3, Point3, Vector3};
use rand::RngExt;

use super::clutter::{furnish, overflow, rigid_thing};

const TABLE_COLOR: [u8; 3] = [196, 178, 150];
const CLUTTER_COLOR: [u8; 3] = [150, 155, 160];

/// One generated object among clutter on a table, as a random stereo camera sees it.
pub struct Scene {
    pub model: Model,
    pub truth: Estimate<Camera>,
    /// The object's solids come first, then the clutter and the room.
    pub view: Rendering,
    /// `None` if the camera saw nothing at all.
    pub frame: Option<Frame>,
    /// For each of the object's solids, its part.
    parts: Vec<usize>,
    solids: Vec<ColoredSolid>,
    /// How many of `solids` are the object's or clutter.
    loose: usize,
    camera: Transform<Camera, Base>,
}

impl Scene {
    /// The same arguments always give the same scene. The splits share neither objects nor scenes.
    pub fn draw(split: Split, seed: u64, index: u64) -> Self {
        Self::draw_through(None, split, seed, index)
    }

    /// With `lens` in place of a small image around the object.
    pub fn draw_through(lens: Option<Intrinsics>, split: Split, seed: u64, index: u64) -> Self {
        let random = &mut seeded(seed, 2 * index + split as u64);
        let family = [Family::Box, Family::Drawer][random.random_range(0..2)];
        let mut model = generate(family, split.number(random.random()), &Variety { plain: true, ..family.variety() });
        furnish(&mut model, random);
        let opening = draw_opening(&model, random);
        let mut solids: Vec<_> = ColoredSolid::of_model(&model, &model.part_motions(&[opening])).collect();
        let parts: Vec<_> = model.parts.iter().enumerate().flat_map(|(n, part)| vec![n; part.pieces().len()]).collect();
        let extent = Bounds::around(solids.iter().flat_map(|one| one.solid.corners()));

        let clutter = overflow(&model, opening, random).into_iter().chain(scatter_clutter(&extent, random));
        solids.extend(clutter.map(|solid| ColoredSolid { solid, color: CLUTTER_COLOR }));
        let (camera, intrinsics) = draw_camera(&extent, random);
        let loose = solids.len();
        solids.extend(room(&extent, &camera, random).map(|solid| ColoredSolid { solid, color: TABLE_COLOR }));

        let mut view = render(&solids, &lens.unwrap_or(intrinsics), &camera);
        if random.random_bool(0.15) {
            // Dark, shiny and clear panels return no depth.
            let lost = random.random_range(0..parts.len() as u32);
            view.depth
                .iter_mut()
                .zip(&view.seen)
                .filter(|(_, seen)| **seen == lost)
                .for_each(|(depth, _)| *depth = f32::INFINITY);
        }
        let frame = SensorNoise::draw(random).capture(&view, false, random).ok();
        // The object stands at the world's origin.
        let truth = Estimate::from_model(&model, &Transform::new(camera.inverse().isometry), &[opening]);
        Self { model, truth, view, frame, parts, solids, loose, camera }
    }

    /// The part that a measured point belongs to, if it is nearer to the object than to the clutter.
    pub fn part_at(&self, point: &Point3<f64>) -> Option<usize> {
        let point = self.camera.isometry * point;
        let distances = self.solids[..self.loose].iter().map(|one| one.solid.distance(&point));
        let (nearest, distance) = distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1))?;
        self.parts.get(nearest).copied().filter(|_| distance < 0.02)
    }

    /// The part that each pixel sees.
    pub fn part_image(&self) -> impl Iterator<Item = Option<usize>> {
        (self.view.seen.iter().zip(&self.view.depth))
            .map(|(&seen, depth)| self.parts.get(seen as usize).copied().filter(|_| depth.is_finite()))
    }

    /// The box that a detector would draw around the object.
    pub fn detection(&self) -> PixelBox {
        let width = self.view.intrinsics.width;
        let pixels =
            (0..).zip(self.part_image()).filter_map(|(pixel, part)| part.map(|_| (pixel % width, pixel / width)));
        PixelBox(pixels.fold([u32::MAX, u32::MAX, 0, 0], |[x0, y0, x1, y1], (x, y)| {
            [x0.min(x.saturating_sub(2)), y0.min(y.saturating_sub(2)), x1.max(x + 3), y1.max(y + 3)]
        }))
    }
}

fn draw_opening(model: &Model, random: &mut Random) -> f64 {
    let joint = &model.joints[0];
    if random.random_bool(0.06) {
        return 0.0;
    }
    if !joint.kind.turns() {
        return 0.012 + (joint.limits[1] - 0.012) * random.random::<f64>().powf(1.3);
    }
    // Real lids swing on until they rest on the table, whatever the generator's limit.
    let clears_table = |angle: &f64| {
        let motion = model.part_motions(&[*angle])[1];
        model.parts[1].solids().flat_map(|solid| solid.moved(&motion).corners()).all(|corner| corner.z > -0.002)
    };
    let wanted = random.random_range(12.0..200.0f64).to_radians();
    std::iter::successors(Some(wanted), |angle| Some(angle - 0.03).filter(|&angle| angle > 0.0))
        .find(clears_table)
        .unwrap_or(0.0)
}

/// Rigid things around the object, some of them so close that they become one cloud with it.
fn scatter_clutter(object: &Bounds, random: &mut Random) -> impl Iterator<Item = Solid> + use<> {
    let mut solids = Vec::new();
    for _ in 0..random.random_range(-2..5) {
        let (mut thing, radius) = rigid_thing(random);
        if random.random_bool(0.25) {
            // A heap, which is easily taken for a base and a lid.
            let lean =
                Isometry3::new(Vector3::new(0.6 * radius, 0.0, 0.01), Vector3::y() * random.random_range(-0.6..0.1));
            thing.extend(rigid_thing(random).0.iter().map(|solid| solid.moved(&lean)));
        }
        let (sin, cos) = random.random_range(0.0..TAU).sin_cos();
        let half = object.size() / 2.0 + Vector3::repeat(0.85 * radius + random.random_range(0.0..0.16));
        let distance = (half.x / cos.abs()).min(half.y / sin.abs());
        let place = Vector3::new(object.center().x + distance * cos, object.center().y + distance * sin, 0.0);
        let pose = Isometry3::new(place, Vector3::z() * random.random_range(0.0..TAU));
        solids.extend(thing.iter().map(|solid| solid.moved(&pose)));
    }
    solids.into_iter()
}

/// The image is only as large as the object's surroundings, at about the resolution that preprocessing thins to.
fn draw_camera(object: &Bounds, random: &mut Random) -> (Transform<Camera, Base>, Intrinsics) {
    let size = object.size().norm();
    let distance = (0.3 + size) * random.random_range(0.0..0.85f64).exp();
    let elevation = (random.random_range(7.0..45.0f64) + random.random_range(7.0..42.0)).to_radians();
    // People mostly turn an object's front to the camera.
    let azimuth = random.random_range(-PI..PI) * if random.random_bool(0.35) { 0.5 } else { 1.0 };
    let direction = Vector3::new(elevation.cos() * azimuth.cos(), elevation.cos() * azimuth.sin(), elevation.sin());
    let miss = if random.random_bool(0.1) { 0.16 } else { 0.03 };
    let target = object.center() + Vector3::from_fn(|_, _| random.random_range(-miss..miss));
    let roll = Transform::<Camera, Camera>::new(Isometry3::rotation(Vector3::z() * random.random_range(-0.2..0.2)));
    let focal_length = random.random_range(220.0..340.0);
    let width = (focal_length * (size + 0.3) / distance) as u32;
    let camera = Transform::looking_at(object.center() + distance * direction, target) * roll;
    (camera, Intrinsics::centered(width, width * 5 / 6, focal_length))
}

/// The table and, sometimes, a wall behind the object.
fn room(object: &Bounds, camera: &Transform<Camera, Base>, random: &mut Random) -> impl Iterator<Item = Solid> + use<> {
    let (reach, toward) = (object.size().xy().norm() / 2.0, camera.isometry.translation);
    let facing = toward.y.atan2(toward.x) + random.random_range(-0.8..0.8);
    let pose = Isometry3::new(Vector3::new(object.center().x, object.center().y, 0.0), Vector3::z() * facing);
    let [back, left, front, right] = [(); 4].map(|()| reach + random.random_range(0.02..0.7));
    let table = Solid::between([-back, -left, -0.03], [front, right, 0.0]);
    let wall = random.random_bool(0.25).then(|| Solid::between([-back - 0.1, -2.0, -1.0], [-back, 2.0, 2.0]));
    [Some(table), wall].into_iter().flatten().map(move |solid| solid.moved(&pose))
}
