//! Cutting a mesh through its triangles, and joining meshes again.

use akb_geometry::Mesh;
use nalgebra::{Isometry3, Point2, Point3, Vector2};
use rustc_hash::{FxHashMap, FxHashSet};

use super::caps::{Opening, around, distance_to_side, encloses};
use super::fill_holes;

const MAX_CORNERS: usize = 200;
/// Corners are moved by this share of the mesh's size, so that none is exactly in line with a face or with two others.
const JITTER: f64 = 2e-6;

/// What lies inside and outside an outline in the xy plane of `view`, at any depth. `close` caps both along the cut.
pub fn cut(mesh: &Mesh, view: &Isometry3<f64>, outline: &[Point2<f64>], close: bool) -> Result<[Mesh; 2], String> {
    let (to_view, size) = (view.inverse(), mesh.bounds().size().norm());
    let nudge = |step: f64| Vector2::new((1.0 + 2.4 * step).cos(), (1.0 + 2.4 * step).sin()) * JITTER * size;
    let mut outline = outline.to_vec();
    outline.dedup();
    outline.iter_mut().zip(0..).for_each(|(corner, step)| *corner += nudge(f64::from(step)));
    check(&outline)?;
    let flat = |point: &Point3<f64>| (to_view * point).xy();
    let (walls, mut split) = (around(&outline).collect::<Vec<_>>(), mesh.clone());
    let mut seen: Vec<_> = mesh.vertices.iter().map(flat).collect();
    for &[from, to] in &walls {
        let along = |point: Point3<f64>| (flat(&point) - from).dot(&(to - from)) / (to - from).norm_squared();
        let sides: Vec<_> = seen.iter().map(|point| (to - from).perp(&(point - from))).collect();
        split_along(&mut split, &sides, |[a, b]| along(a).max(along(b)) >= 0.0 && along(a).min(along(b)) <= 1.0);
        seen.extend(split.vertices[seen.len()..].iter().map(flat));
    }
    let middle = |corners: &[u32]| {
        Point2::from(corners.iter().map(|&at| seen[at as usize].coords).sum::<Vector2<f64>>() / corners.len() as f64)
    };
    let halves = Halves::of(split, |triangle| encloses(&outline, &middle(triangle)));
    if !close {
        return Ok(halves.capped(&[], false));
    }
    let mut by_wall = vec![Vec::new(); walls.len()];
    for edge in halves.seam() {
        let distance = |wall: &usize| distance_to_side(walls[*wall], &middle(&edge));
        (0..walls.len())
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
            .into_iter()
            .for_each(|at| by_wall[at].push(edge));
    }
    for (edges, corners) in by_wall.iter_mut().zip(&walls) {
        for corner in corners {
            let is_there = |vertex: u32| (seen[vertex as usize] - corner).norm() < JITTER * size;
            join_loose_ends(edges, is_there, |vertex| (to_view * halves.vertices[vertex as usize]).z);
        }
    }
    Ok(halves.capped(&by_wall, mesh.is_closed()))
}

/// Where `values`, one for each vertex, are above zero and where they are not. Both are capped.
pub fn divide(mesh: &Mesh, mut values: Vec<f64>) -> [Mesh; 2] {
    let mut split = mesh.clone();
    split_along(&mut split, &values, |_| true);
    values.resize(split.vertices.len(), 0.0);
    let halves = Halves::of(split, |triangle| triangle.iter().any(|&at| values[at as usize] > 0.0));
    halves.capped(&[halves.seam()], mesh.is_closed())
}

/// One mesh of several. Caps that a cut has left face to face vanish.
pub fn merge(meshes: &[Mesh]) -> Mesh {
    let all = Mesh::from_corners(meshes.iter().flat_map(Mesh::corners));
    let least_first = |[a, b, c]: [u32; 3]| [a, b, c].min([b, c, a]).min([c, a, b]);
    let mut kept = FxHashMap::<[u32; 3], u32>::default();
    for &[a, b, c] in &all.triangles {
        match kept.get_mut(&least_first([a, c, b])).filter(|count| **count > 0) {
            Some(count) => *count -= 1,
            None => *kept.entry(least_first([a, b, c])).or_default() += 1,
        }
    }
    let is_kept = |triangle: &[u32; 3]| {
        kept.get_mut(&least_first(*triangle)).filter(|count| **count > 0).map(|count| *count -= 1).is_some()
    };
    Mesh::from_corners(all.triangles.iter().copied().filter(is_kept).map(|triangle| all.corners_of(triangle)))
}

fn check(outline: &[Point2<f64>]) -> Result<(), String> {
    if !(3..=MAX_CORNERS).contains(&outline.len()) {
        return Err(format!("an outline needs 3 to {MAX_CORNERS} corners, and this has {}", outline.len()));
    }
    let parts =
        |[a, b]: [Point2<f64>; 2], [c, d]: [Point2<f64>; 2]| (b - a).perp(&(c - a)) * (b - a).perp(&(d - a)) < 0.0;
    match around(outline).any(|one| around(outline).any(|other| parts(one, other) && parts(other, one))) {
        true => Err("the outline crosses itself".into()),
        false => Ok(()),
    }
}

