//! Replacing all parts and joints with those that a template or the network proposes.

use akb_knowledge::urdf::UNSORTED;
use akb_objects::modelling::{Placed, Proposal, fit_template, merge, partition};
use anyhow::{Context, Result, ensure};

use crate::draft::Draft;
use crate::work::{MAX_PARTS, usable_name};

impl Draft<'_> {
    /// All parts as one.
    pub fn whole(&self) -> Result<Placed> {
        match &self.shapes()?[..] {
            [only] => Ok(only.clone()),
            all => {
                Placed::new(merge(&all.iter().map(Placed::mesh).collect::<Vec<_>>())).context("the parts cancel out")
            }
        }
    }

    pub fn transfer(&mut self, template: &str) -> Result<()> {
        let found = self.setting.templates().into_iter().find(|found| found.0 == template);
        let model = found.context("the knowledge base has no such object")?.1.read()?.model;
        ensure!(model.parts.len() <= MAX_PARTS, "{template} has more than the limit of {MAX_PARTS} parts");
        let whole = self.whole()?;
        let (proposal, error) = fit_template(model, &whole);
        self.adopt(&whole, &proposal).with_context(|| format!("{template} does not fit"))?;
        self.notice = Some(format!("Took over the parts of {template}, which fits to {:.1} mm.", 1e3 * error));
        Ok(())
    }

    /// In place of all parts and joints.
    pub fn adopt(&mut self, whole: &Placed, proposal: &Proposal) -> Result<()> {
        let (parts, color) = (partition(whole, proposal), self.work.parts[0].color);
        ensure!(parts.len() > 1, "nothing of the scan lies where a moving part should");
        self.work.parts.clear();
        self.work.posed.clear();
        for (name, shape, joint) in parts {
            let parent = joint.as_ref().map(|joint| self.work.parts[joint.parent].id);
            let part = self.add_part(&usable_name(&name), shape)?;
            (part.color, part.joint.parent) = (color, parent.unwrap_or(part.id));
            joint.iter().for_each(|joint| part.joint.take_motion_of(joint));
        }
        if self.work.category == UNSORTED {
            self.work.category = usable_name(&proposal.category);
        }
        Ok(())
    }
}
