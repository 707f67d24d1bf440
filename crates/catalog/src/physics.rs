use akb_cli::args::objects::PhysicsArgs;
use akb_cli::output::{print, report};
use akb_knowledge::urdf;
use akb_objects::{MassSource, Material, Part, assignments, weighed};
use anyhow::{Error, Result, ensure};

use crate::summary::Summary;

pub fn run(args: &PhysicsArgs) -> Result<()> {
    let source = crate::check::one_object(&args.urdf)?.path;
    let urdf::Reading { mut model, is_akb48, .. } = urdf::read(&source)?;
    ensure!(
        !is_akb48 || args.out.is_some(),
        "{} is in AKB-48's frame: import it first, or give --out",
        source.display()
    );
    let shapes: Vec<_> = model.parts.iter().map(Part::moments).collect();
    let names: Vec<_> = model.parts.iter().map(|part| part.name.clone()).collect();
    let shaped: Vec<_> = (0..shapes.len()).filter(|&index| shapes[index].volume > 0.0).collect();
    let names: Vec<_> = shaped.iter().map(|&index| &*names[index]).collect();
    for (chosen, material) in assignments(&names, &args.material, Material::named).map_err(Error::msg)? {
        for &index in shaped.iter().filter(|&&index| chosen.is_none_or(|chosen| shaped[chosen] == index)) {
            let (part, shape) = (&mut model.parts[index], &shapes[index]);
            // A weight is worth more than a density.
            if part.mass_source != MassSource::Stated {
                part.set_material(shape, material);
            }
            part.physics.friction = material.friction;
        }
    }
    let masses: Vec<_> = shaped.iter().map(|&index| model.parts[index].physics.mass).collect();
    for (&index, mass) in shaped.iter().zip(weighed(&names, &masses, &args.mass).map_err(Error::msg)?) {
        mass.into_iter().for_each(|mass| model.parts[index].set_mass(&shapes[index], mass, MassSource::Stated));
    }
    urdf::write(&model, args.out.as_ref().unwrap_or(&source))?;
    let summary = Summary::new(&model, &shapes.iter().map(|shape| shape.volume).collect::<Vec<_>>());
    if args.output.json { report(&summary, &args.output) } else { print(&summary.tables()) }
}
