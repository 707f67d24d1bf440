//! `akb doctor`. Each program examines what it has the libraries for, so one that cannot start is just a finding.

use std::fmt::Display;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::args::DoctorArgs;
use crate::{install, output};

/// Each program, and what it needs in order to start.
const EXAMINERS: [(&str, &str); 3] = [("akb_tools", "ROS"), ("camera", "camera"), ("akb_offline", "models")];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Ok,
    Problem,
    Unchecked,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Finding {
    pub check: String,
    pub verdict: Verdict,
    pub detail: String,
    /// Empty when all is well.
    pub remedy: String,
}

impl Finding {
    /// `remedy` is kept only if something is wrong.
    pub fn new(check: &str, is_ok: bool, detail: impl Display, remedy: &str) -> Self {
        let (verdict, remedy) = if is_ok { (Verdict::Ok, "") } else { (Verdict::Problem, remedy) };
        Self { check: check.into(), verdict, detail: format!("{detail:#}"), remedy: remedy.into() }
    }

    pub fn of(check: &str, outcome: Result<impl Display, impl Display>, remedy: &str) -> Self {
        match outcome {
            Ok(detail) => Self::new(check, true, detail, remedy),
            Err(detail) => Self::new(check, false, detail, remedy),
        }
    }

    pub fn unchecked(check: &str, detail: &str, remedy: &str) -> Self {
        Self { verdict: Verdict::Unchecked, ..Self::new(check, false, detail, remedy) }
    }
}

/// How an examiner answers.
pub fn hand_in(findings: &[Finding]) -> Result<()> {
    output::print(&serde_json::to_string(findings)?)
}

pub fn run(args: &DoctorArgs) -> Result<()> {
    let remedy = "run it as ./akb in the checkout, or source the setup.bash of ROS and of the workspace";
    let findings: Vec<_> = (EXAMINERS.into_iter())
        .flat_map(|(program, check)| {
            examine(program).unwrap_or_else(|error| vec![Finding::new(check, false, error, remedy)])
        })
        .collect();
    let problems = findings.iter().filter(|finding| finding.verdict == Verdict::Problem).count();
    if args.output.json {
        output::report(&serde_json::json!({ "ok": problems == 0, "findings": findings }), &args.output)?;
    } else {
        for Finding { check, verdict, detail, remedy } in &findings {
            let verdict = ["ok", "PROBLEM", "unchecked"][*verdict as usize];
            let remedy = if remedy.is_empty() { String::new() } else { format!("\n{:<26}-> {remedy}", "") };
            output::print(&format!("{verdict:<10}{check:<16}{detail}{remedy}"))?;
        }
    }
    ensure!(problems == 0, "problems found: {problems}");
    Ok(())
}

fn examine(program: &str) -> Result<Vec<Finding>> {
    let output =
        install::command(install::program(install::PACKAGE, program)?)?.args(std::env::args_os().skip(1)).output()?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{program} cannot run: {}", complaint.lines().last().unwrap_or("it crashed"));
    // A library may have printed something before it.
    let answer = String::from_utf8_lossy(&output.stdout);
    serde_json::from_str(answer.lines().last().unwrap_or_default())
        .with_context(|| format!("{program} gave no findings"))
}
