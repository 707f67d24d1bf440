use akb_geometry::{Base, Camera};
use nalgebra::{Point3, Vector3};

use super::*;

fn nanoseconds(seconds: f64) -> i64 {
    (seconds * 1e9).round() as i64
}

fn stamped(parent: &str, child: &str, seconds: f64, pose: Isometry3<f64>) -> TransformStamped {
    message(&convert::stamp(nanoseconds(seconds)), [Link { parent, child, pose }]).transforms.remove(0)
}

fn hand_at(seconds: f64, x: f64) -> TransformStamped {
    stamped("base", "hand", seconds, Isometry3::translation(x, 0.0, 0.0))
}

fn tree_of(moving: &[TransformStamped]) -> Tree {
    let mut tree = Tree::default();
    moving.iter().for_each(|link| tree.insert(link, false).unwrap());
    tree
}

fn hand_x(tree: &Tree, seconds: f64) -> Result<f64, TfError> {
    tree.lookup("hand", "base", nanoseconds(seconds)).map(|pose| pose.translation.x)
}

#[test]
fn a_lookup_goes_up_one_branch_and_down_another() {
    let turned = Isometry3::new(Vector3::x(), Vector3::z() * std::f64::consts::FRAC_PI_2);
    let tree = tree_of(&[
        stamped("world", "base", 0.5, turned),
        stamped("base", "hand", 1.0, turned),
        stamped("hand", "/camera", 1.0, Isometry3::translation(2.0, 0.0, 0.0)),
        stamped("base", "table", 1.0, Isometry3::translation(0.0, 0.0, 1.0)),
    ]);
    let seen = tree.lookup("camera", "table", nanoseconds(1.0)).unwrap() * Point3::new(1.0, 0.0, 0.0);
    assert!((seen - Point3::new(1.0, 3.0, -1.0)).norm() < 1e-12, "{seen}");
    assert!(matches!(tree.lookup("camera", "moon", 0), Err(TfError::Unconnected { .. })));
}

#[test]
fn a_loop_is_an_error_and_no_hang() {
    let tree = tree_of(&[hand_at(1.0, 0.0), stamped("hand", "base", 1.0, Isometry3::identity())]);
    assert!(matches!(hand_x(&tree, 1.0), Err(TfError::Loop { .. })));
}

#[test]
fn static_tf_late() {
    let mut tree = Tree::default();
    tree.insert(&hand_at(0.0, 0.25), true).unwrap();
    assert_eq!((hand_x(&tree, 0.0), hand_x(&tree, 1.7e9)), (Ok(0.25), Ok(0.25)));
}

#[tokio::test]
async fn tf_behind_data() {
    let (sender, tree) = watch::channel(tree_of(&[hand_at(1.000, 0.0)]));
    let listener = Listener(tree);
    let look =
        async |seconds| listener.lookup::<Camera, Base>("hand", "base", &convert::stamp(nanoseconds(seconds))).await;
    let arrive = async { sender.send_modify(|tree| tree.insert(&hand_at(1.010, 1.0), false).unwrap()) };
    let (found, ()) = tokio::join!(biased; look(1.004), arrive);
    assert!((found.unwrap().isometry.translation.x - 0.4).abs() < 1e-9);
    assert!(matches!(look(1.014).await, Err(TfError::NotYet { .. })));
}

#[test]
fn time_jumps_back() {
    let mut tree = tree_of(&[hand_at(29.0, 29.0), hand_at(30.0, 30.0)]);
    tree.insert(&stamped("hand", "camera", 0.0, Isometry3::identity()), true).unwrap();
    tree.insert(&hand_at(0.0, 0.0), false).unwrap();
    assert!(matches!(hand_x(&tree, 0.5), Err(TfError::NotYet { .. })), "interpolated across the jump");
    tree.insert(&hand_at(1.0, 4.0), false).unwrap();
    assert_eq!(tree.lookup("camera", "base", nanoseconds(0.5)).unwrap().translation.x, 2.0);
}

#[test]
fn mixed_clocks() {
    let error = hand_x(&tree_of(&[hand_at(3.0, 0.0)]), 1.7e9).unwrap_err().to_string();
    assert!(["1700000000.000 s", "3.000 s", "use_sim_time"].iter().all(|part| error.contains(part)), "{error}");
}

#[test]
fn bad_transform() {
    let mut tree = tree_of(&[hand_at(1.0, 0.5)]);
    let mut no_rotation = hand_at(1.0, 9.0);
    no_rotation.transform.rotation.w = 0.0;
    for bad in [hand_at(1.0, f64::NAN), no_rotation, stamped("hand", "hand", 1.0, Isometry3::identity())] {
        assert!(tree.insert(&bad, false).unwrap_err().to_string().contains("ignored the transform from 'hand'"));
        assert_eq!(hand_x(&tree, 1.0), Ok(0.5));
    }
}

#[test]
fn old_transforms_are_forgotten() {
    let tree = tree_of(&(0..30).map(|second| hand_at(second.into(), second.into())).collect::<Vec<_>>());
    assert_eq!(hand_x(&tree, 20.5), Ok(20.5));
    assert!(matches!(hand_x(&tree, 5.0), Err(TfError::Forgotten { .. })));
}

#[test]
fn a_camera_is_placed_by_the_top_of_its_own_tree_wherever_that_hangs() {
    let link = |parent, child| stamped(parent, child, 1.0, Isometry3::identity());
    for parent in ["world", "base", "hand"] {
        // The hand is not yet joined to the base, as before the arm's first state.
        let mut tree = tree_of(&[link("world", "base"), link("body", "optical")]);
        assert_eq!(tree.top_outside("optical", ["base", "hand"]), "body");
        tree.insert(&link(parent, "body"), true).unwrap();
        assert_eq!(tree.top_outside("optical", ["base", "hand"]), "body");
    }
}
