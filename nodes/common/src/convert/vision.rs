//! Images, intrinsics and object clouds.

use akb_geometry::Plane;
use akb_vision::{Intrinsics, ObjectCloud, PixelBox, RawImage};
use anyhow::{Context, Result, ensure};
use nalgebra::{Point3, UnitVector3};
use r2r::akbnet_msgs::msg;
use r2r::sensor_msgs::msg::{CameraInfo, Image};
use r2r::std_msgs::msg::Header;

use super::{FromMessage, ToMessage};

/// 25 m² of surface in 5 mm voxels.
const MAX_POINTS: usize = 1_000_000;
/// In metres, and far beyond what any depth camera sees.
const MAX_COORDINATE: f32 = 1000.0;

pub fn raw_image(image: &Image) -> RawImage<'_> {
    let Image { width, height, step, .. } = *image;
    RawImage { encoding: &image.encoding, width, height, step, big_endian: image.is_bigendian != 0, data: &image.data }
}

pub fn color_image(header: &Header, image: image::RgbImage) -> Image {
    packed_image(header, image.dimensions(), "rgb8", image.into_raw())
}

pub fn depth_image(header: &Header, depth: &akb_vision::DepthImage) -> Image {
    let bytes = depth.millimeters().into_iter().map(u16::to_le_bytes).collect::<Vec<_>>().into_flattened();
    packed_image(header, (depth.width(), depth.height()), "16UC1", bytes)
}

fn packed_image(header: &Header, (width, height): (u32, u32), encoding: &str, data: Vec<u8>) -> Image {
    let step = data.len() as u32 / height.max(1);
    Image { header: header.clone(), width, height, encoding: encoding.into(), is_bigendian: 0, step, data }
}

pub fn camera_info(header: &Header, intrinsics: &Intrinsics) -> CameraInfo {
    let Intrinsics { width, height, fx, fy, cx, cy } = *intrinsics;
    CameraInfo {
        header: header.clone(),
        width,
        height,
        distortion_model: "plumb_bob".into(),
        d: vec![0.0; 5],
        k: vec![fx, 0.0, cx, 0.0, fy, cy, 0.0, 0.0, 1.0],
        r: vec![1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0],
        p: vec![fx, 0.0, cx, 0.0, 0.0, fy, cy, 0.0, 0.0, 0.0, 1.0, 0.0],
        ..CameraInfo::default()
    }
}

impl FromMessage<CameraInfo> for Intrinsics {
    fn from_message(info: &CameraInfo) -> Result<Self> {
        Ok(Self::from_row_major(info.width, info.height, info.k[..].try_into()?))
    }
}

impl ToMessage<msg::ObjectCloud> for ObjectCloud {
    fn to_message(&self) -> msg::ObjectCloud {
        msg::ObjectCloud {
            points: self.points.iter().flat_map(|point| [point.x, point.y, point.z]).collect(),
            support_normal: self.support.normal.cast::<f64>().to_message(),
            support_point: self.support.project(&Point3::origin()).cast::<f64>().to_message(),
            bbox: self.bbox.0.to_vec(),
            faint: self.is_faint,
        }
    }
}

impl FromMessage<msg::ObjectCloud> for ObjectCloud {
    fn from_message(cloud: &msg::ObjectCloud) -> Result<Self> {
        let (points, rest) = cloud.points.as_chunks::<3>();
        ensure!(rest.is_empty(), "a cloud's {} coordinates do not come in threes", cloud.points.len());
        ensure!(points.len() <= MAX_POINTS, "a cloud has {} points, and the limit is {MAX_POINTS}", points.len());
        let on_plane = Point3::from_message(&cloud.support_point).context("a cloud's support point")?.cast::<f32>();
        let is_near = cloud.points.iter().chain(on_plane.iter()).all(|coordinate| coordinate.abs() <= MAX_COORDINATE);
        ensure!(is_near, "a cloud has a point that is not finite, or more than {MAX_COORDINATE} m away");
        let normal = UnitVector3::from_message(&cloud.support_normal).context("a cloud's support normal")?;
        Ok(Self {
            points: points.iter().map(|&point| point.into()).collect(),
            support: Plane::new(normal.cast(), on_plane),
            bbox: PixelBox(cloud.bbox[..].try_into()?),
            is_faint: cloud.faint,
        })
    }
}

#[cfg(test)]
mod tests {
    use akb_vision::DepthImage;
    use nalgebra::Vector3;

    use super::*;

    #[test]
    fn depth_scale() {
        let counts = 4000u16.to_le_bytes();
        let raw = RawImage { encoding: "16UC1", width: 1, height: 1, step: 2, big_endian: false, data: &counts };
        for (unit, millimeters) in [(0.00025, 1000u16), (0.0001, 400)] {
            let published = depth_image(&Header::default(), &DepthImage::decode_with_unit(raw, unit).unwrap());
            assert_eq!((published.encoding.as_str(), published.data), ("16UC1", millimeters.to_le_bytes().into()));
        }
    }

    #[test]
    fn intrinsics_and_clouds_come_back_as_they_went() {
        let intrinsics = Intrinsics { width: 4, height: 3, fx: 50.0, fy: 60.0, cx: 1.5, cy: 1.0 };
        assert_eq!(Intrinsics::from_message(&camera_info(&Header::default(), &intrinsics)).unwrap(), intrinsics);
        let cloud = ObjectCloud {
            points: [Point3::new(0.1, 0.2, 0.3), Point3::new(0.4, 0.5, 0.6)].into_iter().collect(),
            support: Plane::new(-Vector3::z_axis(), Point3::new(1.0, 2.0, 0.75)),
            bbox: PixelBox([1, 2, 3, 4]),
            is_faint: true,
        };
        assert_eq!(ObjectCloud::from_message(&cloud.to_message()).unwrap(), cloud);
    }
}
