//! The `physics.json` that some of AKB-48's objects have: a list with each part's mass in grams.

use std::path::Path;

use akb_files::FileError;
use akb_objects::{MassSource, Material, Model};
use serde_json::Value;

pub fn read_masses(model: &mut Model, path: &Path) -> Result<(), FileError> {
    if !path.exists() {
        return Ok(());
    }
    apply(model, &akb_files::read_json::<Vec<Value>>(path)?)
        .map_err(|cause| FileError::Malformed { path: path.into(), cause })
}

fn apply(model: &mut Model, entries: &[Value]) -> Result<(), String> {
    let links = model.source.iter().flat_map(|source| source.document.all("robot")).flat_map(|robot| robot.all("link"));
    let in_file_order: Vec<String> = links.filter_map(|link| Some(link.attribute("name")?.into())).collect();
    for (index, entry) in entries.iter().enumerate() {
        let fields = || entry.as_object().into_iter().flatten();
        let field =
            |names: &[&str]| fields().find(|(key, _)| names.contains(&&*key.to_lowercase())).map(|(_, value)| value);
        // Under whichever key it is named. Entries that name nothing go by their order.
        let named = fields().filter_map(|(_, value)| value.as_str()).find_map(|text| {
            in_file_order
                .iter()
                .find(|link| *link == text || Path::new(text).file_stem().is_some_and(|stem| stem == link.as_str()))
        });
        let is_ordered = entries.len() == in_file_order.len()
            && field(&["name", "link", "link_name", "part", "part_name"]).is_none();
        let name = named.or(in_file_order.get(index).filter(|_| is_ordered));
        let part = model.parts.iter_mut().find(|part| Some(&part.name) == name && !part.pieces().is_empty());
        let part =
            part.ok_or_else(|| format!("entry {} names none of the links {}", index + 1, in_file_order.join(", ")))?;
        let grams = field(&["mass", "weight"]).unwrap_or(entry);
        let grams =
            grams.as_f64().or_else(|| grams.as_str()?.trim().parse().ok()).filter(|grams| (1e-3..1e7).contains(grams));
        let grams = grams.ok_or_else(|| format!("it gives {} no mass in grams", part.name))?;
        part.set_mass(&part.moments(), grams / 1000.0, MassSource::Stated);
        if let Some(material) = field(&["material"]).and_then(|name| Material::named(name.as_str()?).ok()) {
            part.physics.friction = material.friction;
        }
    }
    Ok(())
}
