//! Picks the surface that each cluster stands on.

use akb_geometry::{Camera, Cloud, Plane};

use petgraph::unionfind::UnionFind;

use super::clusters::{Voxel, diagonal};
use super::surfaces::{Surface, Surfaces, fit_cells};
use super::tolerance;

/// About the area of a matchbox's side.
const MIN_VOXELS: usize = 60;
/// How far above its surface a cluster may begin, in metres. From above, only an object's top is seen.
const MAX_GAP: f32 = 0.3;
/// A cluster that begins further than this beyond the tolerance does not touch the surface.
const TOUCHING: f32 = 0.012;
/// How far a piece can be from the rest of its object, when the thin or hidden bit between them has no readings.
const MAX_BREAK: f32 = 0.05;
/// Fewer voxels than this are noise.
const MIN_PIECE_VOXELS: usize = 8;
/// Distances between clusters are measured between this many voxels of each.
const PROBES: usize = 150;
/// Bounds the work on a frame of noise. The smallest are left out.
const MAX_CLUSTERS: usize = 64;
/// The surface is fitted again within this margin around an object, since a stereo camera bends a wide plane.
const LOCAL_MARGIN: f32 = 0.12;
const MIN_LOCAL_CELLS: usize = 25;
/// cos 20°
const MIN_PARALLEL: f32 = 0.94;

/// The clusters that stand on something, each with its plane and without what lies in that plane.
pub fn stand_on_surfaces(clusters: Vec<Vec<Voxel>>, surfaces: &Surfaces) -> Vec<(Cloud<Camera>, Plane<Camera>)> {
    let whole = mend(clusters, surfaces);
    let large = whole.iter().filter(|cluster| cluster.len() >= MIN_VOXELS);
    let mut standing: Vec<_> = large.filter_map(|cluster| stand(cluster, surfaces)).collect();
    // Things hang on walls too, but all that stand share one direction of up.
    if let Some(up) = standing.iter().map(|(_, plane)| *plane).max_by(more_upward) {
        standing.retain(|(_, plane)| plane.normal.dot(&up.normal) > MIN_PARALLEL);
    }
    standing
}

/// Joins each cluster that cannot be an object by itself, since it floats or is tiny, to a neighbour.
fn mend(mut clusters: Vec<Vec<Voxel>>, surfaces: &Surfaces) -> Vec<Vec<Voxel>> {
    clusters.retain(|cluster| cluster.len() >= MIN_PIECE_VOXELS);
    clusters.sort_by_key(|cluster| std::cmp::Reverse(cluster.len()));
    clusters.truncate(MAX_CLUSTERS);
    let is_low = |voxel: &Voxel| {
        surfaces
            .members(voxel.near)
            .any(|surface| surface.plane.height(&voxel.center) < TOUCHING + tolerance(voxel.center.z))
    };
    let is_piece = |cluster: &[Voxel]| {
        let low = cluster.iter().filter(|voxel| is_low(voxel)).count();
        low == 0 || (cluster.len() < MIN_VOXELS && low < cluster.len())
    };
    let mut groups = UnionFind::<usize>::new(clusters.len());
    for piece in (0..clusters.len()).filter(|&index| is_piece(&clusters[index])) {
        let others = (0..clusters.len()).filter(|&other| other != piece && clusters[other].len() >= MIN_VOXELS);
        let gaps = others.map(|other| (other, gap(&clusters[piece], &clusters[other])));
        if let Some((nearest, _)) = gaps.filter(|(_, gap)| *gap < MAX_BREAK).min_by(|a, b| a.1.total_cmp(&b.1)) {
            groups.union(piece, nearest);
        }
    }
    let mut mended = vec![Vec::new(); clusters.len()];
    clusters.into_iter().zip(groups.into_labeling()).for_each(|(cluster, group)| mended[group].extend(cluster));
    mended
}

fn gap(a: &[Voxel], b: &[Voxel]) -> f32 {
    let probes = |cluster: &[Voxel]| {
        cluster.iter().step_by(cluster.len() / PROBES + 1).map(|voxel| voxel.center).collect::<Vec<_>>()
    };
    let (a, b) = (probes(a), probes(b));
    a.iter().flat_map(|from| b.iter().map(move |to| (from - to).norm_squared())).fold(f32::INFINITY, f32::min).sqrt()
}

fn stand(cluster: &[Voxel], surfaces: &Surfaces) -> Option<(Cloud<Camera>, Plane<Camera>)> {
    let points: Cloud<Camera> = cluster.iter().map(|voxel| voxel.center).collect();
    let (center, reach) = (points.centroid(), diagonal(cluster) / 2.0 + LOCAL_MARGIN);
    let nearby = surfaces.members(cluster.iter().fold(0, |set, voxel| set | voxel.near));
    let touched = nearby.filter(|surface| rests_on(&points, surface)).max_by(|a, b| more_upward(&a.plane, &b.plane))?;
    // One bent table can be several planes, so cells are taken from all that are close to it.
    let is_close = |surface: &&Surface| surface.plane.normal.dot(&touched.plane.normal) > MIN_PARALLEL;
    let around: Vec<_> = (surfaces.all.iter().filter(is_close).flat_map(|surface| &surface.cells))
        .filter(|cell| (cell.center - center).norm() < reach)
        .filter(|cell| touched.plane.height(&cell.center).abs() < 2.0 * tolerance(cell.center.z))
        .collect();
    let plane =
        (around.len() >= MIN_LOCAL_CELLS).then(|| fit_cells(around.into_iter())).flatten().unwrap_or(touched.plane);

    let above: Cloud<Camera> =
        points.iter().filter(|point| plane.height(point) > tolerance(point.z)).copied().collect();
    // A bump in the table's noise can be wide, but it is never high.
    let high = above.iter().filter(|point| plane.height(point) > 0.005 + tolerance(point.z)).count();
    (above.len() >= MIN_VOXELS && 2 * high >= MIN_VOXELS).then_some((above, plane))
}

fn rests_on(points: &Cloud<Camera>, surface: &Surface) -> bool {
    let heights = || points.iter().map(|point| surface.plane.height(point));
    heights().any(|height| height < MAX_GAP) && 5 * heights().filter(|&height| height < 0.0).count() < points.len()
}

/// Without gravity, up is a guess: towards the top of the image, or towards a camera that looks down.
fn more_upward(a: &Plane<Camera>, b: &Plane<Camera>) -> std::cmp::Ordering {
    let upwardness = |plane: &Plane<Camera>| -plane.normal.y - 0.7 * plane.normal.z;
    upwardness(a).total_cmp(&upwardness(b))
}
