//! Clouds as the tensors that the network reads.

use nalgebra::{Point3, Vector3};
use tch::{Device, Tensor};

use super::{Input, NetworkConfig};

/// Brings the offsets to a centre's neighbours to about unit size.
const OFFSET_GAIN: f32 = 10.0;
/// Of the waves that tell near places apart, in radians a unit.
const FREQUENCIES: [f32; 2] = [6.0, 17.0];
pub const PLACE_WIDTH: usize = 26;

pub struct Batch {
    pub offsets: Tensor,
    /// Each voter's position, more on where it lies, and what is known of the whole view.
    pub places: Tensor,
    /// Rows of the whole batch's fine centres.
    pub groups: Tensor,
}

impl Batch {
    pub fn new(inputs: &[Input], config: &NetworkConfig, device: Device) -> Self {
        let (mut offsets, mut places, mut groups) = (Vec::<[f32; 3]>::new(), Vec::new(), Vec::new());
        for (cloud, input) in inputs.iter().enumerate() {
            offsets.extend(input.offsets.iter().map(|offset| <[f32; 3]>::from(offset * OFFSET_GAIN)));
            describe_places(input, &mut places);
            groups.extend(input.groups.iter().map(|&center| (cloud * config.fine.centers) as i64 + i64::from(center)));
        }
        let (clouds, centers) = (inputs.len() as i64, config.fine.centers as i64);
        Self {
            offsets: Tensor::from_slice(offsets.as_flattened()).view([clouds, centers, -1, 3]).to(device),
            places: Tensor::from_slice(&places).view([clouds, -1, PLACE_WIDTH as i64]).to(device),
            groups: Tensor::from_slice(&groups).to(device),
        }
    }
}

/// Each value is brought to about unit size.
fn describe_places(input: &Input, places: &mut Vec<f32>) {
    let corners = (Point3::origin(), Point3::from(Vector3::repeat(0.02)));
    let (low, high) = input.centers.iter().fold(corners, |(low, high), at| (low.inf(at), high.sup(at)));
    let (extent, view) = (high - low, input.viewpoint.coords);
    let (elevation, azimuth) = (view.z.atan2(view.xy().norm()), view.x.atan2(-view.y));
    let whole = [(input.scale / 0.2).ln(), elevation - 0.8, 2.0 * azimuth, 2.0 * view.norm().clamp(0.3, 1.5) - 1.6];
    for at in &input.centers {
        places.extend([2.0 * at.x, 2.0 * at.y, 3.0 * at.z - 1.0]);
        places.extend(((at - low).component_div(&extent) * 3.0).add_scalar(-1.5).iter());
        places.extend(
            FREQUENCIES.iter().flat_map(|rate| at.iter().flat_map(move |x| <[f32; 2]>::from((rate * x).sin_cos()))),
        );
        // The camera's noise, which hides the lowest centimetre, does not scale with the object.
        places.push(2.0 * (at.z * input.scale / 0.02).min(1.0) - 1.0);
        places.extend(extent.iter().map(|side| side.ln()).chain(whole));
    }
}
