//! All that the page can ask to be changed. `page/src/protocol.ts` has the same list.

use akb_objects::JointKind;
use akb_objects::modelling::{Line, Posed, Primitive, PrimitiveKind, Side};
use anyhow::{Result, ensure};
use nalgebra::{Isometry3, Point2, Point3, Vector3};
use serde::Deserialize;

use crate::draft::Draft;
use crate::work::{JointDraft, PartId, Weight};

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Command {
    Undo,
    Redo,
    Export { replace: bool },
    ExportLabels,
    Edit { edit: Box<Edit> },
}

#[derive(Deserialize)]
#[serde(tag = "edit", rename_all = "snake_case")]
pub enum Edit {
    Rescale { factor: f64 },
    Fit { kind: Option<PrimitiveKind> },
    MovePrimitive { primitive: Primitive, pose: Isometry3<f64> },
    OrientObject { face: Face, side: Side },
    Cut { part: PartId, view: Isometry3<f64>, outline: Vec<Point2<f64>>, into: Option<PartId>, close: bool },
    FillHoles { part: PartId },
    Separate { part: PartId },
    Merge { part: PartId, into: PartId },
    Delete { part: PartId },
    Rename { part: PartId, name: String },
    MakeBase { part: PartId },
    MovePart { part: PartId, motion: Isometry3<f64> },
    OrientPart { face: Face, side: Side },
    LayOut,
    Center { part: PartId },
    Mate { face: Face, onto: Face },
    Suggest,
    Transfer { template: String },
    JointKind { part: PartId, kind: JointKind },
    Joint { part: PartId, joint: JointDraft },
    SnapAxis { part: PartId, line: Line },
    FindLimits { part: PartId },
    FitJoint { part: PartId },
    Weigh { part: PartId, weight: Weight },
    Describe { name: String, category: String },
    PoseOnFrame { frame: String, pixel: Option<Point2<f64>> },
    AdjustPose { frame: String, posed: Option<Posed>, refine: bool },
}

/// Where a click has met a part.
#[derive(Deserialize)]
pub struct Face {
    pub part: PartId,
    pub point: Point3<f64>,
    pub normal: Vector3<f64>,
}

impl Edit {
    /// Gives the name that undo shows.
    pub fn apply(self, draft: &mut Draft) -> Result<&'static str> {
        let (outcome, action) = match self {
            Self::Rescale { factor } => (draft.rescale(factor), "units"),
            Self::Fit { kind } => (draft.fit(kind), "fit"),
            Self::MovePrimitive { primitive, pose } => (draft.move_primitive(primitive, &rigid(pose)?), "align"),
            Self::OrientObject { face, side } => (draft.orient_object(&face, side), "turn"),
            Self::Cut { part, view, outline, into, close } => {
                (draft.cut(part, &rigid(view)?, &outline, into, close), "cut")
            }
            Self::FillHoles { part } => (draft.fill_holes(part), "fill holes"),
            Self::Separate { part } => (draft.separate(part), "separate"),
            Self::Merge { part, into } => (draft.merge(part, into), "merge"),
            Self::Delete { part } => (draft.delete(part), "delete"),
            Self::Rename { part, name } => (draft.work.part(part).map(|part| part.name = name.trim().into()), "rename"),
            Self::MakeBase { part } => (draft.make_base(part), "make base"),
            Self::MovePart { part, motion } => (draft.move_part(part, &rigid(motion)?), "move"),
            Self::OrientPart { face, side } => (draft.orient_part(&face, side), "turn"),
            Self::LayOut => (draft.lay_out(), "lay out"),
            Self::Center { part } => (draft.center(part), "centre"),
            Self::Mate { face, onto } => (draft.mate(&face, &onto), "mate"),
            Self::Suggest => (draft.suggest(), "suggest"),
            Self::Transfer { template } => (draft.transfer(&template), "transfer"),
            Self::JointKind { part, kind } => (draft.choose_joint(part, kind), "joint type"),
            Self::Joint { part, joint } => (draft.set_joint(part, joint), "joint"),
            Self::SnapAxis { part, line } => (draft.snap_axis(part, line), "snap"),
            Self::FindLimits { part } => (draft.find_limits(part), "limits"),
            Self::FitJoint { part } => (draft.fit_joint(part), "fit joint"),
            Self::Weigh { part, weight } => (draft.work.part(part).map(|part| part.weight = weight), "physics"),
            Self::Describe { name, category } => {
                (draft.work.name, draft.work.category) = (name.trim().into(), category.trim().to_lowercase());
                (Ok(()), "name")
            }
            Self::PoseOnFrame { frame, pixel } => (draft.pose_on_frame(&frame, pixel), "pose"),
            Self::AdjustPose { frame, posed, refine } => (draft.adjust_pose(&frame, posed, refine), "pose"),
        };
        outcome.map(|()| action)
    }
}

pub fn rigid(mut pose: Isometry3<f64>) -> Result<Isometry3<f64>> {
    let length = pose.rotation.renormalize();
    ensure!((length - 1.0).abs() < 1e-3 && pose.translation.vector.amax() < 1e10, "that pose is out of range");
    Ok(pose)
}
