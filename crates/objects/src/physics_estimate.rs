use serde_json::{Value, json};

use crate::{Estimate, MassSource, PartPhysics, weighed};

/// A part's likeliest physics, with the intervals that hold the truth four times in five.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PhysicsEstimate {
    pub physics: PartPhysics,
    /// `None` once the part has been weighed.
    pub mass_interval: Option<[f64; 2]>,
    /// Of the sum of the three principal moments, and likewise.
    pub inertia_interval: Option<[f64; 2]>,
    pub friction_interval: [f64; 2],
}

impl PhysicsEstimate {
    /// Puts measured masses, as `weighed` takes them, in place of those of an estimate's parts.
    pub fn weigh<F>(parts: &mut [Self], estimate: &Estimate<F>, arguments: &[String]) -> Result<(), String> {
        let names: Vec<_> = estimate.parts.iter().map(|part| &*part.name).collect();
        let masses = weighed(&names, &parts.iter().map(|part| part.physics.mass).collect::<Vec<_>>(), arguments)?;
        for (part, mass) in parts.iter_mut().zip(masses).filter_map(|(part, mass)| Some((part, mass?))) {
            (part.physics, part.mass_interval, part.inertia_interval) = (part.physics.with_mass(mass), None, None);
        }
        Ok(())
    }

    /// A prediction is never a training label.
    pub fn mass_source(&self) -> MassSource {
        if self.mass_interval.is_some() { MassSource::Assumed } else { MassSource::Stated }
    }

    /// Adds its fields to a part's.
    pub fn add_to_json(&self, part: &mut Value) {
        let PartPhysics { mass, inertia, friction } = self.physics;
        (part["mass"], part["mass_interval"]) = (json!(mass), json!(self.mass_interval));
        (part["inertia"], part["inertia_interval"]) = (json!(inertia), json!(self.inertia_interval));
        (part["friction"], part["friction_interval"]) = (json!(friction), json!(self.friction_interval));
    }
}
