//! A point cloud as the depth image that it could have come from.

use akb_geometry::{Bounds, Camera, Cloud};

use crate::{DepthImage, Frame, FrameError, Intrinsics};

/// The first of these at which the points leave no holes between them is taken.
const FOCAL_LENGTHS: [f64; 6] = [300.0, 220.0, 160.0, 120.0, 90.0, 60.0];
/// To each side, as a tangent: about 63°.
const WIDEST: f64 = 2.0;
/// So that an object which was cut out of its scene does not seem to run out of the image.
const MARGIN: f64 = 30.0;
const NEAREST: f32 = 0.05;
const FARTHEST: f32 = 50.0;

impl Frame {
    pub fn of_cloud(cloud: &Cloud<Camera>) -> Result<Self, FrameError> {
        let ahead: Vec<_> = cloud
            .iter()
            .filter(|point| point.z > NEAREST && point.xy().coords.amax() < WIDEST as f32 * point.z)
            .collect();
        if cloud.is_empty() {
            return Err(FrameError::Cloud("it has no points"));
        } else if 10 * ahead.len() < 8 * cloud.len() {
            return Err(FrameError::Cloud(
                "its points are not in front of the camera: x must be right, y down and z forward, or a file needs --viewpoint",
            ));
        } else if 2 * ahead.iter().filter(|point| point.z > FARTHEST).count() > ahead.len() {
            return Err(FrameError::Cloud("its points are over 50 m away: they must be in metres"));
        }
        let view = Bounds::around(ahead.iter().map(|&point| (point / point.z).cast()));
        let project = |focal_length: f64| {
            let [width, height] = [0, 1].map(|axis| (view.size()[axis] * focal_length + 2.0 * MARGIN) as u32);
            let [cx, cy] = [0, 1].map(|axis| MARGIN - view.min[axis] * focal_length);
            let lens = Intrinsics { width, height, fx: focal_length, fy: focal_length, cx, cy };
            let mut meters = vec![0.0; (width * height) as usize];
            for (pixel, point) in ahead.iter().filter_map(|point| Some((lens.project(&point.cast())?, point))) {
                let depth = &mut meters[(pixel.y + 0.5) as usize * width as usize + (pixel.x + 0.5) as usize];
                *depth = if *depth == 0.0 { point.z } else { point.z.min(*depth) };
            }
            (meters, lens)
        };
        let is_whole = |(meters, _): &(Vec<f32>, Intrinsics)| {
            let count = |pattern: [bool; 2]| {
                meters.array_windows().filter(|pair| pair.map(|depth| depth > 0.0) == pattern).count()
            };
            12 * count([true, false]) < count([true, true])
        };
        let (meters, lens) =
            FOCAL_LENGTHS.into_iter().map(project).find(is_whole).unwrap_or_else(|| project(FOCAL_LENGTHS[3]));
        Self::new(DepthImage::new(lens.width, lens.height, meters), lens, None)
    }
}