/// Splits triangles where `values` pass zero, if `is_wanted` takes that stretch. Neighbours follow, so no crack opens.
fn split_along(mesh: &mut Mesh, values: &[f64], is_wanted: impl Fn([Point3<f64>; 2]) -> bool) {
    let Mesh { vertices, triangles } = mesh;
    let is_above = |vertex: u32| values[vertex as usize] > 0.0;
    // Each triangle that is crossed, beginning at the corner that is alone on its side.
    let crossed: Vec<_> = (triangles.iter().enumerate())
        .filter_map(|(index, &[a, b, c])| match [a, b, c].map(is_above) {
            [x, y, z] if x == y && y == z => None,
            [x, y, _] if x == y => Some((index, [c, a, b])),
            [x, _, z] if x == z => Some((index, [b, c, a])),
            _ => Some((index, [a, b, c])),
        })
        .collect();
    let (key, mut added) = (|a: u32, b: u32| [a.min(b), a.max(b)], FxHashMap::default());
    for &(_, [tip, left, right]) in &crossed {
        let edges = [key(tip, left), key(tip, right)];
        let points = edges.map(|edge| {
            let [a, b] = edge.map(|vertex| vertex as usize);
            vertices[a].lerp(&vertices[b], (values[a] / (values[a] - values[b])).clamp(1e-9, 1.0 - 1e-9))
        });
        for (edge, point) in edges.into_iter().zip(points).filter(|_| is_wanted(points)) {
            added.entry(edge).or_insert_with(|| {
                vertices.push(point);
                vertices.len() as u32 - 1
            });
        }
    }
    for (index, [tip, left, right]) in crossed {
        let pieces: &[[u32; 3]] = match [left, right].map(|end| added.get(&key(tip, end)).copied()) {
            [Some(a), Some(b)] => &[[tip, a, b], [a, left, right], [a, right, b]],
            [Some(a), None] => &[[tip, a, right], [a, left, right]],
            [None, Some(b)] => &[[tip, left, b], [left, right, b]],
            [None, None] => continue,
        };
        triangles[index] = pieces[0];
        triangles.extend(&pieces[1..]);
    }
}

/// Where a corner of the outline runs through the solid, the caps of both its walls get an edge along it.
fn join_loose_ends(edges: &mut Vec<[u32; 2]>, is_at_corner: impl Fn(u32) -> bool, depth: impl Fn(u32) -> f64) {
    let [starts, ends] = [0, 1]
        .map(|end| edges.iter().map(|edge| edge[end]).filter(|&vertex| is_at_corner(vertex)).collect::<FxHashSet<_>>());
    let [ends, starts] = [ends.difference(&starts), starts.difference(&ends)].map(|loose| {
        let mut loose: Vec<_> = loose.copied().collect();
        loose.sort_by(|&a, &b| depth(a).total_cmp(&depth(b)));
        loose
    });
    if ends.len() == starts.len() {
        edges.extend(ends.into_iter().zip(starts).map(<[u32; 2]>::from));
    }
}

/// The triangles inside and outside, over the same vertices.
struct Halves {
    vertices: Vec<Point3<f64>>,
    sides: [Mesh; 2],
}

impl Halves {
    fn of(mesh: Mesh, is_inside: impl Fn(&[u32; 3]) -> bool) -> Self {
        let sides: [Vec<_>; 2] = mesh.triangles.into_iter().partition(is_inside).into();
        Self { vertices: mesh.vertices, sides: sides.map(|triangles| Mesh { vertices: Vec::new(), triangles }) }
    }

    /// The edges that they share, as the inside's cap runs through them.
    fn seam(&self) -> Vec<[u32; 2]> {
        let inner: FxHashSet<_> = self.sides[0].rim().into_iter().collect();
        self.sides[1].rim().into_iter().filter(|&[from, to]| inner.contains(&[to, from])).collect()
    }

    /// Each list of edges lies in one plane. What was closed stays so, even where a cap is beyond such planes.
    fn capped(&self, planes: &[Vec<[u32; 2]>], was_closed: bool) -> [Mesh; 2] {
        let openings = planes.iter().flat_map(|edges| Opening::all(&self.vertices, edges));
        let caps: Vec<_> = openings.flat_map(|opening| opening.span(&self.vertices, &[])).collect();
        [0, 1].map(|side| {
            let own = self.sides[side].triangles.iter().map(|triangle| triangle.map(|at| self.vertices[at as usize]));
            let caps = caps.iter().map(|&[a, b, c]| if side == 0 { [a, b, c] } else { [a, c, b] });
            let half = Mesh::from_corners(own.chain(caps));
            if was_closed { fill_holes(half) } else { half }
        })
    }
}
