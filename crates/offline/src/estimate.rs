use akb_cli::args::offline::EstimateArgs;
use akb_cli::output;
use akb_geometry::Camera;
use akb_objects::{Estimate, JointEstimate, PartEstimate, PartPhysics};
use akb_vision::{Frame, PixelBox, PreprocessConfig, find_objects, write_png};
use anyhow::{Result, anyhow};
use serde_json::{Value, json};

use crate::models;

struct Object {
    estimate: Estimate<Camera>,
    physics: Vec<PartPhysics>,
    bbox: PixelBox,
}

pub fn run(args: &EstimateArgs) -> Result<()> {
    let region = args.region.as_deref().map(str::parse).transpose().map_err(|cause: String| anyhow!(cause))?;
    let frame = if args.overlay.is_some() {
        Frame::read_folder(&args.input)
    } else {
        Frame::read_folder_without_color(&args.input)
    }?;
    akb_learn::prepare_runtime(1);
    let (pose, physics) = models::both(&args.models)?;

    let clouds = find_objects(&frame, &PreprocessConfig { region, ..Default::default() })?;
    let mut objects = Vec::new();
    for one in pose.estimate(&clouds) {
        let physics = physics.estimate(&one.estimate, &one.features)?;
        objects.push(Object { estimate: one.estimate, physics, bbox: clouds[one.cloud].bbox });
    }

    if let Some(path) = &args.overlay {
        let estimates: Vec<_> = objects.iter().map(|object| object.estimate.clone()).collect();
        write_png(path, &akb_report::overlay(&frame, &estimates).into())?;
    }
    if args.output.json {
        let objects: Vec<_> = objects.iter().map(Object::to_json).collect();
        output::report(
            &json!({ "version": 1, "frame": "camera_optical", "units": "m", "objects": objects }),
            &args.output,
        )
    } else if objects.is_empty() {
        output::print("No objects. They must stand on a surface that is in view, within 2 m of the camera.")
    } else {
        output::print(
            &objects.iter().enumerate().map(|(index, object)| object.to_text(index)).collect::<Vec<_>>().join("\n"),
        )
    }
}

impl Object {
    fn to_json(&self) -> Value {
        let Estimate { category, confidence, confident, parts, joints, .. } = &self.estimate;
        let part = |(index, (part, physics)): (usize, (&PartEstimate, &PartPhysics))| {
            let rows: [[f64; 4]; 4] = part.pose.to_homogeneous().transpose().into();
            json!({
                "name": part.name, "label": index + 1, "pose": rows, "size": part.size, "center": part.pose.translation,
                "mass": physics.mass, "inertia": physics.inertia, "friction": physics.friction,
            })
        };
        let joint = |joint: &JointEstimate| {
            let (key, opening) = if joint.kind.turns() {
                ("opening_deg", joint.opening.to_degrees())
            } else {
                ("opening_m", joint.opening)
            };
            json!({
                "type": joint.kind, "parent": parts[joint.parent].name, "child": parts[joint.child].name,
                "axis": joint.axis, "point": joint.point, key: opening,
            })
        };
        json!({
            "category": category, "confidence": confidence, "confident": confident, "bbox": self.bbox.0,
            "parts": parts.iter().zip(&self.physics).enumerate().map(part).collect::<Vec<_>>(),
            "joints": joints.iter().map(joint).collect::<Vec<_>>(),
        })
    }

    fn to_text(&self, index: usize) -> String {
        let Estimate { category, confidence, confident, parts, joints, .. } = &self.estimate;
        let verdict = match (joints.is_empty(), confident) {
            (true, _) => "no joint shows".into(),
            (false, true) => format!("confident ({confidence:.2})"),
            (false, false) => format!("not confident ({confidence:.2})"),
        };
        let mut lines = vec![format!("{index} {category}, {verdict}, in pixels {}", self.bbox)];
        lines.extend(parts.iter().zip(&self.physics).map(
            |(PartEstimate { name, size, .. }, PartPhysics { mass, friction, .. })| {
                let size = size * 1e3;
                format!(
                    "  {name:<9} {:.0} x {:.0} x {:.0} mm, {:.0} g, friction {friction:.2}",
                    size.x,
                    size.y,
                    size.z,
                    mass * 1e3
                )
            },
        ));
        lines.extend(joints.iter().map(|joint| {
            let [axis, point]: [[f64; 3]; 2] = [joint.axis.into_inner().into(), joint.point.into()];
            format!("  {:<9} open {}, axis {axis:.3?} through {point:.3?} m", joint.kind.name(), joint.opening_text())
        }));
        lines.join("\n")
    }
}
