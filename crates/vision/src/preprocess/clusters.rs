//! Thins the points that belong to no surface into voxels, and groups those that touch.

use akb_geometry::Solid;
use nalgebra::Point3;
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use super::PixelBox;
use super::grid::Grid;
use super::surfaces::{SurfaceSet, Surfaces};

const VOXEL_SIZE: f32 = 0.005;
/// Voxels in neighbouring blocks of this size are one object. It bridges the strip that a stereo camera loses at an edge.
pub const BLOCK_SIZE: f32 = 0.015;
/// The same, to part neighbours that nearly touch. It parts some objects too.
pub const TIGHT_BLOCK_SIZE: f32 = 0.0065;
/// How far a piece can be from the rest of its object, when the thin or hidden bit between them has no readings.
pub const MAX_BREAK: f32 = 0.1;
/// Distances between clusters are measured between this many points of each.
const PROBES: usize = 150;
/// Readings this close to the robot's model are the robot. It allows for the calibration, and for cables.
const ROBOT_MARGIN: f64 = 0.02;

#[derive(Clone, Copy)]
pub struct Voxel {
    pub center: Point3<f32>,
    /// The surfaces that are seen around it.
    pub near: SurfaceSet,
    /// Up to four of its readings, which a small object is made of. One at the origin is missing.
    pub readings: [Point3<f32>; 4],
}

pub fn voxelize(grid: &Grid, surfaces: &Surfaces, region: Option<PixelBox>) -> Vec<Voxel> {
    let whole = [0, 0, grid.width, grid.height];
    let [x0, y0, x1, y1] = region.map_or(whole, |region| region.0.map(|pixel| (pixel as usize).div_ceil(grid.stride)));
    let mut places = Places::default();
    let mut sums: Vec<(Voxel, f32)> = Vec::new();
    for y in y0..y1 {
        for x in x0..x1 {
            let point = grid.points[y * grid.width + x];
            let Some(near) = surfaces.near(x, y, &point).filter(|_| point.z > 0.0 && !grid.is_flying(x, y)) else {
                continue;
            };
            let place = places.number(key(&point, VOXEL_SIZE));
            if place == sums.len() {
                sums.push((Voxel { center: Point3::origin(), near, readings: Default::default() }, 0.0));
            }
            let (voxel, count) = &mut sums[place];
            (voxel.center, *count) = (voxel.center + point.coords, *count + 1.0);
            voxel.readings[x % 2 + y % 2 * 2] = point;
        }
    }
    sums.into_iter().map(|(voxel, count)| Voxel { center: voxel.center / count, ..voxel }).collect()
}

pub fn remove_robot(voxels: &mut Vec<Voxel>, robot: &[Solid]) {
    for solid in robot {
        let bounds = solid.bounds();
        let [low, high] =
            [bounds.min.map(|x| x - ROBOT_MARGIN), bounds.max.map(|x| x + ROBOT_MARGIN)].map(Point3::cast::<f32>);
        voxels.retain(|Voxel { center, .. }| {
            !(low < *center && *center < high && solid.distance(&center.cast()) < ROBOT_MARGIN)
        });
    }
}

/// Things in neighbouring blocks of `block_size` are one group.
pub fn split<T: Clone>(voxels: Vec<T>, place: impl Fn(&T) -> Point3<f32>, block_size: f32) -> Vec<Vec<T>> {
    let mut blocks = Places::default();
    let block_of: Vec<_> = voxels.iter().map(|voxel| blocks.number(key(&place(voxel), block_size))).collect();
    let mut groups = UnionFind::<usize>::new(blocks.0.len());
    for (key, &block) in &blocks.0 {
        // Half of the 26 neighbours; the other half find this block themselves.
        for offset in 14..27 {
            if let Some(&neighbor) = blocks.0.get(&(key + neighbor(offset))) {
                groups.union(block, neighbor);
            }
        }
    }
    let (mut roots, mut clusters) = (Places::default(), Vec::<Vec<T>>::new());
    for (voxel, block) in voxels.into_iter().zip(block_of) {
        let cluster = roots.number(groups.find_mut(block) as i64);
        clusters.resize_with(clusters.len().max(cluster + 1), Vec::new);
        clusters[cluster].push(voxel);
    }
    clusters
}

/// Gives each of the `loose` voxels to a cluster that it touches, but lets none join two.
pub fn attach(clusters: &mut [Vec<Voxel>], loose: Vec<Voxel>) {
    let voxels = clusters
        .iter()
        .enumerate()
        .flat_map(|(index, cluster)| cluster.iter().map(move |voxel| (key(&voxel.center, BLOCK_SIZE), index)));
    let owners: FxHashMap<_, _> = if loose.is_empty() { return } else { voxels.collect() };
    for voxel in loose {
        let block = key(&voxel.center, BLOCK_SIZE);
        if let Some(&owner) = (0..27).find_map(|offset| owners.get(&(block + neighbor(offset)))) {
            clusters[owner].push(voxel);
        }
    }
}

/// The difference in key to one of the 27 blocks around and at a block.
fn neighbor(offset: i64) -> i64 {
    pack([offset / 9 - 1, offset / 3 % 3 - 1, offset % 3 - 1])
}

/// The least distance between two clusters.
pub fn gap<T>(a: &[T], b: &[T], place: impl Fn(&T) -> Point3<f32>) -> f32 {
    let [a, b] = [a, b].map(|all| all.iter().step_by(all.len() / PROBES + 1).map(&place).collect::<Vec<_>>());
    a.iter().flat_map(|from| b.iter().map(move |to| (from - to).norm_squared())).fold(f32::INFINITY, f32::min).sqrt()
}

/// Of the bounding box.
pub fn diagonal(cluster: &[Voxel]) -> f32 {
    let corners =
        cluster.iter().map(|voxel| (voxel.center, voxel.center)).reduce(|a, b| (a.0.inf(&b.0), a.1.sup(&b.1)));
    corners.map_or(0.0, |(low, high)| (high - low).norm())
}

/// Numbers keys in the order in which they first come, so that results do not depend on a hash's order.
#[derive(Default)]
struct Places(FxHashMap<i64, usize>);

impl Places {
    #[inline]
    fn number(&mut self, key: i64) -> usize {
        let next = self.0.len();
        *self.0.entry(key).or_insert(next)
    }
}

#[inline]
fn key(point: &Point3<f32>, size: f32) -> i64 {
    // Adding first makes the cast round down on both sides of zero, which is much faster than `floor`.
    pack(point.coords.map(|meters| i64::from((meters / size + 4096.0) as u16)).into())
}

#[inline]
fn pack([x, y, z]: [i64; 3]) -> i64 {
    (x << 40) + (y << 20) + z
}
