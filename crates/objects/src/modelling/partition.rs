//! Cutting a scan into the parts that a network or a template proposes. The proposal says roughly where; the scan's own
//! necks and creases say exactly where.

use std::f64::consts::TAU;

use akb_geometry::{Mesh, Solid};
use nalgebra::{Point3, UnitQuaternion, UnitVector3, Vector3};

use super::cut::divide;
use super::guess::squared;
use super::{Pair, Placed};
use crate::{Joint, JointKind};

/// A point is surely on one side when it is nearer to that side by this share of the diagonal.
const SURE: f64 = 0.08;
/// The share of the surface that a cut may put on the wrong side.
const MAX_WRONG: f64 = 0.04;
/// Planes are tried at this many offsets along the diagonal, and at this many angles about a hinge.
const OFFSETS: usize = 600;
const ANGLES: u32 = 48;
/// What a plane's rating counts, besides the shares of the area that it cuts through and surely gets wrong.
const DOUBTFUL_WEIGHT: f64 = 0.03;
const CREASE_WEIGHT: f64 = 0.008;

/// Rough parts in the `Object` frame, as the scan shows them. Joint n moves part n + 1, and is at zero.
pub struct Proposal {
    pub category: String,
    pub parts: Vec<(String, Solid)>,
    pub joints: Vec<Joint>,
}

/// The base, and each further part with its joint. Parts that the scan has nothing of are left out.
pub fn partition(scan: &Placed, proposal: &Proposal) -> Vec<(String, Placed, Option<Joint>)> {
    let (mut rest, mut found) = (scan.clone(), Vec::new());
    for joint in proposal.joints.iter().rev() {
        let distance = |part: usize, point: &Point3<f64>| proposal.parts[part].1.distance(point).abs();
        let lead = |point: &Point3<f64>| {
            (0..joint.child).map(|part| distance(part, point)).fold(f64::MAX, f64::min) - distance(joint.child, point)
        };
        let joint = Joint { axis: UnitVector3::new_normalize(squared(*joint.axis, 15.0)), ..joint.clone() };
        if let [Some(child), Some(others)] = take_off(&rest, &joint, &lead).map(Placed::new) {
            found.insert(0, (child, joint));
            rest = others;
        }
    }
    let (mut parts, mut numbers) = (vec![(proposal.parts[0].0.clone(), rest, None)], vec![0]);
    for (child, joint) in found {
        let parent = numbers.iter().position(|&number| number == joint.parent).unwrap_or(0);
        let pair = Pair { parent: parts[parent].1.clone(), child: child.clone() };
        numbers.push(joint.child);
        let name = proposal.parts[joint.child].0.clone();
        parts.push((name, child, Some(Joint { parent, child: parts.len(), ..settle(&pair, joint) })));
    }
    parts
}

/// The joint, where the parts themselves put it.
fn settle(pair: &Pair, proposed: Joint) -> Joint {
    let is_along = |way: Vector3<f64>| way.normalize().dot(&proposed.axis).abs() > 0.9;
    let own = match proposed.kind {
        JointKind::Revolute => {
            pair.seam_line().filter(|[from, to]| is_along(to - from)).map(|seam| pair.along(proposed.clone(), seam))
        }
        JointKind::Screw => Some(pair.guess(JointKind::Screw)).filter(|screw| is_along(*screw.axis)),
        _ => None,
    };
    own.unwrap_or(proposed)
}

/// The child and the rest. `lead` is by how much a point is nearer to the proposed child than to the rest.
fn take_off(scan: &Placed, joint: &Joint, lead: &dyn Fn(&Point3<f64>) -> f64) -> [Mesh; 2] {
    let (mesh, sure) = (scan.mesh(), SURE * scan.bounds().size().norm());
    let (mut sides, mut wrong, area) = ([Vec::new(), Vec::new()], 0.0, mesh.area());
    for piece in mesh.components() {
        let (share, mut random) = (piece.area() / area, akb_geometry::seeded(0, 0));
        let leads: Vec<_> = piece.sample((2000.0 * share).ceil() as usize, &mut random).iter().map(lead).collect();
        let side = leads.iter().sum::<f64>().signum();
        wrong += share * leads.iter().filter(|&lead| lead * side < -sure).count() as f64 / leads.len().max(1) as f64;
        sides[usize::from(side < 0.0)].push(piece);
    }
    let sides = sides.map(Mesh::from_iter);
    if wrong < MAX_WRONG && sides.iter().all(|side| side.area() > 0.01 * area) {
        return sides;
    }
    let values = match parting_plane(scan, joint, lead) {
        Some((normal, offset)) => mesh.vertices.iter().map(|vertex| normal.dot(&vertex.coords) - offset).collect(),
        None => mesh.vertices.iter().map(lead).collect(),
    };
    divide(&mesh, values)
}

