//! The object posed on a frame: as a picture, and as the labels that training reads.

use std::io::Cursor;
use std::path::PathBuf;

use akb_geometry::{Camera, Solid, Transform};
use akb_knowledge::file_stem;
use akb_objects::modelling::{Posed, Rig};
use akb_objects::{Estimate, Model, Piece};
use akb_sim::camera::{ColoredSolid, render};
use akb_vision::{Frame, write_png};
use anyhow::{Result, ensure};
use image::{GrayImage, ImageFormat, RgbImage};
use nalgebra::Isometry3;
use serde_json::json;

use crate::draft::Draft;
use crate::view::color_of;

impl Draft<'_> {
    /// A PNG, in which each part of a posed object has its colour.
    pub fn picture(&self, name: &str) -> Result<Vec<u8>> {
        let frame = Frame::read_folder(&self.recording(name)?.folder)?;
        let (width, depth) = (frame.depth().width(), frame.depth().meters());
        // Stripes, one for each 10 cm, show the shapes at any distance.
        let grey = |x, y| [(140.0 + 70.0 * (62.8 * depth[(y * width + x) as usize]).sin()) as u8; 3].into();
        let mut picture =
            frame.color().cloned().unwrap_or_else(|| RgbImage::from_fn(width, frame.depth().height(), grey));
        if let Some(posed) = self.work.posed.get(name) {
            let seen = parts_seen(&with_coarse_meshes(self.rig()?), posed, &frame);
            for (index, (pixel, part)) in picture.pixels_mut().zip(&seen).enumerate() {
                let Some(part) = *part else { continue };
                let is_edge = [1, width as usize]
                    .iter()
                    .flat_map(|&step| [index + step, index.wrapping_sub(step)])
                    .any(|beside| seen.get(beside) != Some(&Some(part)));
                let (color, share) = (color_of(self.work.parts[part].id), if is_edge { 1.0 } else { 0.45 });
                pixel.0 = std::array::from_fn(|at| {
                    (f32::from(pixel[at]) * (1.0 - share) + f32::from(color[at]) * share) as u8
                });
            }
        }
        let mut bytes = Cursor::new(Vec::new());
        picture.write_to(&mut bytes, ImageFormat::Png)?;
        Ok(bytes.into_inner())
    }

    /// A frame folder with `mask.png` and `truth.json` for each posed frame. Gives the folder that holds them.
    pub fn export_labels(&self) -> Result<PathBuf> {
        let posed: Vec<_> =
            self.setting.recordings.iter().filter_map(|one| Some((one, self.work.posed.get(&one.name)?))).collect();
        ensure!(!posed.is_empty(), "pose the object on a frame first");
        let (all, model) = (self.setting.args.out.join("frames"), with_coarse_meshes(self.rig()?));
        // Labels are of an object whose joints open upwards from zero, and none of which is fixed.
        let standard = model.clone().on_table(f64::INFINITY);
        ensure!(!standard.joints.is_empty(), "training takes objects with a joint that moves, and this has none");
        let to_standard = standard.parts[0].pieces()[0].solid.pose;
        let mut labels = vec![1u8; model.parts.len()];
        for joint in &model.joints {
            let own = standard.parts.iter().position(|part| part.name == model.parts[joint.child].name);
            labels[joint.child] = own.map_or(labels[joint.parent], |index| index as u8 + 1);
        }
        for (recording, posed) in posed {
            let frame = Frame::read_folder(&recording.folder)?;
            let moving = model
                .joints
                .iter()
                .zip(&posed.positions)
                .filter(|(joint, _)| standard.joints.iter().any(|kept| kept.name == joint.name));
            let openings: Vec<_> =
                moving.map(|(joint, at)| (at - joint.closed) * (joint.opened(1.0) - joint.closed).signum()).collect();
            let estimate: Estimate<Camera> =
                Estimate::from_model(&standard, &Transform::new(posed.pose * to_standard.inverse()), &openings);
            let mask = parts_seen(&model, posed, &frame).into_iter().map(|part| part.map_or(0, |part| labels[part]));
            let mut image = GrayImage::new(frame.depth().width(), frame.depth().height());
            image.iter_mut().zip(mask).for_each(|(pixel, label)| *pixel = label);
            let folder =
                all.join(file_stem(&model.name)).join(recording.name.split('/').map(file_stem).collect::<PathBuf>());
            frame.write_folder(&folder)?;
            write_png(&folder.join("mask.png"), &image.into())?;
            let mut object = estimate.to_json();
            object["model"] = json!(model.name);
            // Last, since it is what makes the folder a labelled one.
            akb_files::write_atomically(
                &folder.join("truth.json"),
                serde_json::to_vec_pretty(&json!({ "version": 1, "objects": [object] }))?,
            )?;
        }
        Ok(all)
    }
}

fn with_coarse_meshes(Rig { mut model, parts: shapes }: Rig) -> Model {
    for (part, shape) in model.parts.iter_mut().zip(shapes) {
        part.visuals = vec![Piece::new(Solid::of_mesh(shape.coarse_mesh()), None)];
    }
    model
}

/// For each pixel, the part that it shows, unless something stands in front.
fn parts_seen(model: &Model, posed: &Posed, frame: &Frame) -> Vec<Option<usize>> {
    let motions: Vec<_> = model.part_motions(&posed.positions).iter().map(|motion| posed.pose * motion).collect();
    let solids: Vec<_> = ColoredSolid::of_model(model, &motions).collect();
    let view = render(&solids, frame.intrinsics(), &Transform::new(Isometry3::identity()));
    let is_shown = |own: f32, measured: f32| {
        own.is_finite() && (measured == 0.0 || f64::from(own - measured) < akb_vision::DEPTH_TOLERANCE_M)
    };
    let pixels = view.depth.iter().zip(frame.depth().meters()).zip(view.seen);
    pixels.map(|((&own, &measured), part)| is_shown(own, measured).then_some(part as usize)).collect()
}
