use nalgebra::{DVector, Isometry3, Point3, Translation3, UnitVector3, Vector3};

use akb_geometry::Bounds;
use akb_objects::{JointEstimate, JointKind, PartEstimate};

/// A joint, which moves the part after those of the links before it. The solver does not change these.
#[derive(Clone, Copy)]
pub struct Link {
    pub parent: usize,
    pub kind: JointKind,
    /// In the `Object` frame.
    pub axis: UnitVector3<f64>,
}

/// An upright object on its support. Each part's pose follows from the base's and from one opening, so no hypothesis
/// can break a joint.
#[derive(Clone)]
pub struct Hypothesis {
    pub yaw: f64,
    pub position: [f64; 2],
    /// Of the closed object.
    pub size: Vector3<f64>,
    /// In NOCS: the base's, then each link's.
    pub boxes: Vec<Bounds>,
    /// For each link, a point of its axis in NOCS, and its opening.
    pub joints: Vec<(Point3<f64>, f64)>,
}

impl Hypothesis {
    pub fn pack(&self) -> DVector<f64> {
        let whole = [self.yaw].into_iter().chain(self.position).chain(self.size.iter().map(|side| side.ln()));
        let boxes = self.boxes.iter().flat_map(|bounds| bounds.min.iter().chain(bounds.max.iter()).copied());
        let joints = self.joints.iter().flat_map(|(point, opening)| [point.x, point.y, point.z, *opening]);
        DVector::from_vec(whole.chain(boxes).chain(joints).collect())
    }

    pub fn unpack(state: &DVector<f64>, links: usize) -> Self {
        let (whole, rest) = state.as_slice().split_at(6);
        let (boxes, joints) = rest.split_at(6 * (links + 1));
        Self {
            yaw: whole[0],
            position: [whole[1], whole[2]],
            size: Vector3::from_column_slice(&whole[3..]).map(f64::exp),
            boxes: boxes
                .chunks(6)
                .map(|ends| Bounds::new(Point3::from_slice(&ends[..3]), Point3::from_slice(&ends[3..])))
                .collect(),
            joints: joints.chunks(4).map(|joint| (Point3::from_slice(&joint[..3]), joint[3])).collect(),
        }
    }

    /// From NOCS to the `Object` frame.
    #[inline]
    pub fn at(&self, nocs: &Point3<f64>) -> Point3<f64> {
        (nocs.coords + Vector3::z() / 2.0).component_mul(&self.size).into()
    }

    /// From the `Object` frame to the `Support` frame, for the base and then for each link's part.
    pub fn motions(&self, links: &[Link]) -> Vec<Isometry3<f64>> {
        let base = Isometry3::new(Vector3::new(self.position[0], self.position[1], 0.0), Vector3::z() * self.yaw);
        let mut motions = vec![base];
        for (link, (point, opening)) in links.iter().zip(&self.joints) {
            motions.push(motions[link.parent] * link.kind.motion(&link.axis, &self.at(point), *opening));
        }
        motions
    }

    /// Unnamed.
    pub fn parts(&self, motions: &[Isometry3<f64>]) -> Vec<PartEstimate> {
        let part = |(bounds, motion): (&Bounds, &Isometry3<f64>)| PartEstimate {
            name: String::new(),
            pose: motion * Translation3::from(self.at(&bounds.center())),
            size: bounds.size().component_mul(&self.size).map(|side| side.max(0.002)),
        };
        self.boxes.iter().zip(motions).map(part).collect()
    }

    pub fn joints(&self, links: &[Link], motions: &[Isometry3<f64>]) -> Vec<JointEstimate> {
        let joint = |(index, link): (usize, &Link)| {
            let ((point, opening), middle) = (self.joints[index], self.at(&self.boxes[index + 1].center()));
            let on_hinge = self.at(&point) + link.axis.scale(link.axis.dot(&(middle - self.at(&point))));
            let point = motions[link.parent] * if link.kind.turns() { on_hinge } else { middle };
            JointEstimate {
                kind: link.kind,
                parent: link.parent,
                child: index + 1,
                axis: motions[link.parent] * link.axis,
                point,
                opening: opening.max(0.0),
            }
        };
        links.iter().enumerate().map(joint).collect()
    }
}
