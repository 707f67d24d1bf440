use akb_geometry::{Base, Camera, Mesh, Shape, Solid, Transform, rasterize};
use akb_objects::Model;
use akb_vision::Intrinsics;
use image::RgbImage;
use nalgebra::{Isometry3, Point3, Vector3};

const SKY: [u8; 3] = [232, 236, 241];
const UNPAINTED: [u8; 3] = [180, 184, 190];
/// Nothing nearer than this is drawn, in metres.
const NEAR: f64 = 0.01;

#[derive(Clone, Debug, PartialEq)]
pub struct ColoredSolid {
    pub solid: Solid,
    pub color: [u8; 3],
}

impl ColoredSolid {
    /// The solids of a model, given the motion of each part from the `Object` frame to the world.
    pub fn of_model<'a>(model: &'a Model, motions: &'a [Isometry3<f64>]) -> impl Iterator<Item = Self> + 'a {
        model.parts.iter().zip(motions).flat_map(|(part, motion)| {
            part.pieces()
                .iter()
                .map(|piece| Self { solid: piece.solid.moved(motion), color: piece.color.unwrap_or(UNPAINTED) })
        })
    }
}

/// What a perfect camera sees.
pub struct Rendering {
    pub intrinsics: Intrinsics,
    /// In metres, row by row; infinite where there is nothing.
    pub depth: Vec<f32>,
    /// For each pixel with a depth, the index of the solid that it sees.
    pub seen: Vec<u32>,
    /// And of the triangle, if that solid is a mesh.
    facets: Vec<u32>,
    /// In the camera's frame.
    solids: Vec<ColoredSolid>,
    up: Vector3<f64>,
}

pub fn render(solids: &[ColoredSolid], intrinsics: &Intrinsics, camera: &Transform<Camera, Base>) -> Rendering {
    let to_camera = camera.inverse().isometry;
    let solids: Vec<_> =
        solids.iter().map(|one| ColoredSolid { solid: one.solid.moved(&to_camera), color: one.color }).collect();
    let size @ [width, height] = [intrinsics.width, intrinsics.height].map(|side| side as usize);
    let mut depth = vec![f32::INFINITY; width * height];
    let (mut seen, mut facets) = (vec![0; depth.len()], vec![0; depth.len()]);
    for (ColoredSolid { solid, .. }, index) in solids.iter().zip(0..) {
        let mut draw = |pixel: usize, hit: f64, facet: u32| {
            if (hit as f32) < depth[pixel] && hit > NEAR {
                (depth[pixel], seen[pixel], facets[pixel]) = (hit as f32, index, facet);
            }
        };
        if let Shape::Mesh(surface) = &solid.shape {
            let Intrinsics { fx, fy, cx, cy, .. } = *intrinsics;
            let project = |at: Point3<f64>| Vector3::new(fx * at.x + cx * at.z, fy * at.y + cy * at.z, at.z);
            let projected: Vec<_> = surface.mesh.vertices.iter().map(|vertex| project(solid.pose * vertex)).collect();
            for (triangle, facet) in surface.mesh.triangles.iter().zip(0..) {
                let corners @ [a, b, c] = triangle.map(|vertex| projected[vertex as usize]);
                // A scan may be seen from inside, but the back of a convex solid never shows.
                if !surface.is_convex || a.dot(&b.cross(&c)) < 0.0 {
                    rasterize(corners, size, |pixel, weights| draw(pixel, 1.0 / weights.sum(), facet));
                }
            }
            continue;
        }
        let to_solid = solid.pose.inverse();
        let (origin, step) = (Point3::from(to_solid.translation.vector), to_solid * Vector3::x() / intrinsics.fx);
        let [columns, rows] = footprint(solid, intrinsics);
        for y in rows {
            let first = to_solid * intrinsics.ray(0.0, y as f64);
            for x in columns.clone() {
                if let Some(hit) = solid.shape.cast_ray(&origin, &(first + step * x as f64)) {
                    draw(y * width + x, hit, 0);
                }
            }
        }
    }
    Rendering { intrinsics: *intrinsics, depth, seen, facets, solids, up: to_camera * Vector3::z() }
}

