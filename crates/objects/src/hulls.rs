//! Convex collision shapes, which are kept in the user's cache once they have been worked out.

use akb_files::{cache_dir, digest, read_json, write_atomically};
use akb_geometry::{Mesh, Shape, Solid};

use crate::{Part, Piece};

/// Changes with the method, so that old results are not taken for new ones.
const CACHE_FOLDER: &str = "hulls-1";
/// The finest detail that is kept, as a share of the part's diagonal.
const TOLERANCE: f64 = 0.01;

impl Part {
    /// Gives it both visuals and collisions, and makes each of those convex.
    pub fn make_convex(&mut self) {
        self.make_convex_by(cached_pieces);
    }

    /// The same, for a program that must touch no folder but its own.
    pub fn make_convex_without_cache(&mut self) {
        self.make_convex_by(Mesh::convex_pieces);
    }

    fn make_convex_by(&mut self, pieces: fn(&Mesh, f64) -> Vec<Mesh>) {
        let tolerance = TOLERANCE * self.bounds.size().norm();
        let collisions = self.colliding_pieces().iter().flat_map(|piece| match &piece.solid.shape {
            Shape::Mesh(surface) if !surface.is_convex => {
                let hulls = pieces(&surface.mesh, tolerance).into_iter();
                hulls.map(|hull| Piece::new(Solid::convex(hull).moved(&piece.solid.pose), None)).collect()
            }
            _ => vec![piece.clone()],
        });
        (self.collisions, self.visuals) = (collisions.collect(), self.pieces().to_vec());
    }
}

fn cached_pieces(mesh: &Mesh, tolerance: f64) -> Vec<Mesh> {
    let numbers = mesh.corners().flatten().flat_map(<[f64; 3]>::from).chain([tolerance]);
    let key = digest(numbers.flat_map(|number| (number as f32).to_le_bytes()).collect::<Vec<_>>());
    let path = cache_dir().join(CACHE_FOLDER).join(key).with_extension("json");
    // Only corners are kept, so that whatever the file holds gives valid hulls or none.
    let corners = read_json(&path).unwrap_or_else(|_| {
        let corners: Vec<_> = mesh.convex_pieces(tolerance).into_iter().map(|hull| hull.vertices).collect();
        if corners.len() > 1 {
            // Without a cache it only takes longer.
            _ = serde_json::to_vec(&corners).map(|json| write_atomically(&path, json));
        }
        corners
    });
    corners.into_iter().filter_map(|vertices| Mesh { vertices, triangles: Vec::new() }.hull()).collect()
}
