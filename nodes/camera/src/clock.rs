//! Capture times on the host's clock, from those on the camera's.

const MILLISECOND: i64 = 1_000_000;
/// A frame that seems older than this on arrival has a stamp from a clock that wrapped or started again.
const LONGEST_DELAY: i64 = 1000 * MILLISECOND;
/// Added to the offset at each frame, which lets it follow a camera whose clock is a little slow.
const DRIFT: i64 = MILLISECOND / 100;

/// Takes the frame that arrived soonest as the measure of the offset, so that USB's jitter stays out of the stamps.
#[derive(Default)]
pub struct DeviceClock {
    offset: Option<i64>,
}

impl DeviceClock {
    /// Host times are in nanoseconds.
    pub fn capture_time(&mut self, device_ms: f64, arrival: i64) -> i64 {
        let seen = arrival.saturating_sub((device_ms * MILLISECOND as f64) as i64);
        let offset = match self.offset {
            Some(known) if seen.saturating_sub(known) < LONGEST_DELAY => seen.min(known.saturating_add(DRIFT)),
            _ => seen,
        };
        self.offset = Some(offset);
        arrival - (seen - offset)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOST_START: i64 = 1_700_000_000_000 * MILLISECOND;

    /// The stamps of a camera that captures every 33 ms, when frames take from 0 to 20 ms to arrive.
    fn stamps(device_ms: impl Fn(i64) -> f64) -> Vec<i64> {
        let mut clock = DeviceClock::default();
        let arrival = |frame: i64| HOST_START + (33 * frame + frame * 5 % 25) * MILLISECOND;
        (0..6000).map(|frame| clock.capture_time(device_ms(33 * frame), arrival(frame))).collect()
    }

    fn worst_error_ms(stamps: &[i64]) -> i64 {
        (0..).zip(stamps).map(|(frame, stamp)| ((stamp - HOST_START) / MILLISECOND - 33 * frame).abs()).max().unwrap()
    }

    #[test]
    fn device_clock_wrap() {
        let stamps = stamps(|elapsed| ((4_294_900 + elapsed) % 4_294_967) as f64);
        assert!(stamps.is_sorted_by(|earlier, later| earlier < later));
        assert!(worst_error_ms(&stamps) <= 20);
    }

    #[test]
    fn jitter_and_drift_stay_out_of_the_stamps() {
        for rate in [0.9999, 1.0, 1.0001] {
            assert!(worst_error_ms(&stamps(|elapsed| elapsed as f64 * rate)) <= 1);
        }
    }
}
