//! The twins' meshes for RViz. They travel in the message, so RViz may be on another machine.

use akb_node::convert::ToMessage;
use akb_twin::Twin;
use r2r::geometry_msgs::msg::Vector3;
use r2r::std_msgs::msg::{ColorRGBA, Header};
use r2r::visualization_msgs::msg::{Marker, MarkerArray};

/// Each part where it was seen. They replace all earlier ones.
pub fn meshes(header: &Header, twins: &[Twin]) -> MarkerArray {
    // Without a stamp, RViz places them by the newest TF, however late it joins.
    let header = Header { frame_id: header.frame_id.clone(), ..Header::default() };
    let mut markers = vec![Marker { header: header.clone(), action: Marker::DELETEALL as i32, ..Marker::default() }];
    for Twin { model, pose, openings, .. } in twins {
        for ((part, motion), id) in model.parts.iter().zip(model.part_motions(openings)).zip(0..) {
            let [r, g, b] = part.visuals[0].color.unwrap_or_default().map(|channel| f32::from(channel) / 255.0);
            markers.push(Marker {
                header: header.clone(),
                ns: model.name.clone(),
                id,
                type_: Marker::TRIANGLE_LIST as i32,
                pose: (pose.isometry * motion).to_message(),
                scale: Vector3 { x: 1.0, y: 1.0, z: 1.0 },
                color: ColorRGBA { r, g, b, a: 1.0 },
                points: part.mesh().corners().flatten().map(|corner| corner.to_message()).collect(),
                ..Marker::default()
            });
        }
    }
    MarkerArray { markers }
}
