use std::ops::Range;

use super::NetworkConfig;

/// What each point votes on. Vectors are in the `Support` frame, and lengths in units of `Input::scale`.
///
/// NOCS are coordinates in the closed object's bounding box, from -0.5 to 0.5 along each axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Head {
    /// Background, then each part.
    Label,
    /// Three for each label.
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
    /// The logarithm of the closed object's size.
    Size,
    /// The lower and upper corners of the point's part, in NOCS.
    PartBox,
    /// In radians for a joint that turns.
    Opening,
}

/// Where each head lies in the network's output.
#[derive(Clone, Debug)]
pub struct Heads {
    starts: [usize; 12],
}

impl Heads {
    pub fn new(config: &NetworkConfig) -> Self {
        let labels = config.parts + 1;
        let widths = [labels, 3 * labels, 4, 1, 3, 3, config.categories.len() + 1, 2, 3, 6, 1];
        Self { starts: std::array::from_fn(|head| widths[..head].iter().sum()) }
    }

    pub fn channels(&self, head: Head) -> Range<usize> {
        self.starts[head as usize]..self.starts[head as usize + 1]
    }

    /// The NOCS channels of one part.
    pub fn nocs(&self, part: usize) -> Range<usize> {
        let start = self.channels(Head::Nocs).start + 3 * (part + 1);
        start..start + 3
    }

    pub fn width(&self) -> usize {
        self.starts[self.starts.len() - 1]
    }
}
