//! Preprocessing, on scenes that only the simulator's camera can make.

use akb_geometry::{Base, Bounds, Camera, Solid, Transform, seeded};
use akb_sim::camera::{ColoredSolid, Rendering, SensorNoise, render};
use akb_vision::{DepthImage, Frame, Intrinsics, ObjectCloud, PixelBox, PreprocessConfig, find_objects};
use nalgebra::Point3;

fn camera() -> Transform<Camera, Base> {
    Transform::looking_at(Point3::new(0.45, 0.0, 0.35), Point3::new(0.0, 0.0, 0.05))
}

fn block(y: f64) -> Solid {
    Solid::between([-0.05, y - 0.05, 0.0], [0.05, y + 0.05, 0.1])
}

/// On a table before a wall.
fn view_of(things: &[Solid]) -> Rendering {
    let room =
        [Solid::between([-0.6, -1.0, -0.1], [0.4, 1.0, 0.0]), Solid::between([-0.7, -2.0, -1.0], [-0.6, 2.0, 2.0])];
    let solids: Vec<_> =
        things.iter().chain(&room).cloned().map(|solid| ColoredSolid { solid, color: [128; 3] }).collect();
    render(&solids, &Intrinsics::centered(640, 480, 600.0), &camera())
}

fn noisy_objects(things: &[Solid], config: &PreprocessConfig) -> Vec<ObjectCloud> {
    let frame = SensorNoise::default().capture(&view_of(things), false, &mut seeded(0, 0)).unwrap();
    find_objects(&frame, config).unwrap().into_iter().filter(|object| !object.is_faint).collect()
}

fn extent(object: &ObjectCloud) -> Bounds {
    Bounds::around(object.points.transformed(&camera()).iter().map(|point| point.cast()))
}

fn share_on(object: &ObjectCloud, thing: Solid) -> f64 {
    let points = object.points.transformed(&camera());
    points.iter().filter(|point| thing.distance(&point.cast()) < 0.005).count() as f64 / points.len() as f64
}

#[test]
fn each_thing_is_one_cloud_on_the_table_and_the_room_is_none() {
    assert_eq!(noisy_objects(&[], &PreprocessConfig::default()), []);
    let objects = noisy_objects(&[block(-0.1), block(0.1)], &PreprocessConfig::default());
    assert_eq!(objects.len(), 2);
    for object in objects {
        // The rest is the blur around its foot, which cannot be told from something thin.
        let share = share_on(&object, block(-0.1)).max(share_on(&object, block(0.1)));
        assert!(share > 0.96, "{share}");
        assert!((camera().isometry * object.support.normal.cast::<f64>()).z > 0.999);
    }
}

#[test]
fn a_2d_box_chooses_one_thing_or_joins_two() {
    let shares_within = |corners| {
        let config = PreprocessConfig { region: Some(PixelBox(corners)), ..Default::default() };
        let [object] = &noisy_objects(&[block(-0.1), block(0.1)], &config)[..] else { panic!("not one object") };
        [-0.1, 0.1].map(|y| (share_on(object, block(y)) * 10.0).round())
    };
    assert_eq!((shares_within([0, 0, 320, 480]), shares_within([0, 0, 640, 480])), ([10.0, 0.0], [5.0, 5.0]));
}

#[test]
fn flying_pixels() {
    let view = view_of(&[block(0.0)]);
    // Around the block's outline, each pixel is halfway between it and what lies behind.
    let blended = (0..view.depth.len()).map(|pixel| {
        let beside =
            [pixel.saturating_sub(1), pixel + 1, pixel + 640].into_iter().find(|&at| view.seen.get(at) == Some(&0));
        beside
            .filter(|_| view.seen[pixel] != 0)
            .map_or(view.depth[pixel], |at| (view.depth[pixel] + view.depth[at]) / 2.0)
    });
    let frame = Frame::new(DepthImage::new(640, 480, blended.collect()), view.intrinsics, None).unwrap();
    let [object] = &find_objects(&frame, &PreprocessConfig::default()).unwrap()[..] else { panic!("not one object") };
    assert!(extent(object).size().xy().add_scalar(-0.1).amax() < 0.005, "{:?}", extent(object));
}

