use akb_geometry::Random;
use akb_vision::{DepthImage, Frame, FrameError};
use rand::RngExt;
use rand_distr::StandardNormal;

use super::Rendering;

/// The faults of a stereo depth camera. Widths in the image are angles, so that they hold at any resolution.
#[derive(Clone, Debug, PartialEq)]
pub struct SensorNoise {
    /// Between the two imagers, in metres. What only one of them sees has no depth.
    pub baseline: f32,
    /// How far matching windows spread a near edge over what is behind it.
    pub fattening: f32,
    /// The standard deviation of the smoothing.
    pub blur: f32,
    /// Smoothing does not move a reading by more than this many metres: such a pixel is at a real edge.
    pub edge_step: f32,
    /// The share of those pixels that is lost. The others stay sharp.
    pub edge_loss: f32,
    /// The standard deviation at 1 m of ripples a few centimetres wide, in metres. It grows with depth squared.
    pub ripple: f32,
    /// The same for the bending of the whole image.
    pub warp: f32,
    /// The steps between depths at 1 m, which also grow with depth squared.
    pub quantum: f32,
    /// Holes open where a smooth field of unit deviation exceeds this.
    pub hole_level: f32,
}

impl Default for SensorNoise {
    /// Like a RealSense D435 with its default filters.
    fn default() -> Self {
        Self {
            baseline: 0.05,
            fattening: 0.0,
            blur: 0.003,
            edge_step: 0.02,
            edge_loss: 0.5,
            ripple: 0.002,
            warp: 0.002,
            quantum: 0.001,
            hole_level: 2.3,
        }
    }
}

impl SensorNoise {
    /// Anything from a nearly perfect camera to a heavily filtered one, for training.
    pub fn draw(random: &mut Random) -> Self {
        // Each fault is absent from some cameras.
        let mut up_to = |most: f32| random.random_range(-0.15 * most..most).max(0.0);
        Self {
            baseline: up_to(0.07),
            fattening: up_to(0.004),
            blur: up_to(0.0105),
            edge_step: 0.008 + up_to(0.05),
            edge_loss: up_to(1.5),
            ripple: 0.0003 + up_to(0.0045),
            warp: up_to(0.005),
            quantum: 1e-4 + up_to(0.003),
            hole_level: 3.0 - up_to(1.7),
        }
    }

    /// The frame that this sensor would deliver. It fails if nothing is in view.
    pub fn capture(&self, view: &Rendering, with_color: bool, random: &mut Random) -> Result<Frame, FrameError> {
        Frame::new(self.measure(view, random), view.intrinsics, with_color.then(|| view.color()))
    }

    pub fn measure(&self, view: &Rendering, random: &mut Random) -> DepthImage {
        let (width, height) = (view.intrinsics.width as usize, view.intrinsics.height as usize);
        let focal_length = view.intrinsics.fx as f32;
        // A stereo camera measures inverse depth, so that is where its errors add up.
        let exact: Vec<_> = view.depth.iter().map(|depth| depth.recip()).collect();
        let flat = vec![1.0; 2 * (self.fattening * focal_length).round() as usize + 1];
        let sharp = filter(exact, width, &flat, |a, b| if a > b { a } else { b });
        let smooth = filter(sharp.clone(), width, &gaussian(self.blur * focal_length), |a, b| a + b);
        let mut field = |wavelength: f32| smooth_field(width, height, wavelength * focal_length, random);
        let (ripple, swell, warp, holes) = (field(0.015), field(0.05), field(0.4), field(0.03));

        let mut meters = vec![0.0; sharp.len()];
        for row in 0..height {
            let mut leftmost = f32::INFINITY;
            for (x, pixel) in (row * width..(row + 1) * width).enumerate().rev() {
                // Where the right imager sees this point. It is hidden if something further right lands left of it.
                let landing = x as f32 - self.baseline * focal_length * sharp[pixel];
                leftmost = leftmost.min(landing);
                let at_edge = (smooth[pixel] - sharp[pixel]).abs() > self.edge_step * smooth[pixel] * sharp[pixel];
                let lost_at_edge = at_edge && 0.5 + 0.3 * holes[pixel] < self.edge_loss;
                if landing > leftmost + 1.0 || lost_at_edge || holes[pixel] > self.hole_level || sharp[pixel] < 0.1 {
                    continue;
                }
                let error = self.ripple * (0.8 * ripple[pixel] + 0.6 * swell[pixel]) + self.warp * warp[pixel];
                let inverse = if at_edge { sharp[pixel] } else { smooth[pixel] } + error;
                meters[pixel] = ((inverse / self.quantum + 0.5) as u32 as f32 * self.quantum).recip();
            }
        }
        DepthImage::new(width as u32, height as u32, meters)
    }
}

