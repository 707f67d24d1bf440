use akb_geometry::Mesh;
use nalgebra::{Point3, UnitQuaternion, Vector3};

/// Adds the triangles of a face, which need not be convex. One with under three corners has none.
pub fn triangulate(
    vertices: &[Point3<f64>],
    face: impl IntoIterator<Item = u32>,
    triangles: &mut Vec<[Point3<f64>; 3]>,
) -> Result<(), String> {
    let corner = |index: u32| vertices.get(index as usize).copied().ok_or(index);
    let corners: Vec<_> = (face.into_iter().map(corner).collect::<Result<_, _>>())
        .map_err(|index| format!("a face has vertex {index}, but there are only {}", vertices.len()))?;
    let fan = || (2..corners.len()).map(|n| [corners[0], corners[n - 1], corners[n]]);
    let normal: Vector3<f64> = fan().map(Mesh::area_vector).sum();
    if !fan().any(|triangle| Mesh::area_vector(triangle).dot(&normal) < 0.0) {
        triangles.extend(fan());
        return Ok(());
    }
    let level = UnitQuaternion::rotation_between(&normal, &Vector3::z()).unwrap_or_default();
    let mut ears: Vec<usize> = Vec::new();
    earcut::Earcut::new().earcut(corners.iter().map(|corner| (level * corner).xy().into()), &[], &mut ears);
    triangles.extend(ears.as_chunks().0.iter().map(|&[a, b, c]| {
        let ear = [a, b, c].map(|index| corners[index]);
        if Mesh::area_vector(ear).dot(&normal) < 0.0 { [ear[1], ear[0], ear[2]] } else { ear }
    }));
    Ok(())
}
