use std::collections::BTreeMap;
use std::path::Path;

use akb_objects::{Family, Model, PartPhysics, PhysicsEstimate, Split, generate};
use akb_perception::{PhysicsEstimator, PoseEstimator};
use akb_report::{Mark, Panel, ReportError, Series, plot_panels};
use anyhow::{Error, Result};
use serde::Serialize;

use crate::observation::Observation;
use crate::scenes::{Stage, Subject};

/// The friction of the default physics.
pub const DEFAULT_FRICTION: f64 = 0.5;
/// A family's median density is that of so many of its training objects.
const OBJECTS_FOR_A_DENSITY: u64 = 200;

/// One perceived part of a generated object.
pub struct Measured {
    family: Family,
    found: PhysicsEstimate,
    truth: PartPhysics,
    box_volume: f64,
    true_volume: f64,
}

/// Medians over the parts. Errors of mass and inertia are shares of the true value.
#[derive(Debug, Serialize)]
pub struct PhysicsReport {
    pub parts: usize,
    pub mass_error: f64,
    pub inertia_error: f64,
    pub friction_error: f64,
    /// With the one density for all part boxes that suits these parts best, in kg/m³.
    pub baseline_mass_error: f64,
    pub baseline_density: f64,
    /// With a friction of 0.5 for all.
    pub baseline_friction_error: f64,
    /// With the true volume at the family's median density: what is left when the shape is known and the material not.
    pub known_volume_mass_error: f64,
    /// The shares of the parts whose true values lie in the 80 % intervals.
    pub mass_coverage: f64,
    pub inertia_coverage: f64,
    pub friction_coverage: f64,
    /// The ratio of a mass interval's ends.
    pub mass_interval_ratio: f64,
    pub mass_error_by_family: BTreeMap<&'static str, f64>,
}

/// The parts of the objects whose open joints are all found.
pub fn measure(
    pose: &PoseEstimator,
    physics: &PhysicsEstimator,
    split: Split,
    seed: u64,
    scenes: u64,
) -> Result<Vec<Measured>> {
    let parts_of = |index| {
        let mut parts = Vec::new();
        let Some(seen) = Observation::new(Stage::draw(Subject::Generated, split, seed, index), pose) else {
            return Ok(parts);
        };
        let Some(pairing) = seen.pairing() else { return Ok(parts) };
        let (estimate, family) = (&seen.perceived.estimate, Family::named(&seen.model.category).map_err(Error::msg)?);
        // Without the contents and fittings of the scene, which have no mass.
        let number = seen.model.name.rsplit('_').next().unwrap_or_default().parse()?;
        let density = density(&generate(family, number, &family.variety()));
        for (index, found) in physics.with_intervals(estimate, &seen.perceived.features)?.into_iter().enumerate() {
            let (truth, box_volume) = (seen.physics(&pairing, index), estimate.parts[index].size.product());
            parts.push(Measured { family, found, truth, box_volume, true_volume: truth.mass / density });
        }
        anyhow::Ok(parts)
    };
    let parts: Vec<_> = crate::in_parallel(0..scenes, "scenes", parts_of).into_iter().collect::<Result<_>>()?;
    Ok(parts.into_iter().flatten().collect())
}

/// A generated object has the same one throughout.
fn density(model: &Model) -> f64 {
    model.mass() / model.parts.iter().flat_map(|part| part.solids()).map(|solid| solid.moments().volume).sum::<f64>()
}

fn median_density(family: Family) -> f64 {
    let objects =
        (0..OBJECTS_FOR_A_DENSITY).map(|index| generate(family, Split::Train.number(index), &family.variety()));
    crate::median(&mut objects.map(|model| density(&model)).collect::<Vec<_>>())
}

/// The one density, in kg/m³, that gives the least median error on these pairs of a volume and a mass; and that error.
pub fn best_density(parts: &[(f64, f64)]) -> (f64, f64) {
    let error = |density: f64| {
        crate::median(&mut parts.iter().map(|(volume, mass)| (density * volume / mass - 1.0).abs()).collect::<Vec<_>>())
    };
    let all = (1..=400).map(|step| 5.0 * f64::from(step)).map(|density| (density, error(density)));
    all.min_by(|a, b| a.1.total_cmp(&b.1)).expect("there are densities to try")
}

