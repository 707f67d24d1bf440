//! PartNet-Mobility's objects are all about one unit in radius, and face along -x.

use std::path::Path;

use akb_files::FileError;
use akb_objects::Model;
use nalgebra::{Isometry3, Vector3};
use serde::Deserialize;

/// Our estimates of the longest side of an everyday one, in metres.
#[rustfmt::skip]
const SIZES: [(&str, f64); 46] = [
    ("bottle", 0.22), ("box", 0.3), ("bucket", 0.3), ("camera", 0.13), ("cart", 1.0),
    ("chair", 0.95), ("clock", 0.3), ("coffeemachine", 0.35), ("dishwasher", 0.85), ("dispenser", 0.18),
    ("display", 0.55), ("door", 2.0), ("eyeglasses", 0.15), ("fan", 0.45), ("faucet", 0.25),
    ("foldingchair", 0.8), ("globe", 0.35), ("kettle", 0.24), ("keyboard", 0.44), ("kitchenpot", 0.3),
    ("knife", 0.18), ("lamp", 0.5), ("laptop", 0.35), ("lighter", 0.07), ("microwave", 0.5),
    ("mouse", 0.11), ("oven", 0.6), ("pen", 0.14), ("phone", 0.18), ("pliers", 0.18),
    ("printer", 0.45), ("refrigerator", 1.7), ("remote", 0.18), ("safe", 0.4), ("scissors", 0.2),
    ("stapler", 0.15), ("storagefurniture", 0.9), ("suitcase", 0.65), ("switch", 0.09), ("table", 1.2),
    ("toaster", 0.28), ("toilet", 0.75), ("trashcan", 0.45), ("usb", 0.06), ("washingmachine", 0.85),
    ("window", 1.2),
];
const SIZE_OF_OTHERS: f64 = 0.3;

#[derive(Deserialize)]
struct Meta {
    model_cat: String,
}

/// Gives it its category and turns it to face along x. Returns the size that it should have.
pub fn adapt(model: &mut Model, urdf: &Path) -> Result<f64, FileError> {
    let meta = urdf.with_file_name("meta.json");
    if meta.exists() {
        model.category = akb_files::read_json::<Meta>(&meta)?.model_cat.to_lowercase();
    }
    model.transform(&Isometry3::rotation(Vector3::z() * std::f64::consts::PI));
    model.parts.iter_mut().for_each(|part| part.fit_bounds());
    Ok(SIZES.iter().find(|(category, _)| *category == model.category).map_or(SIZE_OF_OTHERS, |&(_, size)| size))
}
