//! A lift that `akb manipulate --task lift` has recorded, beside simulated lifts of the boxes that it saw.

use std::marker::PhantomData;
use std::path::Path;

use akb_files::{Version, read_json, read_table};
use akb_geometry::{Base, Bounds};
use akb_manipulation::SeenObject;
use akb_objects::{Estimate, PartEstimate, PartPhysics};
use akb_report::{ReportError, plot_panels};
use akb_trials::{LIFT_SIGNAL, LiftCurve};
use anyhow::{Context, Result, ensure};
use nalgebra::{Isometry3, Quaternion, UnitQuaternion, Vector3};
use serde::{Deserialize, Serialize};

use super::rig::{Physics, Rig};

/// `estimate.json`, which holds ROS messages.
#[derive(Deserialize)]
struct EstimateFile {
    #[serde(rename = "version")]
    _version: Version<1>,
    object: ObjectEntry,
    physics: Vec<PhysicsEntry>,
}

#[derive(Deserialize)]
struct ObjectEntry {
    category: String,
    parts: Vec<PartEntry>,
}

#[derive(Deserialize)]
struct PartEntry {
    pose: PoseEntry,
    size: Components,
}

#[derive(Deserialize)]
struct PoseEntry {
    position: Components,
    orientation: Components,
}

#[derive(Deserialize)]
struct Components {
    x: f64,
    y: f64,
    z: f64,
    #[serde(default)]
    w: f64,
}

#[derive(Deserialize)]
struct PhysicsEntry {
    mass: f64,
    inertia: [f64; 6],
    friction: f64,
}

#[derive(Debug, Serialize)]
pub struct RecordedReport {
    pub signal: &'static str,
    pub real: LiftCurve,
    pub simulated: Vec<Simulated>,
}

#[derive(Debug, Serialize)]
pub struct Simulated {
    /// `true`, `predicted` or `default`.
    pub physics: &'static str,
    pub weight_n: f64,
    /// These two are against the real curve: the simulated weight less the real one, and the root mean square.
    pub weight_difference_n: f64,
    pub distance_n: f64,
    #[serde(skip)]
    curve: LiftCurve,
}

impl RecordedReport {
    /// With `mass_kg` from a scale, the true physics is simulated too.
    pub fn new(trial: &Path, mass_kg: Option<f64>) -> Result<Self> {
        let [forces, estimate] = ["force.csv", "estimate.json"].map(|name| trial.join(name));
        ensure!(
            forces.is_file(),
            "{} has no force.csv: give a trial's folder, such as trials/trial-001",
            trial.display()
        );
        let real = LiftCurve::new(&read_table(&forces)?).with_context(|| forces.display().to_string())?;
        let object = read_json::<EstimateFile>(&estimate)?.object().with_context(|| estimate.display().to_string())?;
        let rig = Rig::new(object.estimate.parts.iter().map(PartEstimate::solid).collect(), &object)?;
        let predicted = Physics::predicted(&object.estimate, &object.physics);
        let weighed = |kg: f64| ("true", Physics { mass: predicted.mass * (kg / predicted.mass.volume), ..predicted });
        let simulate = |(name, physics): (_, Physics)| {
            let curve = rig.lift(&physics).with_context(|| format!("with {name} physics"))?.curve;
            let (weight_n, distance_n) = (curve.weight_n, real.distance_n(&curve));
            Ok(Simulated { physics: name, weight_n, weight_difference_n: weight_n - real.weight_n, distance_n, curve })
        };
        let kinds = [("predicted", predicted), ("default", Physics::default_for(&object.estimate))];
        let simulated = kinds.into_iter().chain(mass_kg.map(weighed)).map(simulate).collect::<Result<_>>()?;
        Ok(Self { signal: LIFT_SIGNAL, real, simulated })
    }

    pub fn plot(&self, path: &Path) -> Result<(), ReportError> {
        let simulated = self.simulated.iter().map(|one| one.curve.series(&format!("simulated, {}", one.physics)));
        let series = [self.real.series("recorded")].into_iter().chain(simulated).chain([self.real.noise_band()]);
        plot_panels(path, &[LiftCurve::panel("A recorded lift", series.collect())], 1)
    }
}

impl EstimateFile {
    /// Put down on the simulator's table.
    fn object(self) -> Result<SeenObject> {
        let part = |PartEntry { pose: PoseEntry { position, orientation }, size }: &PartEntry| {
            let rotation = UnitQuaternion::try_new(Quaternion::from_parts(orientation.w, orientation.vector()), 0.5);
            let pose = Isometry3::from_parts(position.vector().into(), rotation.context("a part has no orientation")?);
            ensure!(size.vector().iter().all(|side| (1e-4..=2.0).contains(side)), "a part is not from 0.1 mm to 2 m");
            Ok(PartEstimate { name: String::new(), pose, size: size.vector() })
        };
        let mut parts = self.object.parts.iter().map(part).collect::<Result<Vec<_>>>()?;
        let physics = self.physics.iter().map(|&PhysicsEntry { mass, inertia, friction }| PartPhysics {
            mass,
            inertia,
            friction,
        });
        let is_usable = physics.clone().all(|one| one.mass > 0.0 && one.friction >= 0.0);
        ensure!(!parts.is_empty() && parts.len() == self.physics.len() && is_usable, "it has no object with physics");
        let lowest = Bounds::enclosing(parts.iter().map(|part| part.solid().bounds())).min.z;
        parts.iter_mut().for_each(|part| part.pose.translation.z -= lowest);
        let (category, joints) = (self.object.category, Vec::new());
        let estimate =
            Estimate::<Base> { category, confidence: 0.0, confident: false, parts, joints, frame: PhantomData };
        Ok(SeenObject { id: 1, estimate, physics: physics.collect() })
    }
}

impl Components {
    fn vector(&self) -> Vector3<f64> {
        Vector3::new(self.x, self.y, self.z)
    }
}
