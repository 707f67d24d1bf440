use std::path::Path;

use akb_files::FileError;
use nalgebra::{Isometry3, Point3, Quaternion, UnitQuaternion};
use pcd_rs::{DataKind, DynReader, DynRecord, Field, PcdMeta};

use crate::{MAX_MESH_BYTES, extension, ply, text, tidied};

const MAX_PCD_HEADER: usize = 4096;

#[derive(Debug)]
pub struct LoadedCloud {
    /// Those that are finite and not at the origin, which is how cameras write a missing reading.
    pub points: Vec<Point3<f32>>,
    /// The camera's pose in the cloud's frame.
    pub viewpoint: Isometry3<f64>,
}

/// By its name, and not its contents.
pub fn is_cloud(path: &Path) -> bool {
    ["ply", "pcd"].contains(&&*extension(path))
}

pub fn read_cloud(path: &Path) -> Result<LoadedCloud, FileError> {
    let bytes = akb_files::read_bytes(path, MAX_MESH_BYTES)?;
    let read = match &*extension(path) {
        "pcd" => read_pcd(bytes),
        _ => ply::read_points(bytes).map(|points| LoadedCloud { points, viewpoint: Isometry3::identity() }),
    };
    let mut cloud = read.map_err(|cause| FileError::Malformed { path: path.into(), cause })?;
    cloud.points.retain(|point| point.coords.norm().is_normal());
    Ok(cloud)
}

fn read_pcd(mut bytes: Vec<u8>) -> Result<LoadedCloud, String> {
    let invalid = |cause: pcd_rs::Error| format!("it is no valid PCD: {cause}");
    if text(&bytes[..bytes.len().min(MAX_PCD_HEADER)]).contains("DATA ascii") {
        bytes = tidied(&bytes);
    }
    // The parser trusts the sizes that the header announces.
    let mut data = bytes.as_slice();
    let header = PcdMeta::from_reader(&mut data).map_err(invalid)?;
    let record =
        header.field_defs.iter().map(|field| field.kind.byte_size() as u128 * u128::from(field.count)).sum::<u128>();
    let size = record.saturating_mul(header.num_points.max(1).into());
    let unpacked = data.get(4..).and_then(<[u8]>::first_chunk).map(|&size| u32::from_le_bytes(size).into());
    if size > MAX_MESH_BYTES.into() || header.data == DataKind::BinaryCompressed && unpacked != Some(size) {
        return Err(format!("its header announces {size} bytes of points, which it does not have"));
    }
    let reader = DynReader::from_bytes(&bytes).map_err(invalid)?;
    let (fields, view) = (&reader.meta().field_defs, &reader.meta().viewpoint);
    let column = |name: &str| {
        fields.iter().filter(|field| !field.is_padding()).position(|field| field.name.eq_ignore_ascii_case(name))
    };
    let [Some(x), Some(y), Some(z)] = ["x", "y", "z"].map(column) else {
        return Err("it has no fields x, y and z".into());
    };
    let turn = UnitQuaternion::try_new(Quaternion::new(view.qw, view.qx, view.qy, view.qz), 1e-6)
        .ok_or("its VIEWPOINT has no rotation")?;
    let viewpoint = Isometry3::from_parts([view.tx, view.ty, view.tz].into(), turn);
    if !viewpoint.to_homogeneous().iter().all(|entry| entry.is_finite()) {
        return Err("its VIEWPOINT holds a number that is not finite".into());
    }
    let point = |DynRecord(values)| {
        let coordinate = |column: usize| match values.get(column) {
            Some(Field::F32(values)) => values.first().copied(),
            Some(Field::F64(values)) => values.first().map(|&value| value as f32),
            _ => None,
        };
        Some(Point3::new(coordinate(x)?, coordinate(y)?, coordinate(z)?))
    };
    let points = reader.map(|record| point(record.map_err(invalid)?).ok_or("its x, y and z are not floats".into()));
    Ok(LoadedCloud { points: points.collect::<Result<_, String>>()?, viewpoint })
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    fn header(data: &str) -> Vec<u8> {
        format!("# .PCD\nVERSION 0.7\nFIELDS rgb x y z\nSIZE 4 4 4 4\nTYPE F F F F\nCOUNT 1 1 1 1\nWIDTH 2\nHEIGHT 1\nVIEWPOINT 0 0 5 1 0 0 0\nPOINTS 2\nDATA {data}\n").into()
    }

    /// One point at (1, 2, 3), and one missing.
    fn files() -> [Vec<u8>; 3] {
        let bytes = |values: [f32; 8]| values.into_iter().flat_map(f32::to_le_bytes).collect::<Vec<_>>();
        let nan = f32::NAN;
        // Field by field, as one literal run of LZF.
        let compressed =
            [&33u32.to_le_bytes()[..], &32u32.to_le_bytes(), &[31], &bytes([9.0, 9.0, 1.0, nan, 2.0, nan, 3.0, nan])]
                .concat();
        [
            [header("ascii"), b"9 1 2 3\r\n\r\n9 nan nan nan\r\n".into()].concat(),
            [header("binary"), bytes([9.0, 1.0, 2.0, 3.0, 9.0, nan, nan, nan])].concat(),
            [header("binary_compressed"), compressed].concat(),
        ]
    }

    #[test]
    fn each_kind_of_pcd_gives_its_points_and_no_damage_makes_it_panic() {
        let (folder, mut random) = (tempfile::tempdir().unwrap(), akb_geometry::seeded(0, 0));
        let path = folder.path().join("a.PCD");
        for bytes in files() {
            std::fs::write(&path, &bytes).unwrap();
            let cloud = read_cloud(&path).unwrap();
            assert_eq!((cloud.points, cloud.viewpoint.translation.z), (vec![Point3::new(1.0, 2.0, 3.0)], 5.0));
            assert!(read_pcd(bytes[..bytes.len() - 9].into()).is_err());
            for _ in 0..3000 {
                let mut damaged = bytes.clone();
                damaged[random.random_range(0..bytes.len())] = b"0189 \n-_\0"[random.random_range(0..9)];
                _ = read_pcd(damaged);
            }
        }
    }

    #[test]
    fn a_viewpoint_must_be_finite() {
        let text = String::from_utf8(files()[0].clone()).unwrap();
        for viewpoint in ["0 0 nan 1", "0 0 5 inf"] {
            assert!(read_pcd(text.replace("0 0 5 1", viewpoint).into()).err().unwrap().contains("VIEWPOINT"));
        }
    }
}
