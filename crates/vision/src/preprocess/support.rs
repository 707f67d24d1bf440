//! Picks the surface that each cluster stands on.

use akb_geometry::{Camera, Cloud, Plane};
use nalgebra::{UnitVector3, Vector3};
use petgraph::unionfind::UnionFind;

use super::cells::fit_cells;
use super::clusters::{MAX_BREAK, Voxel, diagonal, gap};
use super::surfaces::{Surface, Surfaces, upwardness};
use super::tolerance;

/// About the area of a matchbox's side.
const MIN_VOXELS: usize = 60;
/// Even a faint object has this many.
const MIN_FAINT_VOXELS: usize = 24;
/// An object with fewer voxels is given by its readings, which show more of it.
const FEW_VOXELS: usize = 600;
/// How far above its surface a cluster may begin, in metres. From above, only an object's top is seen.
const MAX_GAP: f32 = 0.3;
/// A cluster that begins further than this beyond the tolerance does not touch the surface.
const TOUCHING: f32 = 0.012;
/// `MAX_BREAK` for a piece that reaches the surface, and may as well be noise or a thing of its own.
const MAX_LOW_BREAK: f32 = 0.025;
/// And between two such pieces, as between the bows of scissors.
const MAX_FAINT_BREAK: f32 = 0.06;
/// Fewer voxels than this are noise.
const MIN_PIECE_VOXELS: usize = 8;
/// Bounds the work on a frame of noise. The smallest are left out.
const MAX_CLUSTERS: usize = 64;
/// The surface is fitted again within this margin around an object, since a stereo camera bends a wide plane.
const LOCAL_MARGIN: f32 = 0.12;
const MIN_LOCAL_CELLS: usize = 25;
/// cos 20°
const MIN_PARALLEL: f32 = 0.94;

pub struct Standing {
    pub points: Cloud<Camera>,
    pub support: Plane<Camera>,
    pub is_faint: bool,
}

/// The clusters that stand on something, each without what lies in its support.
pub fn stand_on_surfaces(clusters: Vec<Vec<Voxel>>, surfaces: &Surfaces) -> Vec<Standing> {
    let whole = mend(clusters, surfaces);
    let large = || whole.iter().filter(|cluster| cluster.len() >= MIN_FAINT_VOXELS);
    let mut standing: Vec<_> =
        large().filter_map(|cluster| Some(stand(cluster, support(cluster, surfaces)?))).collect();
    standing.retain(|one| one.points.len() >= MIN_FAINT_VOXELS);
    let plain = standing.iter().filter(|one| !one.is_faint).map(|one| one.support);
    // Things hang on walls too, but all that stand share one direction of up.
    match plain.max_by(more_upward) {
        Some(up) => standing.retain(|one| one.support.normal.dot(&up.normal) > MIN_PARALLEL),
        None => standing.extend(
            large()
                .filter(|cluster| is_alone(cluster))
                .map(|cluster| stand(cluster, guessed_support(cluster, surfaces))),
        ),
    }
    standing
}

/// Large, and with no surface around it: it stands on glass, on something black, or on what is out of view.
fn is_alone(cluster: &[Voxel]) -> bool {
    cluster.len() >= 4 * MIN_VOXELS && cluster.iter().all(|voxel| voxel.near == 0)
}

/// Under its lowest point. Made things have faces that are level or upright, and the likeliest up is taken from those.
fn guessed_support(cluster: &[Voxel], surfaces: &Surfaces) -> Plane<Camera> {
    let faces =
        || surfaces.faces.iter().chain(surfaces.all.iter().map(|surface| &surface.plane)).map(|face| face.normal);
    let edges = faces().flat_map(|a| faces().filter_map(move |b| UnitVector3::try_new(a.cross(&b), 0.7)));
    // A camera mostly looks down at about 45°.
    let usual = UnitVector3::new_normalize(Vector3::new(0.0, -1.0, -1.0));
    let fitting = faces().chain(edges).filter(|up| up.dot(&usual) > 0.75);
    let squareness = |up: &UnitVector3<f32>| {
        faces().filter(|face| !(0.15..0.98).contains(&face.dot(up).abs())).count() as f32 + up.dot(&usual)
    };
    let up = fitting.max_by(|a, b| squareness(a).total_cmp(&squareness(b))).unwrap_or(usual);
    let lowest =
        cluster.iter().map(|voxel| voxel.center).min_by(|a, b| up.dot(&a.coords).total_cmp(&up.dot(&b.coords)));
    Plane::new(up, lowest.unwrap_or_default() - up.scale(0.002))
}

