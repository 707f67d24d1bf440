//! Adding the work to the knowledge base.

use std::path::PathBuf;

use akb_geometry::Bounds;
use akb_knowledge::{Finding, Found, check, find_objects, path_in, urdf};
use akb_objects::Part;
use akb_sim::Exercise;
use anyhow::{Result, ensure};
use rayon::prelude::*;
use serde::Serialize;

use crate::draft::{Draft, Setting};

const MAX_SIZE: f64 = 100.0;

#[derive(Serialize)]
pub struct Exported {
    pub path: PathBuf,
    /// What `objects check` says of the file.
    findings: Vec<Finding>,
    is_stable: bool,
}

impl Setting {
    /// The objects of the knowledge base, each as `CATEGORY/NAME`.
    pub fn templates(&self) -> Vec<(String, Found)> {
        let found = find_objects(&self.args.out).unwrap_or_default();
        found.into_iter().map(|one| (format!("{}/{}", one.group, one.name), one)).collect()
    }
}

impl Draft<'_> {
    pub fn export_path(&self) -> Result<PathBuf> {
        Ok(path_in(&self.setting.args.out, &self.rig()?.model))
    }

    pub fn export(&self, may_replace: bool) -> Result<Exported> {
        let path = self.export_path()?;
        ensure!(
            may_replace || !path.exists(),
            "{} is there already: choose another name, or replace it",
            path.display()
        );
        ensure!(self.work.parts.iter().all(|part| !part.is_unit_in_doubt), "say first which unit the scan is in");
        let mut model = self.model()?;
        let size = Bounds::enclosing(model.parts.iter().map(|part| part.bounds)).size().max();
        ensure!(size < MAX_SIZE, "it is {size:.0} m long, and the limit is {MAX_SIZE} m: scale it in step 1");
        model.parts.par_iter_mut().for_each(Part::make_convex_without_cache);
        urdf::write(&model, &path)?;
        let is_stable = Exercise::of(&model).is_stable();
        drop(model);
        let urdf::Reading { model, mut findings, .. } = urdf::read(&path)?;
        findings.extend(check(&model, &model.parts.iter().map(|part| part.moments().volume).collect::<Vec<_>>()));
        Ok(Exported { path, findings, is_stable })
    }
}