fn gaussian(deviation: f32) -> Vec<f32> {
    let reach = (2.0 * deviation).round() as i32;
    let weights: Vec<_> = (-reach..=reach).map(|x| (-0.5 * (x as f32 / deviation.max(0.1)).powi(2)).exp()).collect();
    weights.iter().map(|weight| weight / weights.iter().sum::<f32>()).collect()
}

/// Combines each pixel's weighted neighbours, along rows and then along columns. The border is repeated.
fn filter(image: Vec<f32>, width: usize, weights: &[f32], combine: impl Fn(f32, f32) -> f32) -> Vec<f32> {
    let (reach, height) = (weights.len() / 2, image.len() / width);
    let add = |sums: &mut [f32], values: &[f32], weight: f32| {
        sums.iter_mut().zip(values).for_each(|(sum, value)| *sum = combine(*sum, weight * value));
    };
    let (mut across, mut down) = (vec![0.0; image.len()], vec![0.0; image.len()]);
    for (row, sums) in image.chunks(width).zip(across.chunks_mut(width)) {
        let padded = [&vec![row[0]; reach], row, &vec![row[width - 1]; reach]].concat();
        weights.iter().enumerate().for_each(|(shift, &weight)| add(sums, &padded[shift..], weight));
    }
    for (y, sums) in down.chunks_mut(width).enumerate() {
        for (shift, &weight) in weights.iter().enumerate() {
            add(sums, &across[(y + shift).saturating_sub(reach).min(height - 1) * width..], weight);
        }
    }
    down
}

/// Gaussian noise of about unit deviation, interpolated between knots that are `spacing` pixels apart.
fn smooth_field(width: usize, height: usize, spacing: f32, random: &mut Random) -> Vec<f32> {
    let between = |pixel: usize| {
        let place = pixel as f32 / spacing;
        (place as usize, place - place as usize as f32)
    };
    let rows: Vec<Vec<f32>> = (0..between(height).0 + 2)
        .map(|_| {
            // Interpolation loses a third of the deviation.
            let knots: Vec<_> =
                (0..between(width).0 + 2).map(|_| 1.5 * random.sample::<f32, _>(StandardNormal)).collect();
            (0..width).map(between).map(|(knot, share)| knots[knot] + share * (knots[knot + 1] - knots[knot])).collect()
        })
        .collect();
    let mut field = Vec::with_capacity(width * height);
    for (row, share) in (0..height).map(between) {
        field.extend(rows[row].iter().zip(&rows[row + 1]).map(|(upper, lower)| upper + share * (lower - upper)));
    }
    field
}

#[cfg(test)]
mod tests {
    use akb_geometry::{Solid, Transform, seeded};
    use akb_vision::Intrinsics;
    use nalgebra::Isometry3;

    use super::*;
    use crate::camera::{ColoredSolid, render};

    /// A wall at `depth`, and a post in front of it at half that.
    fn measured(depth: f64, noise: &SensorNoise) -> DepthImage {
        let wall = Solid::between([-9.0, -9.0, depth], [9.0, 9.0, 9.0]);
        let post = Solid::between([0.0, -9.0, depth / 2.0], [0.02, 9.0, depth / 2.0 + 0.001]);
        let solids = [wall, post].map(|solid| ColoredSolid { solid, color: [0; 3] });
        let view = render(&solids, &Intrinsics::centered(320, 240, 300.0), &Transform::new(Isometry3::identity()));
        noise.measure(&view, &mut seeded(0, 0))
    }

    #[test]
    fn the_error_grows_with_the_square_of_the_depth() {
        for depth in [0.5, 1.5] {
            let image = measured(depth, &SensorNoise { warp: 0.0, ..SensorNoise::default() });
            let wall = image.meters().chunks(320).flat_map(|row| &row[..100]).filter(|&&z| z > 0.0);
            let squares: Vec<_> = wall.map(|&z| (f64::from(z) - depth).powi(2)).collect();
            let deviation = (squares.iter().sum::<f64>() / squares.len() as f64).sqrt();
            assert!((deviation / (0.002 * depth * depth) - 1.0).abs() < 0.2, "{deviation}");
        }
    }

    #[test]
    fn a_near_thing_casts_a_shadow_to_its_left_only() {
        let image = measured(1.0, &SensorNoise { hole_level: 99.0, ..SensorNoise::default() });
        assert!(image.meters().chunks(320).all(|row| row[150] == 0.0 && row[180] > 0.9));
    }
}
