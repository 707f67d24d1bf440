use std::fmt;

use serde::Serialize;

/// Something amiss with an object that can be used all the same.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Finding {
    /// Such as `link lid`.
    pub subject: String,
    pub problem: String,
    pub remedy: &'static str,
}

impl Finding {
    pub(crate) fn link(name: &str, problem: impl Into<String>, remedy: &'static str) -> Self {
        Self { subject: format!("link {name}"), problem: problem.into(), remedy }
    }

    pub(crate) fn joint(name: &str, problem: impl Into<String>, remedy: &'static str) -> Self {
        Self { subject: format!("joint {name}"), problem: problem.into(), remedy }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}: {}. {}.", self.subject, self.problem, self.remedy)
    }
}
