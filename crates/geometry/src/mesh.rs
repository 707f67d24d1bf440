use nalgebra::{Isometry3, Point3, Vector3};
use rand::RngExt;
use rustc_hash::FxHashMap;

use crate::{Bounds, Moments, Random};

/// Triangles that run counter-clockwise, seen from outside. Every index is that of a vertex.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    pub vertices: Vec<Point3<f64>>,
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    /// The closed skin over convex rings that have the same number of points.
    pub fn loft(rings: &[Vec<Point3<f64>>]) -> Self {
        let count = rings[0].len() as u32;
        let last = (rings.len() as u32 - 1) * count;
        let sides = (0..last).flat_map(|here| {
            let next = here - here % count + (here + 1) % count;
            [[here, next, next + count], [here, next + count, here + count]]
        });
        let ends = (2..count).flat_map(|n| [[0, n, n - 1], [last, last + n - 1, last + n]]);
        Self { vertices: rings.concat(), triangles: sides.chain(ends).collect() }.facing_outwards()
    }

    /// Equal corners become one vertex, and triangles with two equal corners are left out.
    pub fn from_corners(corners: impl IntoIterator<Item = [Point3<f64>; 3]>) -> Self {
        let (mut mesh, mut known) = (Self::default(), FxHashMap::default());
        for corners in corners {
            // In single precision, so that what a modeller's rounding has parted meets again. The sum drops a sign of zero.
            let keys = corners.map(|corner| corner.map(|x| (x as f32 + 0.0).to_bits()));
            if keys[0] != keys[1] && keys[1] != keys[2] && keys[2] != keys[0] {
                mesh.triangles.push(std::array::from_fn(|n| {
                    *known.entry(keys[n]).or_insert_with(|| {
                        mesh.vertices.push(corners[n]);
                        mesh.vertices.len() as u32 - 1
                    })
                }));
            }
        }
        mesh
    }

    pub fn corners_of(&self, triangle: [u32; 3]) -> [Point3<f64>; 3] {
        triangle.map(|index| self.vertices[index as usize])
    }

    pub fn corners(&self) -> impl ExactSizeIterator<Item = [Point3<f64>; 3]> + '_ {
        self.triangles.iter().map(|&triangle| self.corners_of(triangle))
    }

    /// Along a triangle's normal, and as long as its area is large.
    pub fn area_vector([a, b, c]: [Point3<f64>; 3]) -> Vector3<f64> {
        (b - a).cross(&(c - a)) / 2.0
    }

    pub fn area(&self) -> f64 {
        self.corners().map(|corners| Self::area_vector(corners).norm()).sum()
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.vertices.iter().copied())
    }

    pub fn moved(mut self, motion: &Isometry3<f64>) -> Self {
        self.vertices.iter_mut().for_each(|vertex| *vertex = motion * *vertex);
        self
    }

    /// A negative factor mirrors it.
    pub fn scaled(mut self, factors: &Vector3<f64>) -> Self {
        self.vertices.iter_mut().for_each(|vertex| vertex.coords.component_mul_assign(factors));
        if factors.product() < 0.0 { self.flipped() } else { self }
    }

    pub fn flipped(mut self) -> Self {
        self.triangles.iter_mut().for_each(|triangle| triangle.swap(0, 1));
        self
    }

    pub fn facing_outwards(self) -> Self {
        if Moments::within(&self).volume < 0.0 { self.flipped() } else { self }
    }

    /// Points spread evenly over the area. A mesh without area gives none.
    pub fn sample(&self, count: usize, random: &mut Random) -> Vec<Point3<f64>> {
        self.sample_with_normals(count, random).into_iter().map(|(point, _)| point).collect()
    }

    pub fn sample_with_normals(&self, count: usize, random: &mut Random) -> Vec<(Point3<f64>, Vector3<f64>)> {
        let spacing = self.area() / count as f64;
        let (mut points, mut passed) = (Vec::with_capacity(count), 0.0);
        for corners @ [a, b, c] in self.corners() {
            passed += Self::area_vector(corners).norm();
            while (points.len() as f64 + 0.5) * spacing < passed {
                let (across, along): (f64, f64) = random.random();
                points.push((a.lerp(&b.lerp(&c, across), along.sqrt()), Self::area_vector(corners).normalize()));
            }
        }
        points
    }

    /// Moves each vertex to the first one in its cell of a grid, and drops the triangles that vanish.
    pub fn simplified(&self, cell: f64) -> Self {
        let mut cells = FxHashMap::default();
        let snap = |vertex: &Point3<f64>| *cells.entry(vertex.map(|x| (x / cell).floor() as i64)).or_insert(*vertex);
        let snapped: Vec<_> = self.vertices.iter().map(snap).collect();
        Self::from_corners(self.triangles.iter().map(|triangle| triangle.map(|index| snapped[index as usize])))
    }
}

impl FromIterator<Mesh> for Mesh {
    fn from_iter<I: IntoIterator<Item = Mesh>>(meshes: I) -> Self {
        let mut all = Self::default();
        for mesh in meshes {
            let first = all.vertices.len() as u32;
            all.triangles.extend(mesh.triangles.iter().map(|triangle| triangle.map(|index| index + first)));
            all.vertices.extend(mesh.vertices);
        }
        all
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Solid, seeded};

    #[test]
    fn samples_follow_the_area_and_lie_on_the_surface() {
        let plate = Solid::between([0.0; 3], [4.0, 1.0, 0.5]);
        let points = plate.mesh().sample(1300, &mut seeded(0, 0));
        assert_eq!(points.len(), 1300);
        assert!(points.iter().all(|point| plate.distance(point).abs() < 1e-12));
        assert_eq!(points.iter().filter(|point| point.z > 0.5 - 1e-12).count(), 400);
    }

    #[test]
    fn loose_triangles_are_joined_and_a_mirror_image_still_faces_outwards() {
        let cube = Mesh::from_corners(Solid::between([0.0; 3], [1.0; 3]).mesh().corners());
        assert_eq!((cube.vertices.len(), cube.triangles.len()), (8, 12));
        assert!((Moments::within(&cube.scaled(&Vector3::new(-2.0, 1.0, 1.0))).volume - 2.0).abs() < 1e-12);
    }
}