/// Along a hinge, or across a slide or screw. The child lies beyond the offset.
fn parting_plane(scan: &Placed, joint: &Joint, lead: &dyn Fn(&Point3<f64>) -> f64) -> Option<(Vector3<f64>, f64)> {
    let (mesh, bounds) = (scan.coarse_mesh(), scan.bounds());
    let (size, area, creases) = (bounds.size().norm(), mesh.area(), concavities(&mesh));
    let leads: Vec<_> = scan.samples(8000).map(|(point, _)| (point, lead(&point) / size)).collect();
    // Or a sliver at the tip of a small part would be the best neck of all.
    let child_share = leads.iter().filter(|(_, lead)| *lead > 0.0).count() as f64 / leads.len() as f64;
    let most_misplaced = 0.75 * child_share.min(1.0 - child_share);
    let across = joint.axis.cross(&Vector3::ith(joint.axis.iamin(), 1.0)).normalize();
    let turned =
        |step| UnitQuaternion::from_axis_angle(&joint.axis, TAU * f64::from(step) / f64::from(ANGLES)) * across;
    let normals = if joint.kind == JointKind::Revolute { (0..ANGLES).map(turned).collect() } else { vec![*joint.axis] };
    let mut best = (f64::MAX, 0.0, Vector3::zeros(), 0.0);
    for normal in normals {
        let (first, step) = (normal.dot(&bounds.center().coords) - size / 2.0, size / OFFSETS as f64);
        let bin = |point: &Point3<f64>| (((normal.dot(&point.coords) - first) / step) as usize).min(OFFSETS - 1);
        // What changes as the plane passes each bin: the section's area, and what is surely and perhaps misplaced.
        let (mut changes, mut bends, mut sums) = (vec![Vector3::zeros(); OFFSETS], [0.0; OFFSETS], Vector3::zeros());
        for corners in mesh.corners() {
            let [a, b, c] = corners.each_ref().map(bin);
            let spanned = &mut changes[a.min(b).min(c)..=a.max(b).max(c)];
            let share = Mesh::area_vector(corners).dot(&normal) / area / spanned.len() as f64;
            spanned.iter_mut().for_each(|change: &mut Vector3<f64>| change.x += share);
        }
        for (point, lead) in &leads {
            let weight = Vector3::new(0.0, f64::from(lead.abs() > SURE), 1.0) / leads.len() as f64;
            changes[bin(point)] += weight * lead.signum();
            sums += weight * f64::from(*lead < 0.0);
        }
        mesh.vertices.iter().zip(&creases).for_each(|(vertex, crease)| bends[bin(vertex)] += crease / size);
        for index in 0..OFFSETS - 2 {
            sums += changes[index];
            let crease: f64 = bends[index.saturating_sub(1)..index + 3].iter().sum();
            let cost = sums.x.abs() + sums.y + DOUBTFUL_WEIGHT * sums.z - CREASE_WEIGHT * crease.max(0.0);
            if cost < best.0 && sums.z < most_misplaced && sums.x.abs() > 1e-6 {
                best = (cost, sums.y, normal, first + step * (index + 1) as f64);
            }
        }
    }
    (best.0 < f64::MAX && best.1 < MAX_WRONG).then_some((best.2, best.3))
}

/// For each vertex, the length of the creases at it times their bend, and negative for ridges. Noise cancels in sums.
fn concavities(mesh: &Mesh) -> Vec<f64> {
    let mut sums = vec![[Vector3::zeros(); 2]; mesh.vertices.len()];
    for (triangle, corners) in mesh.triangles.iter().zip(mesh.corners()) {
        let normal = Mesh::area_vector(corners).try_normalize(0.0).unwrap_or_default();
        for (corner, &vertex) in triangle.iter().enumerate() {
            let [normals, growth] = &mut sums[vertex as usize];
            *normals += normal;
            *growth += normal.cross(&(corners[(corner + 2) % 3] - corners[(corner + 1) % 3])) / 2.0;
        }
    }
    sums.iter().map(|[normals, growth]| -growth.dot(&normals.try_normalize(0.0).unwrap_or_default())).collect()
}
