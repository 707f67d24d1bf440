//! Parts are reconstructed one by one, so they may overlap a little. A simulator would push them apart.

use akb_geometry::Object;
use akb_objects::modelling::Lattice;
use akb_objects::{Estimate, Joint, Piece};

/// Between a part and those that move on it, in metres.
const CLEARANCE: f64 = 0.002;
/// A joint's range is swept in so many steps.
const STEPS: u32 = 16;

/// Convex pieces in the frame of the part's box, which keep out of the way of its children.
pub fn of_part(estimate: &Estimate<Object>, shapes: &[Lattice], joints: &[Joint], index: usize) -> Vec<Piece> {
    let (mut shape, to_part) = (shapes[index].clone(), estimate.parts[index].pose.inverse());
    for (seen, joint) in estimate.joints.iter().zip(joints).filter(|(seen, _)| seen.parent == index) {
        let openings = (0..=STEPS).map(|step| joint.opened(f64::from(step) / f64::from(STEPS)));
        let poses =
            openings.map(|opening| to_part * seen.motion(opening - seen.opening) * estimate.parts[seen.child].pose);
        shape = shape.cleared_of(&shapes[seen.child], &poses.collect::<Vec<_>>(), CLEARANCE);
    }
    shape.convex_pieces().into_iter().map(|solid| Piece::new(solid, None)).collect()
}
