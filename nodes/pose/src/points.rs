//! The objects' points, coloured by part, for RViz.

use nalgebra::Point3;
use r2r::sensor_msgs::msg::{PointCloud2, PointField};
use r2r::std_msgs::msg::Header;

const FIELDS: [&str; 4] = ["x", "y", "z", "rgb"];
const POINT_BYTES: u32 = 16;
const NO_PART: [u8; 3] = [150, 150, 150];

pub fn colored_by_part<'a>(
    header: &Header,
    points: impl Iterator<Item = (&'a Point3<f32>, Option<u8>)>,
) -> PointCloud2 {
    let words = points.flat_map(|(point, part)| {
        let [red, green, blue] = part.map_or(NO_PART, |part| akb_report::part_color(part.into()));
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_points_colour_is_its_parts_as_0x00rrggbb() {
        let cloud = colored_by_part(&Header::default(), [(&Point3::new(1.0, 2.0, 3.0), Some(1))].into_iter());
        let [red, green, blue] = akb_report::part_color(1);
        let words: Vec<_> = cloud.data.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
        assert_eq!(words[2..], [3f32.to_bits(), u32::from_be_bytes([0, red, green, blue])]);
    }
}