/// The columns and rows that a solid can cover: those of its bounding box's edges, cut off behind the camera.
fn footprint(solid: &Solid, intrinsics: &Intrinsics) -> [std::ops::Range<usize>; 2] {
    let corners = solid.corners();
    let ends = (0..8).filter(|&from| corners[from].z > NEAR).flat_map(|from| {
        [1, 2, 4].map(|axis| {
            let (start, end) = (corners[from], corners[from ^ axis]);
            if end.z > NEAR { [start, end] } else { [start, start.lerp(&end, (start.z - NEAR) / (start.z - end.z))] }
        })
    });
    let pixels = ends.flatten().filter_map(|point| intrinsics.project(&point));
    let Some((low, high)) = pixels.map(|pixel| (pixel, pixel)).reduce(|a, b| (a.0.inf(&b.0), a.1.sup(&b.1))) else {
        return [0..0, 0..0];
    };
    [(0, intrinsics.width), (1, intrinsics.height)]
        .map(|(axis, side)| low[axis] as usize..(high[axis] + 1.0).min(side.into()) as usize)
}

impl Rendering {
    /// Lit from above and from the camera.
    pub fn color(&self) -> RgbImage {
        let lamp = (self.up + Vector3::new(0.35, 0.0, -0.3)).normalize();
        RgbImage::from_fn(self.intrinsics.width, self.intrinsics.height, |x, y| {
            let pixel = (y * self.intrinsics.width + x) as usize;
            if self.depth[pixel].is_infinite() {
                return SKY.into();
            }
            let ColoredSolid { solid, color } = &self.solids[self.seen[pixel] as usize];
            let ray = self.intrinsics.ray(x.into(), y.into());
            let normal = match &solid.shape {
                Shape::Mesh(surface) => {
                    let corners = surface.mesh.corners_of(surface.mesh.triangles[self.facets[pixel] as usize]);
                    let normal = solid.pose * Mesh::area_vector(corners).normalize();
                    normal * -normal.dot(&ray).signum()
                }
                _ => solid.normal(&(ray * f64::from(self.depth[pixel])).into()),
            };
            let light = 0.45 + 0.35 * normal.dot(&lamp).max(0.0) - 0.3 * normal.dot(&ray.normalize());
            color.map(|channel| (f64::from(channel) * light) as u8).into()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pixel_lies_on_the_solid_that_it_sees_and_the_nearer_one_wins() {
        // The table reaches behind the camera.
        let solids =
            [Solid::between([-9.0, -9.0, -0.1], [9.0, 9.0, 0.0]), Solid::between([-0.1, -0.1, 0.0], [0.1, 0.1, 0.1])];
        let camera = Transform::looking_at(Point3::new(0.5, 0.2, 0.6), Point3::origin());
        let intrinsics = Intrinsics::centered(40, 30, 40.0);
        let view = render(&solids.clone().map(|solid| ColoredSolid { solid, color: [200; 3] }), &intrinsics, &camera);
        for (pixel, &depth) in view.depth.iter().enumerate() {
            let point = Point3::from(intrinsics.ray((pixel % 40) as f64, (pixel / 40) as f64) * f64::from(depth));
            assert!(solids[view.seen[pixel] as usize].distance(&(camera.isometry * point)).abs() < 1e-5);
        }
        assert_eq!((view.seen[0], view.seen[15 * 40 + 20]), (0, 1));
        let meshes = solids.map(|solid| ColoredSolid { solid: Solid::convex(solid.mesh()), color: [200; 3] });
        let meshed = render(&meshes, &intrinsics, &camera);
        assert!(meshed.depth.iter().zip(&view.depth).all(|(a, b)| (a - b).abs() < 1e-5) && meshed.seen == view.seen);
    }
}
