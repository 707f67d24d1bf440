//! The objects that scenes are made around.

use std::path::Path;

use akb_geometry::Random;
use akb_knowledge::{ImportOptions, find_objects, import};
use akb_objects::{Family, Model, Split, generate};
use anyhow::{Result, ensure};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::furnish::furnish;

/// A larger object is scaled down to it, in metres.
const LONGEST_ON_A_TABLE: f64 = 0.35;
/// The share of the training scenes that show users' objects.
const OWN_SHARE: f64 = 0.4;
/// What a pixel's owner can tell apart.
const MAX_PARTS: usize = 255;

#[derive(Clone, Copy)]
pub enum Subject<'a> {
    Of(Family),
    /// Of any family, and more often of those that vary most and that an arm opens.
    Generated,
    /// A block, a can, a cup or the like.
    Rigid,
    Own(&'a Model),
}

impl<'a> Subject<'a> {
    /// For a training scene: now and then one of the users' objects, if there are any.
    pub fn own_or(own: &'a [Model], otherwise: Self, random: &mut Random) -> Self {
        own.choose(random).filter(|_| random.random_bool(OWN_SHARE)).map_or(otherwise, Self::Own)
    }

    pub(super) fn draw(self, split: Split, random: &mut Random) -> Model {
        let weight = |family: &Family| match family {
            Family::Box => 7,
            Family::Drawer => 6,
            Family::Cabinet => 5,
            Family::Bin | Family::Stapler | Family::Stand | Family::Eyeglasses => 3,
            _ => 2,
        };
        let family = match self {
            Self::Own(model) => return model.clone(),
            Self::Rigid => return super::rigid::draw(random),
            Self::Of(family) => family,
            Self::Generated => *Family::ALL.choose_weighted(random, weight).expect("the weights are positive"),
        };
        let mut model = generate(family, split.number(random.random()), &family.variety());
        model.merge_rigid_parts();
        furnish(&mut model, family, random);
        model
    }
}

/// All the objects in a folder that can move, as they would stand on a table. A bad one is told of, and left out.
pub fn read_own_objects(folder: &Path) -> Result<Vec<Model>> {
    let found = find_objects(folder)?;
    let bar = akb_report::progress_bar(found.len() as u64, "objects");
    let read = |one| {
        import(one, &ImportOptions::default()).inspect_err(|cause| bar.suspend(|| eprintln!("akb: {cause}"))).ok()
    };
    let models =
        bar.wrap_iter(found.iter()).filter_map(read).map(|model| lightened(model.on_table(LONGEST_ON_A_TABLE)));
    let models: Vec<_> = models.filter(|model| (2..=MAX_PARTS).contains(&model.parts.len())).collect();
    ensure!(!models.is_empty(), "{} holds no object with a joint that moves", folder.display());
    Ok(models)
}

/// With no finer meshes than a depth camera can tell, so that thousands of scans fit into memory and render quickly.
fn lightened(mut model: Model) -> Model {
    for part in &mut model.parts {
        (part.visuals, part.collisions) = (part.pieces().to_vec(), Vec::new());
        for piece in &mut part.visuals {
            if let akb_geometry::Shape::Mesh(surface) = &piece.solid.shape
                && surface.mesh.triangles.len() > 2000
            {
                piece.solid = akb_geometry::Solid::of_mesh(surface.mesh.simplified(0.0015)).moved(&piece.solid.pose);
            }
        }
    }
    Model { source: None, ..model }
}
