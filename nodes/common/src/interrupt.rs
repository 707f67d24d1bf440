//! Ctrl-C, SIGTERM and a closed terminal.

use futures::future::select_all;
use tokio::signal::unix::{Signal, SignalKind, signal};

/// Once it has come, it stays.
pub struct Interrupt {
    signals: [Signal; 3],
    has_come: bool,
}

impl Interrupt {
    pub(crate) fn new() -> std::io::Result<Self> {
        let signals =
            [signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?, signal(SignalKind::hangup())?];
        Ok(Self { signals, has_come: false })
    }

    /// The outcome of `work`, or `None` if the interrupt came first.
    pub async fn or<T>(&mut self, work: impl Future<Output = T>) -> Option<T> {
        if !self.has_come {
            tokio::select! {
                biased;
                _ = select_all(self.signals.iter_mut().map(|signal| Box::pin(signal.recv()))) => {}
                outcome = work => return Some(outcome),
            }
        }
        self.has_come = true;
        None
    }
}
