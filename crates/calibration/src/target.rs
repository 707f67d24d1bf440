//! The printed ChArUco board, and finding it in a frame.

use akb_geometry::{fit_rotation, minimize};
use akb_vision::{Frame, Intrinsics};
use calib_targets_charuco::builtins::DICT_4X4_50;
use calib_targets_charuco::{CharucoBoardSpec, CharucoDetector, CharucoParams, GrayImageView};
use calib_targets_print::{CharucoTargetSpec, PrintableTargetDocument, TargetSpec, render_target_bundle};
use nalgebra::{DVector, Isometry3, Point2, Point3, Vector3};

/// Of the 24. With fewer, the board's tilt is poorly known.
const MIN_CORNERS: usize = 14;
/// A flat board with rightly named corners fits better than this.
const MAX_MISFIT_PX: f64 = 1.0;

/// An A4 page.
pub struct PrintedTarget {
    pub svg: String,
    pub png: Vec<u8>,
}

/// The target in one image.
#[derive(Clone, Debug)]
pub struct Sighting {
    /// Each corner on the board, in metres as designed, and its pixel.
    pub corners: Vec<(Point3<f64>, Point2<f64>)>,
    pub intrinsics: Intrinsics,
    /// Of the board in the camera.
    pub pose: Isometry3<f64>,
}

/// Small enough for the fingers to hold, and large enough to be read from a metre away.
fn board() -> CharucoBoardSpec {
    CharucoBoardSpec::new(5, 7, 26.0, 0.75, DICT_4X4_50)
}

pub fn printed_target() -> PrintedTarget {
    let document = PrintableTargetDocument::new(TargetSpec::Charuco(CharucoTargetSpec::from_board_spec_mm(&board())));
    let bundle = render_target_bundle(&document).expect("the board fits the page");
    PrintedTarget { svg: bundle.svg_text, png: bundle.png_bytes }
}

impl Sighting {
    /// The depth only settles which way the board tilts. All that is measured comes from the colour image.
    pub fn find(frame: &Frame) -> Option<Self> {
        let gray = image::imageops::grayscale(frame.color()?);
        let view = GrayImageView { width: gray.width() as usize, height: gray.height() as usize, data: &gray };
        let found = CharucoDetector::new(CharucoParams::for_board(board())).ok()?.detect(&view).ok()?;
        let corners = found
            .corners
            .iter()
            .map(|corner| ((corner.target_position.coords.cast() / 1e3).push(0.0).into(), corner.position.cast()));
        let corners: Vec<_> = corners.collect();
        let rough = Self { pose: pose_by_depth(&corners, frame)?, corners, intrinsics: *frame.intrinsics() };
        let pose = rough.fitted_pose(1.0);
        (rough.corners.len() >= MIN_CORNERS && rough.misfit_px(&pose, 1.0) < MAX_MISFIT_PX)
            .then_some(Self { pose, ..rough })
    }

    /// The pose that fits the pixels best, for a board that was printed at `scale`.
    pub(crate) fn fitted_pose(&self, scale: f64) -> Isometry3<f64> {
        let pose_at = |change: &DVector<f64>| nudged(&self.pose, change.as_slice());
        pose_at(&minimize(DVector::zeros(6), 50, |change, out| out.extend(self.pixel_errors(&pose_at(change), scale))))
    }

    pub(crate) fn pixel_errors(&self, pose: &Isometry3<f64>, scale: f64) -> impl Iterator<Item = f64> {
        self.corners.iter().flat_map(move |(corner, pixel)| {
            self.intrinsics.project(&(pose * (corner * scale))).map_or([1e4; 2], |seen| (seen - pixel).into())
        })
    }

    /// The root mean square over the corners.
    pub(crate) fn misfit_px(&self, pose: &Isometry3<f64>, scale: f64) -> f64 {
        (self.pixel_errors(pose, scale).map(|error| error * error).sum::<f64>() / self.corners.len() as f64).sqrt()
    }
}

/// `change` is a translation and then a rotation vector, in the pose's own axes.
pub(crate) fn nudged(pose: &Isometry3<f64>, change: &[f64]) -> Isometry3<f64> {
    pose * Isometry3::new(Vector3::from_column_slice(&change[..3]), Vector3::from_column_slice(&change[3..6]))
}

fn pose_by_depth(corners: &[(Point3<f64>, Point2<f64>)], frame: &Frame) -> Option<Isometry3<f64>> {
    let measured = |(corner, pixel): &(Point3<f64>, Point2<f64>)| {
        let depth =
            *frame.depth().meters().get(pixel.y as usize * frame.depth().width() as usize + pixel.x as usize)?;
        (depth > 0.0).then(|| (corner.coords, frame.intrinsics().ray(pixel.x, pixel.y) * f64::from(depth)))
    };
    let pairs =
        Some(corners.iter().filter_map(measured).collect::<Vec<_>>()).filter(|pairs| pairs.len() >= MIN_CORNERS / 2)?;
    let (on_board, seen) =
        pairs.iter().fold((Vector3::zeros(), Vector3::zeros()), |sum, pair| (sum.0 + pair.0, sum.1 + pair.1));
    let (on_board, seen) = (on_board / pairs.len() as f64, seen / pairs.len() as f64);
    let rotation = fit_rotation(pairs.iter().map(|pair| (pair.0 - on_board, pair.1 - seen)))?;
    Some(Isometry3::from_parts((seen - rotation * on_board).into(), rotation))
}
