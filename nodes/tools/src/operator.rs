//! Questions to the person at the robot.

use std::io::IsTerminal;

use akb_node::Interrupt;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

pub struct Operator(UnboundedReceiver<String>);

impl Operator {
    pub fn new() -> Self {
        let (sender, lines) = unbounded_channel();
        std::thread::spawn(move || {
            std::io::stdin().lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self(lines)
    }

    /// `None` after Ctrl-C, `q`, or the end of the input: the operator wants to stop.
    pub async fn ask(&mut self, question: &str, interrupt: &mut Interrupt) -> Option<String> {
        // A key that was pressed before the question must not start the arm. A script's answers are all there at once.
        while std::io::stdin().is_terminal() && self.0.try_recv().is_ok() {}
        eprintln!("{question}");
        let answer = interrupt.or(self.0.recv()).await??;
        Some(answer.trim().to_owned()).filter(|answer| !["q", "quit"].contains(&&*answer.to_lowercase()))
    }

    /// Only a bare Enter agrees, so that an answer which was meant for another question moves nothing.
    pub async fn confirm(&mut self, question: &str, interrupt: &mut Interrupt) -> Option<()> {
        while !self.ask(&format!("{question} [Enter; q stops]"), interrupt).await?.is_empty() {}
        Some(())
    }

    /// Whether the trial succeeded, and a note.
    pub async fn verdict(&mut self, trial: u32, interrupt: &mut Interrupt) -> Option<(bool, String)> {
        loop {
            let answer = self.ask(&format!("Did trial {trial} succeed? [y or n, then any note]"), interrupt).await?;
            let (word, note) = answer.split_once([' ', ',', '\t']).unwrap_or((&answer, ""));
            match &*word.to_lowercase() {
                "y" | "yes" => return Some((true, note.trim().into())),
                "n" | "no" => return Some((false, note.trim().into())),
                _ => {}
            }
        }
    }
}
