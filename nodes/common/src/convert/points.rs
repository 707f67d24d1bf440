//! `PointCloud2`.

use akb_geometry::{Camera, Cloud};
use anyhow::{Context, Result, ensure};
use nalgebra::Point3;
use r2r::sensor_msgs::msg::{PointCloud2, PointField};
use r2r::std_msgs::msg::Header;

use super::FromMessage;

const FIELDS: [&str; 4] = ["x", "y", "z", "rgb"];
const POINT_BYTES: u32 = 16;

pub fn colored_cloud<'a>(header: &Header, points: impl Iterator<Item = (&'a Point3<f32>, [u8; 3])>) -> PointCloud2 {
    let words = points.flat_map(|(point, [red, green, blue])| {
        [point.x.to_le_bytes(), point.y.to_le_bytes(), point.z.to_le_bytes(), [blue, green, red, 0]]
    });
    let data = words.collect::<Vec<_>>().into_flattened();
    // By PCL's convention the colour is declared a float too.
    let field = |(index, name): (u32, &str)| PointField {
        name: name.into(),
        offset: 4 * index,
        datatype: PointField::FLOAT32 as u8,
        count: 1,
    };
    PointCloud2 {
        header: header.clone(),
        height: 1,
        width: data.len() as u32 / POINT_BYTES,
        fields: (0..).zip(FIELDS).map(field).collect(),
        is_bigendian: false,
        point_step: POINT_BYTES,
        row_step: data.len() as u32,
        data,
        is_dense: true,
    }
}

impl FromMessage<PointCloud2> for Cloud<Camera> {
    /// Without the points that are missing, whatever `is_dense` claims.
    fn from_message(cloud: &PointCloud2) -> Result<Self> {
        let [width, height, point_step, row_step] =
            [cloud.width, cloud.height, cloud.point_step, cloud.row_step].map(|number| number as usize);
        let offset = |name: &str| {
            let field =
                cloud.fields.iter().find(|field| field.name == name && field.datatype == PointField::FLOAT32 as u8);
            let offset = field.map(|field| field.offset as usize).filter(|offset| offset + 4 <= point_step);
            offset.with_context(|| format!("a cloud has no float32 field {name} within its point_step of {point_step}"))
        };
        let (offsets, size) = ([offset("x")?, offset("y")?, offset("z")?], cloud.data.len());
        ensure!(width * height > 0, "a cloud has no points");
        ensure!(
            width * point_step <= row_step,
            "a cloud's row_step of {row_step} is too short for {width} points of {point_step} bytes"
        );
        ensure!(
            height * row_step <= size,
            "a cloud's {height} rows with a row_step of {row_step} overrun its {size} bytes"
        );
        let decode = if cloud.is_bigendian { f32::from_be_bytes } else { f32::from_le_bytes };
        let records = cloud.data.chunks(row_step).take(height).flat_map(|row| row.chunks(point_step).take(width));
        let points =
            records.map(|record| Point3::from(offsets.map(|at| decode(std::array::from_fn(|byte| record[at + byte])))));
        Ok(points.filter(|point| point.coords.norm().is_normal()).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cloud_layout() {
        let field = |(name, offset): (&str, u32)| PointField {
            name: name.into(),
            offset,
            datatype: PointField::FLOAT32 as u8,
            count: 1,
        };
        let record = |x: f32| [9.0, x, 2.0, 3.0, 9.0, 9.0, 9.0, 9.0];
        // Two rows of two points, each followed by four bytes of padding.
        let words = [[1.0, f32::INFINITY], [f32::NAN, 4.0]]
            .map(|row| [row.map(record).as_flattened(), &[9.0]].concat())
            .concat();
        let cloud = PointCloud2 {
            width: 2,
            height: 2,
            fields: [("rgb", 16), ("x", 4), ("y", 8), ("z", 12)].map(field).into(),
            point_step: 32,
            row_step: 68,
            data: words.into_iter().flat_map(f32::to_le_bytes).collect(),
            is_dense: true,
            ..Default::default()
        };
        assert_eq!(*Cloud::from_message(&cloud).unwrap(), [Point3::new(1.0, 2.0, 3.0), Point3::new(4.0, 2.0, 3.0)]);
        let refusal = |cloud| Cloud::from_message(&cloud).unwrap_err().to_string();
        assert!(refusal(PointCloud2 { row_step: 72, ..cloud.clone() }).contains("overrun its 136 bytes"));
        assert!(refusal(PointCloud2 { point_step: 12, ..cloud }).contains("field z"));
    }

    #[test]
    fn a_points_colour_is_0x00rrggbb() {
        let cloud = colored_cloud(&Header::default(), [(&Point3::new(1.0, 2.0, 3.0), [1, 2, 3])].into_iter());
        let words: Vec<_> = cloud.data.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
        assert_eq!(words[2..], [3f32.to_bits(), 0x0001_0203]);
    }
}
