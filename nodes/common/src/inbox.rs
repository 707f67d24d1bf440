//! A subscription that keeps only its last few messages.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use futures::{Stream, StreamExt};
use r2r::builtin_interfaces::msg::Time;
use r2r::{akbnet_msgs, sensor_msgs};
use tokio::sync::watch;

use crate::convert::nanoseconds;

/// Dropping it ends the subscription.
pub struct Inbox<T>(watch::Receiver<Kept<T>>);

struct Kept<T> {
    /// In the order of arrival, which still makes sense after time has jumped back.
    messages: VecDeque<Arc<T>>,
    received: u64,
}

impl<T: Send + Sync + 'static> Inbox<T> {
    /// Keeps the last `capacity` items of `stream`.
    pub fn new(stream: impl Stream<Item = T> + Unpin + Send + 'static, capacity: usize) -> Self {
        let (sender, receiver) = watch::channel(Kept { messages: VecDeque::new(), received: 0 });
        tokio::spawn(async move {
            let mut stream = std::pin::pin!(stream.take_until(sender.closed()));
            while let Some(message) = stream.next().await {
                sender.send_modify(|kept| {
                    if kept.messages.len() >= capacity {
                        kept.messages.pop_front();
                    }
                    kept.messages.push_back(Arc::new(message));
                    kept.received += 1;
                });
            }
        });
        Self(receiver)
    }

    /// The newest message, as soon as there is one that this has not returned before. Safe to cancel.
    pub async fn next(&mut self) -> Arc<T> {
        // A node that is never idle must still get to see Ctrl-C.
        tokio::task::yield_now().await;
        if self.0.changed().await.is_ok()
            && let Some(newest) = self.0.borrow_and_update().messages.back()
        {
            return Arc::clone(newest);
        }
        std::future::pending().await // The node is shutting down.
    }

    /// Makes `next` wait for a message that comes after this call.
    pub fn skip(&mut self) {
        self.0.mark_unchanged();
    }

    /// The newest message, new or not.
    pub fn latest(&self) -> Option<Arc<T>> {
        self.0.borrow().messages.back().cloned()
    }

    /// The kept message with the least `cost`.
    pub fn least(&self, cost: impl Fn(&T) -> f64) -> Option<Arc<T>> {
        self.0.borrow().messages.iter().min_by(|a, b| cost(a).total_cmp(&cost(b))).cloned()
    }

    /// How many messages have come, those that were never looked at too.
    pub fn received(&self) -> u64 {
        self.0.borrow().received
    }

    /// The message with exactly this stamp. Waits for it up to `patience`, unless a later one has come already.
    pub async fn at(&self, stamp: &Time, patience: Duration) -> Option<Arc<T>>
    where
        T: Stamped,
    {
        let find = |kept: &Kept<T>| kept.messages.iter().rfind(|message| message.stamp() == stamp).cloned();
        let is_settled = |kept: &Kept<T>| {
            find(kept).is_some()
                || kept.messages.back().is_some_and(|last| nanoseconds(last.stamp()) > nanoseconds(stamp))
        };
        _ = tokio::time::timeout(patience, self.0.clone().wait_for(is_settled)).await;
        find(&self.0.borrow())
    }
}

pub trait Stamped {
    fn stamp(&self) -> &Time;
}

macro_rules! stamped_by_header {
    ($($message:ty),*) => {$(
        impl Stamped for $message {
            fn stamp(&self) -> &Time {
                &self.header.stamp
            }
        }
    )*};
}

stamped_by_header!(
    akbnet_msgs::msg::Articulation,
    akbnet_msgs::msg::ObjectClouds,
    akbnet_msgs::msg::Physics,
    sensor_msgs::msg::CameraInfo,
    sensor_msgs::msg::Image,
    sensor_msgs::msg::JointState
);

#[cfg(test)]
mod tests {
    use futures::FutureExt;
    use futures::channel::mpsc::{UnboundedSender, unbounded};
    use r2r::sensor_msgs::msg::Image;

    use super::*;
    use crate::convert::header;

    const LONG: Duration = Duration::from_secs(600);

    fn second(sec: i32) -> Time {
        Time { sec, nanosec: 0 }
    }

    async fn send(sender: &UnboundedSender<Image>, seconds: impl IntoIterator<Item = i32>) {
        for sec in seconds {
            sender.unbounded_send(Image { header: header(second(sec), ""), ..Image::default() }).unwrap();
        }
        tokio::task::yield_now().await;
    }

    #[tokio::test]
    async fn slow_consumer() {
        let (sender, stream) = unbounded();
        let mut inbox = Inbox::new(stream, 1);
        // Six frames of a 30 Hz camera come during each 200 ms of work.
        for first in (0..150).step_by(6) {
            send(&sender, first..first + 6).await;
            assert_eq!(inbox.next().await.header.stamp.sec, first + 5);
        }
        assert!(tokio::time::timeout(Duration::from_millis(20), inbox.next()).await.is_err());
        assert_eq!(inbox.received(), 150);
    }

    #[tokio::test]
    async fn large_message_loss() {
        let (sender, stream) = unbounded();
        let colour = Inbox::new(stream, 4);
        for sec in 1..100 {
            send(&sender, [sec].into_iter().filter(|sec| sec % 3 != 0)).await;
            let paired = colour.at(&second(sec), Duration::ZERO).await.map(|image| image.header.stamp.sec);
            assert_eq!(paired, (sec % 3 != 0).then_some(sec));
            assert!(colour.0.borrow().messages.len() <= 4);
        }
    }

    #[tokio::test]
    async fn waits_for_a_late_message_but_not_for_an_overtaken_one() {
        let (sender, stream) = unbounded();
        let inbox = Inbox::new(stream, 4);
        let wanted = second(5);
        assert!(tokio::join!(inbox.at(&wanted, LONG), send(&sender, [5, 7])).0.is_some());
        assert!(matches!(inbox.at(&second(6), LONG).now_or_never(), Some(None)));
    }
}
