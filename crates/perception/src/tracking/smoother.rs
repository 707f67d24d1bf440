use nalgebra::SVector;

/// The least share of a change that is believed, once there have been enough readings.
const LEAST_GAIN: f64 = 0.04;
/// The share of the belief in a motion that outlasts a reading which does not show it, unless it was only a doubt.
const HOLD: f64 = 0.9;
const LEAST_HELD: f64 = 0.3;

/// Tells a motion from noise: a motion exceeds the noise in two readings in a row, and in the same direction.
/// Changes are in units of the noise that is expected. A reading that jitters more than that raises the bar.
pub struct Smoother<const N: usize> {
    count: f64,
    last_change: SVector<f64, N>,
    jitter: f64,
    /// From 0 to 1: how surely it was moving at the last reading.
    pub motion: f64,
}

impl<const N: usize> Default for Smoother<N> {
    fn default() -> Self {
        Self { count: 1.0, last_change: SVector::zeros(), jitter: 0.0, motion: 0.0 }
    }
}

impl<const N: usize> Smoother<N> {
    /// The share of a change to follow.
    pub fn gain(&mut self, change: SVector<f64, N>) -> f64 {
        let (size, before) = (change.norm(), std::mem::replace(&mut self.last_change, change));
        let steady = (change.dot(&before) / size.max(1e-9)).clamp(0.0, size);
        self.count += 1.0;
        let usual = self.count.recip().max(LEAST_GAIN);
        self.jitter += ((change - before).norm().min(4.0) - self.jitter) * usual.min(0.25) * (1.0 - self.motion);
        // What is moving will more likely go on than stop.
        let excess = (steady / (2.5 * self.jitter).max(1.0) / (1.0 - 0.7 * self.motion)).powi(6);
        let held = if self.motion > LEAST_HELD { HOLD * self.motion } else { 0.0 };
        self.motion = held.max(excess / (1.0 + excess));
        // An outlier moves it no further than ordinary noise would.
        let calm = usual * ((1.0 + self.jitter) / size).min(1.0);
        calm + (1.0 - calm) * self.motion
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    fn errors(truth: impl Fn(f64) -> f64, noise: impl Fn(u32) -> f64) -> Vec<f64> {
        let (mut smoother, mut value) = (Smoother::default(), 0.0);
        let step = |frame: u32| {
            let change = truth(frame.into()) + noise(frame) - value;
            value += change * smoother.gain([change].into());
            (value - truth(frame.into())).abs()
        };
        (0..120).map(step).collect()
    }

    #[test]
    fn noise_and_outliers_are_ignored_and_a_motion_is_followed_within_a_frame() {
        let noise = |frame: u32| {
            akb_geometry::seeded(0, frame.into()).random_range(-0.5..0.5) + if frame % 25 == 24 { 30.0 } else { 0.0 }
        };
        assert!(errors(|_| 0.0, noise)[20..].iter().all(|&error| error < 0.2));
        assert!(errors(|frame| 1.7 * (frame - 30.0).max(0.0), |_| 0.0).iter().all(|&error| error < 1.7));
        let moving = errors(
            |frame| 1.7 * (frame - 30.0).max(0.0),
            |frame| if frame > 32 { 2.0 * (f64::from(frame) * 2.4).sin() } else { 0.0 },
        );
        assert!(moving[33..].iter().all(|&error| error < 3.0), "a noisy motion was taken for jitter: {moving:?}");
    }
}
