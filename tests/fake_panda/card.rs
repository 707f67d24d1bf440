//! The calibration target as it is printed, on a card, seen by a noisy 1280x720 camera.

use std::f64::consts::{FRAC_PI_2, PI};
use std::sync::Arc;

use akb_arm::{Joints, Panda, Workspace, home};
use akb_calibration::{Mount, printed_target};
use akb_geometry::{Base, Camera, Random, Solid, Transform, seeded};
use akb_sim::camera::{ColoredSolid, SensorNoise, render};
use akb_vision::{Frame, FrameError, Intrinsics};
use image::GrayImage;
use image::imageops::{blur, interpolate_bilinear};
use nalgebra::{Isometry3, Point3, Vector3};
use rand::RngExt;
use rand_distr::StandardNormal;

/// The printer has shrunk the A4 page by 3 %.
const PAGE_WIDTH_M: f64 = 0.21 * 0.97;
const HALF_HEIGHT_M: f64 = 0.08;
const BLUR_PX: f32 = 0.8;
const NOISE_LEVELS: f64 = 3.0;

#[derive(Clone)]
pub struct Card {
    mount: Mount,
    page: Arc<GrayImage>,
}

impl Card {
    pub fn new(mount: Mount) -> image::ImageResult<Self> {
        Ok(Self { mount, page: image::load_from_memory(&printed_target().png)?.into_luma8().into() })
    }

    /// In the base or in the hand.
    pub fn camera(&self) -> Isometry3<f64> {
        match self.mount {
            Mount::Stand => {
                Transform::<Camera, Base>::looking_at(Point3::new(0.9, -0.25, 0.66), Point3::new(0.53, 0.05, 0.08))
                    .isometry
            }
            Mount::Hand => Isometry3::new(Vector3::new(0.06, -0.02, 0.04), Vector3::new(0.05, -0.1, FRAC_PI_2)),
        }
    }

    /// Its middle, with z into the paper: between the fingertips, or on the table.
    fn card(&self) -> Isometry3<f64> {
        match self.mount {
            Mount::Stand => Isometry3::new(Vector3::new(0.004, 0.001, 0.185), Vector3::x() * FRAC_PI_2),
            Mount::Hand => Isometry3::new(Vector3::new(0.4, -0.3, 0.003), Vector3::x() * PI),
        }
    }

    /// The camera and the card, in the base.
    fn places(&self, joints: &Joints) -> [Isometry3<f64>; 2] {
        let hand = Panda::get().link_poses(joints, 0.0)[Panda::get().hand];
        if self.mount == Mount::Stand {
            [self.camera(), hand * self.card()]
        } else {
            [hand * self.camera(), self.card()]
        }
    }

    /// As a person would guide it: anywhere that the card faces the camera, more or less.
    pub fn pose_that_shows_it(&self, number: u64) -> Joints {
        let mut random = seeded(number, 1);
        let shows_it = |joints: &Joints| {
            let [camera, card] = self.places(joints);
            let seen = camera.inv_mul(&card);
            let at = seen.translation.vector;
            (0.35..0.65).contains(&at.z)
                && at.x.abs() < 0.35 * at.z
                && at.y.abs() < 0.15 * at.z
                && (seen * Vector3::z()).angle(&at) < 0.7
                && Panda::get().limit_margin_rad(joints) > 0.1
                && Workspace::default().table_clearance_m(joints) > 0.27
        };
        let spans = Joints::from([1.0, 0.9, 0.6, 0.9, 1.5, 1.3, 2.5]);
        std::iter::repeat_with(|| home() + spans.map(|span| random.random_range(-span..span)))
            .find(shows_it)
            .unwrap_or_else(home)
    }

    pub fn capture(
        &self,
        mut solids: Vec<ColoredSolid>,
        joints: &Joints,
        random: &mut Random,
    ) -> Result<Frame, FrameError> {
        let ([camera, card], lens) = (self.places(joints), Intrinsics::centered(1280, 720, 920.0));
        let paper =
            Solid::between([-PAGE_WIDTH_M / 2.0, -HALF_HEIGHT_M, 0.0], [PAGE_WIDTH_M / 2.0, HALF_HEIGHT_M, 0.002]);
        solids.insert(0, ColoredSolid { solid: paper.moved(&card), color: [220; 3] });
        let view = render(&solids, &lens, &Transform::new(camera));

        let to_card = card.inv_mul(&camera);
        let ink = |x: f64, y: f64| {
            let (eye, ray) = (to_card * Point3::origin(), to_card * lens.ray(x, y));
            let at = (eye - ray * (eye.z / ray.z)) * f64::from(self.page.width()) / PAGE_WIDTH_M;
            let [x, y] = [(at.x, self.page.width()), (at.y, self.page.height())]
                .map(|(at, side)| at as f32 + (side - 1) as f32 / 2.0);
            interpolate_bilinear(&*self.page, x, y).map_or(255.0, |pixel| f64::from(pixel[0]))
        };
        let mut color = view.color();
        for ((x, y, pixel), index) in color.enumerate_pixels_mut().zip(0..) {
            if view.seen[index] == 0 && view.depth[index].is_finite() {
                let samples = (0..9).map(|at| {
                    ink(f64::from(x) + f64::from(at % 3 - 1) / 3.0, f64::from(y) + f64::from(at / 3 - 1) / 3.0)
                });
                *pixel = [(35.0 + samples.sum::<f64>() / 9.0 * 0.68) as u8; 3].into();
            }
        }
        let mut color = blur(&color, BLUR_PX);
        color.iter_mut().for_each(|level| {
            *level = (f64::from(*level) + random.sample::<f64, _>(StandardNormal) * NOISE_LEVELS) as u8
        });
        Frame::new(SensorNoise::default().capture(&view, false, random)?.depth().clone(), lens, Some(color))
    }
}
