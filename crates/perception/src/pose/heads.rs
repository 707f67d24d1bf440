use std::ops::Range;

use super::NetworkConfig;

/// What each point votes on. Vectors are in the `Support` frame, and lengths in units of `Input::scale`.
///
/// NOCS are coordinates in the closed object's bounding box, from -0.5 to 0.5 along each axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Head {
    /// The background, the base, a part that moves on the base, or one that moves on such a part. It means nothing
    /// if the category is rigid.
    Label,
    /// Three for each label but the background.
    Nocs,
    /// Of the joint that moves the point's part, in the order of `JointKind::ALL`.
    JointType,
    /// 1 on a hinge, falling to 0 at a distance of 1.
    Heatmap,
    /// From the point to the nearest point of the hinge.
    Offset,
    Axis,
    // The paper's heads end here. The rest describe what the camera cannot see, such as a drawer's length.
    /// Rigid, then each of `NetworkConfig::categories`.
    Category,
    /// The direction of the object's front, in the support plane.
    Front,
    /// That direction at four times its angle, which shows how the object's sides lie even if its front does not.
    Sides,
    /// The logarithm of the closed object's size.
    Size,
    /// The lower and upper corners of the point's part, in NOCS.
    PartBox,
    /// In radians for a joint that turns.
    Opening,
    /// The middle of the hinge, in NOCS.
    Hinge,
    /// The log-odds that the point lies on a face of its part's box.
    OnFace,
    /// The log-odds that the point's own votes on the front and the axis are right.
    Sure,
    /// The log-odds that the point lies on an open object that the other votes are not about: a small neighbour, or a piece
    /// whose rest is in another cloud.
    Stray,
}

/// How many joints deep a part may be.
pub const MAX_DEPTH: usize = 2;

/// Where each head lies in the network's output.
#[derive(Clone, Debug)]
pub struct Heads {
    starts: [usize; 17],
}

impl Heads {
    pub fn new(config: &NetworkConfig) -> Self {
        let widths =
            [MAX_DEPTH + 2, 3 * (MAX_DEPTH + 1), 4, 1, 3, 3, config.categories.len() + 1, 2, 2, 3, 6, 1, 3, 1, 1, 1];
        Self { starts: std::array::from_fn(|head| widths[..head].iter().sum()) }
    }

    pub fn channels(&self, head: Head) -> Range<usize> {
        self.starts[head as usize]..self.starts[head as usize + 1]
    }

    /// The NOCS channels of a part that is `depth` joints from the base.
    pub fn nocs(&self, depth: usize) -> Range<usize> {
        let start = self.channels(Head::Nocs).start + 3 * depth;
        start..start + 3
    }

    pub fn width(&self) -> usize {
        self.starts[self.starts.len() - 1]
    }
}
