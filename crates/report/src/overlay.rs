use akb_geometry::Camera;
use akb_objects::{Estimate, JointEstimate};
use akb_vision::{Frame, Intrinsics};
use image::RgbImage;
use nalgebra::Point3;
use plotters::prelude::*;

use crate::drawing::{Canvas, canvas, label, label_height, part_color, rgb};

const AXIS_COLOR: [u8; 3] = [255, 40, 90];
const UNSURE_COLOR: [u8; 3] = [235, 235, 235];

/// The frame, with each object's id, part boxes, joint axes and openings. What is not confident is thin and white.
pub fn overlay(frame: &Frame, estimates: &[(u32, Estimate<Camera>)]) -> RgbImage {
    overlay_at(frame, estimates, [frame.depth().width(), frame.depth().height()])
}

/// The same, stretched to another size.
pub fn overlay_at(frame: &Frame, estimates: &[(u32, Estimate<Camera>)], [width, height]: [u32; 2]) -> RgbImage {
    let picture = frame.color().cloned().unwrap_or_else(|| shaded_depth(frame));
    let mut image = image::imageops::resize(&picture, width, height, image::imageops::FilterType::Triangle);
    let Intrinsics { fx, fy, cx, cy, .. } = *frame.intrinsics();
    let [across, down] =
        [(width, picture.width()), (height, picture.height())].map(|(new, old)| f64::from(new) / f64::from(old));
    let (cx, cy) = ((cx + 0.5) * across - 0.5, (cy + 0.5) * down - 0.5);
    let pen = Pen {
        canvas: canvas(&mut image),
        intrinsics: &Intrinsics { width, height, fx: fx * across, fy: fy * down, cx, cy },
    };
    // In reverse, so that the first and most certain lie on top.
    for (id, estimate) in estimates.iter().rev() {
        pen.object(*id, estimate);
    }
    drop(pen);
    image
}

/// Near is bright, and no reading is black.
fn shaded_depth(frame: &Frame) -> RgbImage {
    let depths = frame.depth().meters();
    let mut sample: Vec<_> =
        depths.iter().step_by(depths.len() / 2000 + 1).copied().filter(|&depth| depth > 0.0).collect();
    sample.sort_by(f32::total_cmp);
    let [near, far] = [0, sample.len() * 4 / 5].map(|rank| sample.get(rank).copied().unwrap_or(1.0));
    let shade = |depth: f32| {
        if depth > 0.0 { (220.0 - 170.0 * ((depth - near) / (far - near + 0.01)).min(1.0)) as u8 } else { 0 }
    };
    let width = frame.depth().width();
    RgbImage::from_fn(width, frame.depth().height(), |x, y| [shade(depths[(y * width + x) as usize]); 3].into())
}

struct Pen<'a> {
    canvas: Canvas<'a>,
    intrinsics: &'a Intrinsics,
}

impl Pen<'_> {
    fn object(&self, id: u32, estimate: &Estimate<Camera>) {
        let width = if estimate.confident { (self.intrinsics.height / 300).max(1) } else { 1 };
        let mut pixels = Vec::new();
        for (part_index, part) in estimate.parts.iter().enumerate() {
            let color = if estimate.confident { part_color(part_index) } else { UNSURE_COLOR };
            let corners = part.solid().corners();
            for (from, axis) in
                (0..8).flat_map(|from| [1, 2, 4].map(|axis| (from, axis))).filter(|(from, axis)| from & axis == 0)
            {
                self.line(corners[from], corners[from | axis], color, width);
            }
            pixels.extend(corners.iter().filter_map(|corner| self.pixel(corner)));
        }
        let mut text = format!("{id} {}", estimate.category);
        for joint in &estimate.joints {
            self.axis(estimate, joint, width + 1);
            text += &format!(", {} {}", joint.kind.name(), joint.opening_text());
        }
        if !estimate.confident && !estimate.joints.is_empty() {
            text += ", not confident";
        }
        if let Some((left, top)) = pixels.into_iter().reduce(|a, b| (a.0.min(b.0), a.1.min(b.1))) {
            label(&self.canvas, &text, (left, top - label_height(&self.canvas) - 4));
        }
    }

    /// A line through the moving part, with a dot at the end that the axis points to.
    fn axis(&self, estimate: &Estimate<Camera>, joint: &JointEstimate, width: u32) {
        let Some(child) = estimate.parts.get(joint.child) else { return };
        let half_length = child.pose.inverse_transform_vector(&joint.axis).abs().dot(&child.size) / 2.0 + 0.025;
        let travel = if joint.kind.turns() { 0.0 } else { joint.opening };
        let tip = joint.point + joint.axis.scale(half_length + travel);
        self.line(joint.point - joint.axis.scale(half_length), tip, AXIS_COLOR, width);
        if let Some(tip) = self.pixel(&tip) {
            let _ = self.canvas.draw(&Circle::new(tip, 2 * width, rgb(AXIS_COLOR).filled()));
        }
    }

    fn line(&self, from: Point3<f64>, to: Point3<f64>, color: [u8; 3], width: u32) {
        if let (Some(from), Some(to)) = (self.pixel(&from), self.pixel(&to)) {
            let _ = self.canvas.draw(&PathElement::new([from, to], rgb(color).stroke_width(width)));
        }
    }

    /// `None` far outside the picture too, since lines are drawn pixel by pixel before they are clipped.
    fn pixel(&self, point: &Point3<f64>) -> Option<(i32, i32)> {
        let pixel = self.intrinsics.project(point).filter(|pixel| pixel.coords.norm() < 2e4)?;
        Some((pixel.x.round() as i32, pixel.y.round() as i32))
    }
}

#[cfg(test)]
mod tests {
    use akb_geometry::Transform;
    use akb_objects::{Family, generate};
    use akb_vision::DepthImage;

    use super::*;

    #[test]
    fn the_hinge_is_drawn_where_it_projects() {
        let intrinsics = Intrinsics::centered(640, 480, 500.0);
        let frame = Frame::new(DepthImage::new(640, 480, vec![1.0; 640 * 480]), intrinsics, None).unwrap();
        let camera = Transform::looking_at(Point3::new(0.6, 0.3, 0.5), Point3::origin());
        let model = generate(Family::Box, 0, &Family::Box.variety());
        let estimate = Estimate::from_model(&model, &camera.inverse(), &[1.0]);
        let hinge = intrinsics.project(&estimate.joints[0].point).unwrap();
        assert_eq!(overlay(&frame, &[(1, estimate)])[(hinge.x.round() as u32, hinge.y.round() as u32)].0, AXIS_COLOR);
    }
}
