use std::fmt;
use std::str::FromStr;

use nalgebra::Point3;

use crate::{FrameError, Intrinsics};

/// x0, y0, x1 and y1 in pixels, where x1 and y1 are exclusive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PixelBox(pub [u32; 4]);

impl PixelBox {
    pub fn union(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|side| if side < 2 { u32::min } else { u32::max }(self.0[side], other.0[side])))
    }

    pub(super) fn around(points: &[Point3<f32>], intrinsics: &Intrinsics) -> Self {
        let pixels = points.iter().filter_map(|point| intrinsics.project(&point.cast()));
        Self(pixels.fold([u32::MAX, u32::MAX, 0, 0], |[x0, y0, x1, y1], pixel| {
            let (x, y) = ((pixel.x + 0.5) as u32, (pixel.y + 0.5) as u32);
            [x0.min(x), y0.min(y), x1.max(x + 1), y1.max(y + 1)]
        }))
    }

    /// Whether it lies wholly in a narrow strip along one side of the image.
    pub(super) fn is_at_edge(self, &Intrinsics { width, height, .. }: &Intrinsics) -> bool {
        let ([x0, y0, x1, y1], strip) = (self.0, width / 7);
        x1 < strip || x0 + strip > width || 2 * y1 < strip || 2 * y0 + strip > 2 * height
    }

    /// The box around `some`, if this is the one around `all`.
    pub(super) fn narrowed(self, all: &[Point3<f32>], some: &[Point3<f32>]) -> Self {
        let [all, some] =
            [all, some].map(|points| akb_geometry::Bounds::around(points.iter().map(|point| (point / point.z).cast())));
        Self(std::array::from_fn(|side| {
            let (axis, end) = (side % 2, [some.min, some.max][side / 2]);
            let share = (end[axis] - all.min[axis]) / all.size()[axis];
            self.0[axis] + (share * f64::from(self.0[axis + 2].saturating_sub(self.0[axis]))).round() as u32
        }))
    }

    /// The part of it that is in the image.
    pub(super) fn within(self, intrinsics: &Intrinsics) -> Result<Self, FrameError> {
        let ([x0, y0, x1, y1], width, height) = (self.0, intrinsics.width, intrinsics.height);
        let (x1, y1) = (x1.min(width), y1.min(height));
        if x0 < x1 && y0 < y1 {
            Ok(Self([x0, y0, x1, y1]))
        } else {
            Err(FrameError::BoxOutside { region: self, width, height })
        }
    }
}

impl FromStr for PixelBox {
    type Err = String;

    /// Detectors give fractions of pixels, and boxes that reach past the image's edge.
    fn from_str(text: &str) -> Result<Self, String> {
        let fields = text.split([',', ';', ' ', '\t', '[', ']', '(', ')']).filter(|field| !field.is_empty());
        let numbers: Option<Vec<f32>> =
            fields.map(|field| field.parse().ok().filter(|n: &f32| n.is_finite())).collect();
        match numbers.as_deref() {
            Some(&[x0, y0, x1, y1]) if x0 + 1.0 < x1 && y0 + 1.0 < y1 => {
                Ok(Self([x0, y0, x1, y1].map(|n| n.round() as u32)))
            }
            _ => Err(format!(
                "\"{text}\" is not a box x0,y0,x1,y1: give its top left and bottom right corners in pixels"
            )),
        }
    }
}

impl fmt::Display for PixelBox {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let [x0, y0, x1, y1] = self.0;
        write!(formatter, "{x0},{y0},{x1},{y1}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn boxes_as_people_and_detectors_write_them() {
        for text in ["0,20,30,40", "[0, 20, 30, 40]", "-3.5 20.2 29.9 40"] {
            assert_eq!(text.parse(), Ok(PixelBox([0, 20, 30, 40])));
        }
        for text in ["", "1,2,3", "30,20,10,40", "0,0,nan,9", "0.1,0.2,0.8,0.9"] {
            assert!(text.parse::<PixelBox>().is_err(), "{text}");
        }
    }
}
