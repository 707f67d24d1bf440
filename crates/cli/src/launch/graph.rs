//! The nodes' processes: starts them, notices their deaths, and leaves none behind.

use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use rustix::process::{Pid, Signal, kill_process_group, set_parent_process_death_signal};

use super::NodeCommand;

pub(super) const POLL_PERIOD: Duration = Duration::from_millis(20);
const TIME_TO_STOP: Duration = Duration::from_secs(5);
/// A node that dies sooner than this cannot start at all, and respawning it would only repeat its error.
const SHORTEST_LIFE_TO_RESPAWN: Duration = Duration::from_secs(2);

/// Dropping it stops the nodes. They also stop when the thread that started them ends, however it ends.
pub struct Graph {
    running: Vec<Process>,
}

struct Process {
    command: NodeCommand,
    child: Child,
    started: Instant,
}

impl Graph {
    pub fn start(nodes: Vec<NodeCommand>) -> Result<Self> {
        let mut graph = Self { running: Vec::new() };
        for command in nodes {
            graph.running.push(Process::start(command)?);
        }
        Ok(graph)
    }

    /// Call this often. It respawns the nodes that ask for it, and fails with the name of any other that has died.
    pub fn is_running(&mut self) -> Result<bool> {
        for index in (0..self.running.len()).rev() {
            let Some(status) = self.running[index].child.try_wait()? else { continue };
            let Process { command, started, .. } = self.running.remove(index);
            let name = &command.name;
            if command.respawn && started.elapsed() >= SHORTEST_LIFE_TO_RESPAWN {
                say(format_args!("the node {name} died ({status}): restarting it"));
                self.running.push(Process::start(command)?);
            } else if status.success() {
                say(format_args!("the node {name} has finished"));
            } else {
                bail!("the node {name} died ({status})");
            }
        }
        Ok(!self.running.is_empty())
    }
}

impl Drop for Graph {
    fn drop(&mut self) {
        self.running.iter().for_each(|process| process.signal(Signal::INT));
        let deadline = Instant::now() + TIME_TO_STOP;
        while !self.running.is_empty() && Instant::now() < deadline {
            std::thread::sleep(POLL_PERIOD);
            self.running.retain_mut(|process| matches!(process.child.try_wait(), Ok(None)));
        }
        for process in &mut self.running {
            say(format_args!("the node {} did not stop within {TIME_TO_STOP:?}: killing it", process.command.name));
            process.signal(Signal::KILL);
            _ = process.child.wait();
        }
    }
}

impl Process {
    fn start(command: NodeCommand) -> Result<Self> {
        let mut process = crate::install::command(&command.program)?;
        process.args(&command.arguments).envs(&command.environment);
        // Standard output belongs to --json. In a group of its own, a node hears of Ctrl-C once, from us.
        process.stdin(Stdio::null()).stdout(io::stderr()).process_group(0);
        // SAFETY: between fork and exec the closure makes one system call and does not allocate.
        unsafe { process.pre_exec(|| Ok(set_parent_process_death_signal(Some(Signal::TERM))?)) };
        let child = process.spawn().with_context(|| format!("cannot start {}", command.program.display()))?;
        say(format_args!("started {} (pid {})", command.name, child.id()));
        Ok(Self { command, child, started: Instant::now() })
    }

    fn signal(&self, signal: Signal) {
        // Fails only if the group is gone already.
        _ = kill_process_group(Pid::from_child(&self.child), signal);
    }
}

/// Unlike `eprintln!`, survives a closed terminal, which is just when the nodes must be stopped.
fn say(message: std::fmt::Arguments<'_>) {
    _ = io::stderr().write_all(format!("akb: {message}\n").as_bytes());
}