pub fn holds(interval: Option<[f64; 2]>, value: f64) -> bool {
    interval.is_some_and(|[low, high]| (low..=high).contains(&value))
}

impl Measured {
    fn mass_error(&self) -> f64 {
        (self.found.physics.mass / self.truth.mass - 1.0).abs()
    }
}

impl PhysicsReport {
    pub fn new(parts: &[Measured]) -> Self {
        let median = |value: &dyn Fn(&Measured) -> f64| crate::median(&mut parts.iter().map(value).collect::<Vec<_>>());
        let share = |is_so: fn(&&Measured) -> bool| parts.iter().filter(is_so).count() as f64 / parts.len() as f64;
        let densities = Family::ALL.map(median_density);
        let (baseline_density, baseline_mass_error) =
            best_density(&parts.iter().map(|part| (part.box_volume, part.truth.mass)).collect::<Vec<_>>());
        let of_family = |family: Family| {
            let mut errors: Vec<_> =
                parts.iter().filter(|part| part.family == family).map(Measured::mass_error).collect();
            (!errors.is_empty()).then(|| (family.name(), crate::median(&mut errors)))
        };
        Self {
            parts: parts.len(),
            mass_error: median(&Measured::mass_error),
            inertia_error: median(&|Measured { found, truth, .. }| {
                (found.physics.inertia_matrix() - truth.inertia_matrix()).norm() / truth.inertia_matrix().norm()
            }),
            friction_error: median(&|part| (part.found.physics.friction - part.truth.friction).abs()),
            baseline_mass_error,
            baseline_density,
            baseline_friction_error: median(&|part| (DEFAULT_FRICTION - part.truth.friction).abs()),
            known_volume_mass_error: median(&|part| {
                (densities[part.family as usize] * part.true_volume / part.truth.mass - 1.0).abs()
            }),
            mass_coverage: share(|part| holds(part.found.mass_interval, part.truth.mass)),
            inertia_coverage: share(|part| holds(part.found.inertia_interval, part.truth.inertia_matrix().trace())),
            friction_coverage: share(|part| holds(Some(part.found.friction_interval), part.truth.friction)),
            mass_interval_ratio: median(&|part| part.found.mass_interval.map_or(1.0, |[low, high]| high / low)),
            mass_error_by_family: Family::ALL.into_iter().filter_map(of_family).collect(),
        }
    }
}

/// Predictions over true values, coloured by whether the interval holds the truth.
pub fn plot(path: &Path, parts: &[Measured]) -> Result<(), ReportError> {
    let mass = |Measured { found, truth, .. }: &Measured| (truth.mass, found.physics.mass, found.mass_interval);
    let inertia = |Measured { found, truth, .. }: &Measured| {
        (truth.inertia_matrix().trace(), found.physics.inertia_matrix().trace(), found.inertia_interval)
    };
    let friction = |Measured { found, truth, .. }: &Measured| {
        (truth.friction, found.physics.friction, Some(found.friction_interval))
    };
    let panels = [
        panel("Mass, kg", true, parts.iter().map(mass)),
        panel("Sum of the moments of inertia, kg m²", true, parts.iter().map(inertia)),
        panel("Friction", false, parts.iter().map(friction)),
    ];
    plot_panels(path, &panels, 3)
}

/// Of true values, each with its prediction and interval.
pub(super) fn panel(
    title: &str,
    is_logarithmic: bool,
    values: impl Iterator<Item = (f64, f64, Option<[f64; 2]>)>,
) -> Panel {
    let (inside, outside): (Vec<_>, Vec<_>) = values.partition(|&(truth, _, interval)| holds(interval, truth));
    let dots = |name: &str, values: &[(f64, f64, _)]| {
        Series::new(name, Mark::Dots, values.iter().map(|&(truth, found, _)| (truth, found)))
    };
    let series = vec![
        Series::equality(inside.iter().chain(&outside).map(|&(truth, ..)| truth)),
        dots("inside the interval", &inside),
        dots("outside it", &outside),
    ];
    Panel { title: title.into(), axes: ["true".into(), "predicted".into()], is_logarithmic, series }
}
