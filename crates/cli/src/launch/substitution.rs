//! Expands `$(var NAME)`, `$(env NAME DEFAULT)` and `$(find-pkg-share PACKAGE)`.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};

use crate::install;

const MAX_NESTING: usize = 16;
/// Linux passes no longer argument to a program.
const MAX_LENGTH: usize = 128 * 1024;

#[derive(Default)]
pub struct Scope {
    pub variables: BTreeMap<String, String>,
    /// What `set_env` has added to our own environment.
    pub environment: BTreeMap<String, String>,
}

impl Scope {
    pub fn expand(&self, text: &str) -> Result<String> {
        Ok(self.read(&mut { text }, false, 0)?.concat())
    }

    /// Splits at the text's own spaces only, so that a substituted path with a space stays one word.
    pub fn expand_words(&self, text: &str) -> Result<Vec<String>> {
        self.read(&mut { text }, true, 0)
    }

    /// Consumes `rest` to its end or, inside a substitution, to the closing bracket.
    fn read(&self, rest: &mut &str, split: bool, nesting: usize) -> Result<Vec<String>> {
        ensure!(nesting <= MAX_NESTING, "substitutions are nested more than {MAX_NESTING} deep");
        let mut words = Vec::new();
        let mut word: Option<String> = None;
        let mut is_quoted = false;
        loop {
            if let Some(inside) = rest.strip_prefix("$(") {
                *rest = inside;
                let value = self.substitute(&self.read(rest, true, nesting + 1)?)?;
                let word = word.get_or_insert_default();
                ensure!(word.len() + value.len() <= MAX_LENGTH, "a value grows beyond {MAX_LENGTH} bytes");
                word.push_str(&value);
                continue;
            }
            let mut characters = rest.chars();
            let next = characters.next();
            *rest = characters.as_str();
            match next {
                None if nesting > 0 => bail!("a '$(' is never closed"),
                None => break,
                Some('\'') if nesting > 0 => {
                    is_quoted = !is_quoted;
                    word.get_or_insert_default();
                }
                Some(')') if nesting > 0 && !is_quoted => break,
                Some(space) if split && !is_quoted && space.is_whitespace() => words.extend(word.take()),
                Some(character) => word.get_or_insert_default().push(character),
            }
        }
        words.extend(word);
        Ok(words)
    }

    fn substitute(&self, words: &[String]) -> Result<String> {
        match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["var", name] => self.variables.get(name).cloned().with_context(|| format!("$(var {name}) has no value")),
            ["env", name] => self.env(name).with_context(|| format!("the environment variable {name} is not set")),
            ["env", name, default] => Ok(self.env(name).unwrap_or_else(|| default.into())),
            ["find-pkg-share", package] => Ok(install::share(package)?.display().to_string()),
            _ => bail!("$({}) is not var, env or find-pkg-share: run this file with ros2 launch", words.join(" ")),
        }
    }

    fn env(&self, name: &str) -> Option<String> {
        self.environment.get(name).cloned().or_else(|| std::env::var(name).ok())
    }
}