fn is_level(object: &ObjectCloud) -> bool {
    (camera().isometry * object.support.normal.cast::<f64>()).z > 0.995
}

fn objects_among(solids: &[Solid]) -> Vec<ObjectCloud> {
    let solids: Vec<_> = solids.iter().cloned().map(|solid| ColoredSolid { solid, color: [128; 3] }).collect();
    let view = render(&solids, &Intrinsics::centered(640, 480, 600.0), &camera());
    find_objects(
        &SensorNoise::default().capture(&view, false, &mut seeded(0, 0)).unwrap(),
        &PreprocessConfig::default(),
    )
    .unwrap()
}

#[test]
fn a_thing_stands_on_its_shelf_and_not_on_the_wall_or_the_floor() {
    let shelf = Solid::between([-0.07, -0.18, -0.02], [0.14, 0.18, 0.0]);
    let wall = Solid::between([-0.2, -2.0, -1.0], [-0.07, 2.0, 2.0]);
    let object = objects_among(&[block(0.0), shelf, wall]).remove(0);
    assert!(is_level(&object) && share_on(&object, block(0.0)) > 0.9);
}

#[test]
fn a_thing_stands_on_a_low_stool_and_the_edges_against_the_floor_are_no_surfaces() {
    let stool = Solid::between([-0.12, -0.12, -0.02], [0.12, 0.12, 0.0]);
    let floor = Solid::between([-3.0, -3.0, -1.0], [3.0, 3.0, -0.33]);
    let object = objects_among(&[block(0.0), stool, floor]).remove(0);
    assert!(is_level(&object) && share_on(&object, block(0.0)) > 0.9);
}

#[test]
fn with_no_surface_in_view_a_thing_stands_on_its_own_foot() {
    let thing = Solid::between([-0.06, -0.08, 0.0], [0.06, 0.08, 0.12])
        .moved(&nalgebra::Isometry3::rotation(nalgebra::Vector3::z() * 0.5));
    let [object] = &objects_among(&[thing])[..] else { panic!("not one object") };
    let foot = camera().isometry * object.support.project(&object.points.centroid()).cast::<f64>();
    assert!(is_level(object) && foot.z.abs() < 0.01, "{foot}");
}

#[test]
fn neighbours_two_centimetres_apart_are_one_cloud_of_two_pieces() {
    let [object] = &noisy_objects(&[block(-0.06), block(0.06)], &PreprocessConfig::default())[..] else {
        panic!("not one cloud")
    };
    let shares: Vec<_> = object.pieces().iter().map(|piece| share_on(piece, block(0.06)).round()).collect();
    assert!(shares == [0.0, 1.0] || shares == [1.0, 0.0], "{shares:?}");
}

#[test]
fn the_robots_body_is_left_out() {
    let finger = Solid::between([-0.01, -0.01, 0.1], [0.01, 0.01, 0.3]);
    let config = PreprocessConfig { robot: vec![finger.moved(&camera().inverse().isometry)], ..Default::default() };
    let [object] = &noisy_objects(&[block(0.0), finger], &config)[..] else { panic!("not one object") };
    assert!(extent(object).max.z < 0.105);
}

#[test]
fn what_is_lower_than_the_tables_bend_is_found_as_faint() {
    let ruler = Solid::between([-0.015, -0.08, 0.0], [0.015, 0.08, 0.005]);
    let objects = objects_among(&[ruler.clone(), Solid::between([-0.6, -1.0, -0.1], [0.4, 1.0, 0.0])]);
    assert!(objects[0].is_faint && share_on(&objects[0], ruler) > 0.9 && extent(&objects[0]).size().y > 0.14);
}
