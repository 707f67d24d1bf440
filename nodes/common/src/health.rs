//! A node's facts, totals and latest problem, published on `/diagnostics`.

use std::collections::{BTreeMap, HashMap};
use std::time::{Duration, Instant};

use anyhow::Result;
use r2r::diagnostic_msgs::msg::{DiagnosticArray, DiagnosticStatus, KeyValue};

use crate::{Node, convert, topics};

/// How long a problem stays in the status, and keeps its like out of the log.
const MEMORY: Duration = Duration::from_secs(5);

#[derive(Default)]
pub(crate) struct Health {
    totals: BTreeMap<&'static str, u64>,
    facts: BTreeMap<&'static str, String>,
    latest_problem: Option<(Instant, String)>,
    /// By their text without digits, so that a changing time or size does not make a new problem.
    logged: HashMap<String, Instant>,
}

impl Health {
    pub fn count(&mut self, what: &'static str, more: u64) {
        *self.totals.entry(what).or_default() += more;
    }

    pub fn describe(&mut self, what: &'static str, value: String) {
        self.facts.insert(what, value.replace('\0', ""));
    }

    /// Returns whether the problem is news.
    pub fn note_problem(&mut self, message: &str) -> bool {
        let now = Instant::now();
        self.latest_problem = Some((now, message.replace('\0', "")));
        self.logged.retain(|_, time| now - *time < MEMORY);
        *self.logged.entry(message.replace(|c: char| c.is_ascii_digit(), "")).or_insert(now) == now
    }

    fn status(&self, name: &str) -> DiagnosticStatus {
        let (level, message) = match &self.latest_problem {
            Some((time, problem)) if time.elapsed() < MEMORY => (DiagnosticStatus::WARN as u8, problem.as_str()),
            _ => (DiagnosticStatus::OK as u8, "ok"),
        };
        let entries =
            self.facts.clone().into_iter().chain(self.totals.iter().map(|(&what, total)| (what, total.to_string())));
        let values = entries.map(|(what, value)| KeyValue { key: what.into(), value }).collect();
        let (name, message) = (name.into(), message.into());
        DiagnosticStatus { level, name, message, hardware_id: String::new(), values }
    }
}

pub(crate) fn publish_every_second(node: &Node) -> Result<()> {
    let name = node.ros().fully_qualified_name()?;
    let (node, publisher) = (node.clone(), node.publisher(&topics::DIAGNOSTICS)?);
    tokio::spawn(async move {
        loop {
            tokio::time::sleep(Duration::from_secs(1)).await;
            let status = vec![node.health().status(&name)];
            _ = publisher.publish(&DiagnosticArray { header: convert::header(node.now(), ""), status });
        }
    });
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeated_problem_is_logged_once_but_shown_as_it_is_now() {
        let mut health = Health::default();
        assert_eq!(health.status("a").level, DiagnosticStatus::OK as u8);
        assert!(health.note_problem("late by 12 ms"));
        assert!(health.note_problem("empty"));
        assert!(!health.note_problem("late by 340 ms"));
        let status = health.status("a");
        assert_eq!((status.level, status.message.as_str()), (DiagnosticStatus::WARN as u8, "late by 340 ms"));
    }
}
