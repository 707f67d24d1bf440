//! The force curve of a lift, from the moment at which the fingers meet the object.

use akb_report::{Mark, Panel, Series};
use serde::Serialize;

use crate::ForceSample;

/// The hand has no force sensor, so this is all that a Panda can say.
pub const LIFT_SIGNAL: &str = "vertical load on the tool, from the arm's joint torques, tared";
/// Fingers whose width differs by less have not moved.
const STILL_M: f64 = 0.0005;
/// The curve begins this long before the contact.
const LEAD_S: f64 = 0.5;
/// The noise floor is so many standard deviations.
const DEVIATIONS: f64 = 2.0;

#[derive(Clone, Debug, Serialize)]
pub struct LiftCurve {
    /// The mean while the object is held still in the air.
    pub weight_n: f64,
    /// What the arm reported while the open hand waited above the object. It has been taken off.
    pub bias_n: f64,
    /// How far single readings strayed from that.
    pub noise_floor_n: f64,
    /// Seconds since the contact, and newtons downwards.
    #[serde(skip)]
    points: Vec<(f64, f64)>,
}

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("it is no whole lift: it has too few forces from the phase {0:?}")]
pub struct MissingPhase(&'static str);

impl LiftCurve {
    pub fn new(samples: &[ForceSample]) -> Result<Self, MissingPhase> {
        // The ends of a phase are left out: the arm may be settling, and the phase's name comes a little late.
        let middle = |phase: &'static str| {
            let own: Vec<_> = samples.iter().filter(|sample| sample.phase == phase).collect();
            let middle = own[own.len() / 4..own.len() * 3 / 4].to_vec();
            if middle.len() > 1 { Ok(middle) } else { Err(MissingPhase(phase)) }
        };
        let (resting, holding, lifting) = (middle("taring")?, middle("holding")?, middle("lifting")?);
        let bias_n = mean(resting.iter().map(|sample| -sample.fz_n));
        let load = |sample: &ForceSample| -sample.fz_n - bias_n;

        let before_lift = samples.iter().take_while(|sample| sample.phase != "lifting");
        let gripping: Vec<_> = before_lift.filter(|sample| sample.time_s > resting[0].time_s).collect();
        let held_m = gripping.last().unwrap_or(&lifting[0]).gripper_width_m;
        let contact = gripping.iter().find(|sample| sample.gripper_width_m < held_m + STILL_M);
        let contact_s = contact.unwrap_or(&lifting[0]).time_s;
        // The bump of setting it down tells of the table, and would outweigh all the rest.
        let shown = samples.iter().take_while(|sample| sample.phase != "lowering");
        let shown = shown.filter(|sample| sample.time_s > contact_s - LEAD_S);
        Ok(Self {
            weight_n: mean(holding.iter().map(|sample| load(sample))),
            bias_n,
            noise_floor_n: DEVIATIONS * mean(resting.iter().map(|sample| load(sample).powi(2))).sqrt(),
            points: shown.map(|sample| (sample.time_s - contact_s, load(sample))).collect(),
        })
    }

    /// Of fingers that got hold of nothing.
    pub fn empty() -> Self {
        Self { weight_n: 0.0, bias_n: 0.0, noise_floor_n: 0.0, points: vec![(0.0, 0.0)] }
    }

    /// The root mean square of the difference, at this curve's moments.
    pub fn distance_n(&self, other: &Self) -> f64 {
        let nearest = |time_s: f64| {
            let later = other.points.partition_point(|point| point.0 < time_s);
            other.points.get(later).or(other.points.last()).map_or(0.0, |point| point.1)
        };
        mean(self.points.iter().map(|&(time_s, load_n)| (load_n - nearest(time_s)).powi(2))).sqrt()
    }

    pub fn series(&self, name: &str) -> Series {
        Series::new(name, Mark::Line, self.points.iter().copied())
    }

    pub fn noise_band(&self) -> Series {
        let [from, to] = [self.points.first(), self.points.last()].map(|end| end.map_or(0.0, |end| end.0));
        let noise = self.noise_floor_n;
        let outline = [(from, -noise), (to, -noise), (to, noise), (from, noise)];
        Series::new(&format!("noise floor, ±{noise:.2} N"), Mark::Area, outline)
    }

    pub fn panel(title: &str, series: Vec<Series>) -> Panel {
        let axes = ["seconds since the fingers met the object", "vertical load by the joint torques, tared, N"];
        Panel { title: title.into(), axes: axes.map(String::from), is_logarithmic: false, series }
    }
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len();
    values.sum::<f64>() / count as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each phase lasts a second, and the fingers meet the object `closing_s` into theirs.
    fn lift(weight_n: f64, bias_n: f64, ripple_n: f64, closing_s: f64) -> Vec<ForceSample> {
        let sample = |step: u32| {
            let time_s = f64::from(step) / 100.0;
            let phase = ["approaching", "taring", "gripping", "lifting", "holding", "lowering"][step as usize / 100];
            let carried = (time_s - 2.0 - closing_s - 0.8).clamp(0.0, 0.1) * 10.0;
            ForceSample {
                time_s,
                phase: phase.into(),
                fz_n: -weight_n * carried - bias_n + if step.is_multiple_of(2) { ripple_n } else { -ripple_n },
                gripper_width_m: 0.08 - 0.04 * ((time_s - 2.0) / closing_s).clamp(0.0, 1.0),
                ..ForceSample::default()
            }
        };
        (0..600).map(sample).collect()
    }

    #[test]
    fn a_bias_above_the_weight_is_taken_off_and_curves_meet_at_the_contact() {
        let real = LiftCurve::new(&lift(0.6, -3.0, 0.05, 0.7)).unwrap();
        assert!((real.weight_n - 0.6).abs() < 1e-9 && (real.bias_n + 3.0).abs() < 1e-9);
        assert!((real.noise_floor_n - 0.1).abs() < 1e-9);
        let [same, heavier] = [0.6, 1.6].map(|weight_n| LiftCurve::new(&lift(weight_n, 0.0, 0.0, 0.3)).unwrap());
        assert!(real.distance_n(&same) < 0.055 && real.distance_n(&heavier) > 0.7);
    }

    #[test]
    fn a_lift_that_was_cut_short_has_no_curve() {
        assert_eq!(LiftCurve::new(&lift(1.0, 0.0, 0.0, 0.5)[..390]).unwrap_err(), MissingPhase("holding"));
        assert_eq!(LiftCurve::new(&[]).unwrap_err(), MissingPhase("taring"));
    }
}
