//! Where the camera is, and where the arm starts.

use std::f64::consts::FRAC_PI_2;
use std::ops::Range;

use akb_arm::{Joints, Panda, Workspace, home};
use akb_geometry::{Base, Camera, Random, Transform};
use nalgebra::{Isometry3, Point3, Vector3};
use rand::RngExt;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mount {
    #[default]
    Stand,
    Wrist,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Viewpoint {
    pub mount: Mount,
    stand: Transform<Camera, Base>,
    /// From where a camera on the wrist sees the object.
    looking: Joints,
}

impl Viewpoint {
    /// `heading` is that of the object's front, which the camera sees at a slant: straight on, an ajar lid is edge-on.
    pub(super) fn draw(middle: &Point3<f64>, heading: f64, random: &mut Random) -> Self {
        let mut looking_from =
            |heading: f64, slant_deg: Range<f64>, elevation_deg: Range<f64>, distance_m: Range<f64>| {
                let bearing = heading + heading.signum() * random.random_range(slant_deg).to_radians();
                let rise = random.random_range(elevation_deg).to_radians();
                let way = Vector3::new(bearing.cos() * rise.cos(), bearing.sin() * rise.cos(), rise.sin());
                let aside = Vector3::from_fn(|_, _| random.random_range(-0.02..0.02));
                Transform::looking_at(middle + way * random.random_range(distance_m), middle + aside)
            };
        let stand = looking_from(heading, -55.0..-20.0, 32.0..52.0, 0.65..0.85);
        let beside = heading.signum() * FRAC_PI_2;
        let mut on_wrist = std::iter::repeat_with(|| looking_from(beside, -25.0..30.0, 38.0..55.0, 0.6..0.7)).take(100);
        let looking = on_wrist.find_map(|camera: Transform<Camera, Base>| {
            let tool =
                camera.isometry * (Self::camera_in_hand().inverse() * Panda::get().links[Panda::get().tool].origin);
            let joints = Panda::get().reach(&tool, &home())?;
            (Workspace::default().contains(&tool) && Panda::get().limit_margin_rad(&joints) > 0.3).then_some(joints)
        });
        Self { mount: Mount::Stand, stand, looking: looking.unwrap_or_else(home) }
    }

    /// In front of the fingers, and looking the way that they point.
    pub fn camera_in_hand() -> Isometry3<f64> {
        Isometry3::new(Vector3::new(0.05, 0.0, 0.045), Vector3::z() * FRAC_PI_2)
    }

    pub fn start(&self) -> Joints {
        if self.mount == Mount::Wrist { self.looking } else { home() }
    }

    /// With the arm at `joints`.
    pub fn camera(&self, joints: &Joints) -> Transform<Camera, Base> {
        match self.mount {
            Mount::Stand => self.stand,
            Mount::Wrist => {
                Transform::new(Panda::get().link_poses(joints, 0.0)[Panda::get().hand] * Self::camera_in_hand())
            }
        }
    }
}
