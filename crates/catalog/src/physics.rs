use akb_cli::args::objects::{PhysicsArgs, positive};
use akb_cli::output::{print, report};
use akb_geometry::Moments;
use akb_knowledge::urdf;
use akb_objects::{MassSource, Material, Model, Part};
use anyhow::{Context, Error, Result, ensure};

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
    for (part, material) in assignments(&model, &args.material, Material::named)? {
        for index in
            (0..shapes.len()).filter(|&index| shapes[index].volume > 0.0 && part.is_none_or(|part| part == index))
        {
            let (part, shape) = (&mut model.parts[index], &shapes[index]);
            // A weight is worth more than a density.
            if part.mass_source != MassSource::Stated {
                part.set_material(shape, material);
            }
            part.physics.friction = material.friction;
        }
    }
    weigh(&mut model, &shapes, &args.mass)?;
    urdf::write(&model, args.out.as_ref().unwrap_or(&source))?;
    let summary = Summary::new(&model, &shapes.iter().map(|shape| shape.volume).collect::<Vec<_>>());
    if args.output.json { report(&summary, &args.output) } else { print(&summary.tables()) }
}

/// What the whole weighs beyond the links that were weighed is shared among the others, as their masses are now.
fn weigh(model: &mut Model, shapes: &[Moments], arguments: &[String]) -> Result<()> {
    let masses = assignments(model, arguments, positive)?;
    let mut wanted: Vec<_> =
        (0..shapes.len()).map(|index| masses.iter().rfind(|mass| mass.0 == Some(index)).map(|mass| mass.1)).collect();
    if let Some(&(_, whole)) = masses.iter().rfind(|mass| mass.0.is_none()) {
        let others: Vec<_> =
            (0..shapes.len()).filter(|&index| wanted[index].is_none() && shapes[index].volume > 0.0).collect();
        let rest = whole - wanted.iter().flatten().sum::<f64>();
        ensure!(
            rest > 0.0 && !others.is_empty(),
            "the links that were weighed leave nothing of the whole {whole} kg to share"
        );
        let before: f64 = others.iter().map(|&index| model.parts[index].physics.mass).sum();
        others.into_iter().for_each(|index| wanted[index] = Some(model.parts[index].physics.mass * rest / before));
    }
    for ((part, shape), mass) in model.parts.iter_mut().zip(shapes).zip(wanted) {
        mass.into_iter().for_each(|mass| part.set_mass(shape, mass, MassSource::Stated));
    }
    Ok(())
}

/// Each `[LINK=]VALUE` with its part. Those for the whole object come first.
fn assignments<T>(
    model: &Model,
    arguments: &[String],
    parse: fn(&str) -> Result<T, String>,
) -> Result<Vec<(Option<usize>, T)>> {
    let shaped = || model.parts.iter().enumerate().filter(|(_, part)| !part.pieces().is_empty());
    let find = |name: &str| {
        let names = || shaped().map(|(_, part)| &*part.name).collect::<Vec<_>>().join(", ");
        let found = shaped().find(|(_, part)| part.name == name).map(|(index, _)| index);
        found.with_context(|| format!("no link with a shape is called {name:?}: there are {}", names()))
    };
    let mut all = Vec::new();
    for argument in arguments {
        let (link, value) = argument.rsplit_once('=').map_or((None, &**argument), |(link, value)| (Some(link), value));
        all.push((link.map(find).transpose()?, parse(value).map_err(Error::msg)?));
    }
    all.sort_by_key(|assignment| assignment.0);
    Ok(all)
}