/// Joins each cluster that cannot be an object by itself, since it floats or is tiny, to a neighbour.
fn mend(mut clusters: Vec<Vec<Voxel>>, surfaces: &Surfaces) -> Vec<Vec<Voxel>> {
    clusters.retain(|cluster| cluster.len() >= MIN_PIECE_VOXELS);
    clusters.sort_by_key(|cluster| std::cmp::Reverse(cluster.len()));
    clusters.truncate(MAX_CLUSTERS);
    let sizes: Vec<_> = clusters.iter().map(|cluster| diagonal(cluster)).collect();
    let is_low = |voxel: &Voxel| {
        surfaces
            .members(voxel.near)
            .any(|surface| surface.plane.height(&voxel.center) < TOUCHING + tolerance(voxel.center.z))
    };
    // How far a cluster may be from the rest of its object.
    let reach = |cluster: &[Voxel]| match cluster.iter().filter(|voxel| is_low(voxel)).count() {
        0 if cluster.len() >= MIN_VOXELS => MAX_BREAK,
        0 => MAX_BREAK / 3.0,
        low if cluster.len() < MIN_VOXELS || low == cluster.len() && low < 3 * MIN_VOXELS => MAX_LOW_BREAK,
        _ => 0.0,
    };
    let reaches: Vec<_> = clusters.iter().map(|cluster| reach(cluster)).collect();
    let mut groups = UnionFind::<usize>::new(clusters.len());
    for piece in (0..clusters.len()).filter(|&piece| reaches[piece] > 0.0) {
        let others = (0..clusters.len()).filter(|&other| other != piece && clusters[other].len() >= MIN_FAINT_VOXELS);
        let gap_to = |other: usize| {
            let reach =
                if [reaches[piece], reaches[other]] == [MAX_LOW_BREAK; 2] { MAX_FAINT_BREAK } else { reaches[piece] };
            let could_reach =
                (clusters[piece][0].center - clusters[other][0].center).norm() < reach + sizes[piece] + sizes[other];
            could_reach
                .then(|| (other, gap(&clusters[piece], &clusters[other], |voxel| voxel.center)))
                .filter(|(_, gap)| *gap < reach)
        };
        if let Some((nearest, _)) = others.filter_map(gap_to).min_by(|a, b| a.1.total_cmp(&b.1)) {
            groups.union(piece, nearest);
        }
    }
    let mut mended = vec![Vec::new(); clusters.len()];
    clusters.into_iter().zip(groups.into_labeling()).for_each(|(cluster, group)| mended[group].extend(cluster));
    mended
}

fn support(cluster: &[Voxel], surfaces: &Surfaces) -> Option<Plane<Camera>> {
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
    Some((around.len() >= MIN_LOCAL_CELLS).then(|| fit_cells(around.into_iter())).flatten().unwrap_or(touched.plane))
}

fn stand(cluster: &[Voxel], support: Plane<Camera>) -> Standing {
    let above = |margin: fn(f32) -> f32| {
        cluster.iter().filter(move |voxel| support.height(&voxel.center) > margin(voxel.center.z))
    };
    // A bump in the table's noise can be wide, but it is never high.
    let is_faint =
        above(tolerance).count() < MIN_VOXELS || 2 * above(|depth| 0.005 + tolerance(depth)).count() < MIN_VOXELS;
    let voxels = above(|depth| tolerance(depth) / 4.0);
    let points = match cluster.len() < FEW_VOXELS {
        true => voxels.flat_map(|voxel| voxel.readings).filter(|reading| reading.z > 0.0).collect(),
        false => voxels.map(|voxel| voxel.center).collect(),
    };
    Standing { points, support, is_faint }
}

fn rests_on(points: &Cloud<Camera>, surface: &Surface) -> bool {
    let heights = || points.iter().map(|point| surface.plane.height(point));
    heights().any(|height| height < MAX_GAP) && 5 * heights().filter(|&height| height < 0.0).count() < points.len()
}

fn more_upward(a: &Plane<Camera>, b: &Plane<Camera>) -> std::cmp::Ordering {
    upwardness(a).total_cmp(&upwardness(b))
}
