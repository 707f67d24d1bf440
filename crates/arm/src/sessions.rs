//! Which commander the arm listens to.

use std::collections::VecDeque;

/// A command older than this is ignored, and after this long without one the arm brakes and holds.
pub const COMMAND_TIMEOUT_S: f64 = 0.15;
const ENDED_KEPT: usize = 1024;

/// Why a command was passed over, with no effect on the arm.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum Ignored {
    #[error("it has no session: choose a random number, and keep it for the whole motion")]
    NoSession,
    #[error("its controller_time is {age_s:.2} s old: it was delayed or recorded, or not copied from the newest state")]
    Stale { age_s: f64 },
    #[error("its session has ended: moving again takes a new one")]
    Ended,
    #[error("the arm follows another session")]
    Taken,
}

impl Ignored {
    /// A few commands are still on their way whenever a session ends.
    pub fn is_a_mistake(self) -> bool {
        self != Self::Ended
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Sessions {
    /// The one that is followed, or else the last that ended.
    latest: u64,
    is_open: bool,
    ended: VecDeque<u64>,
}

impl Sessions {
    /// Opens `session` if the arm is free.
    pub fn admit(&mut self, session: u64, age_s: f64) -> Result<(), Ignored> {
        if session == 0 {
            return Err(Ignored::NoSession);
        }
        if !(0.0..=COMMAND_TIMEOUT_S).contains(&age_s) {
            return Err(Ignored::Stale { age_s });
        }
        if self.ended.contains(&session) {
            return Err(Ignored::Ended);
        }
        if self.is_open && session != self.latest {
            // Or it would take over, unannounced, when the other has finished.
            self.bar(session);
            return Err(Ignored::Taken);
        }
        (self.latest, self.is_open) = (session, true);
        Ok(())
    }

    /// Returns whether a session was open.
    pub fn end(&mut self) -> bool {
        if self.is_open {
            self.bar(self.latest);
        }
        std::mem::take(&mut self.is_open)
    }

    pub fn latest(&self) -> u64 {
        self.latest
    }

    fn bar(&mut self, session: u64) {
        self.ended.truncate(ENDED_KEPT - 1);
        self.ended.push_front(session);
    }
}
