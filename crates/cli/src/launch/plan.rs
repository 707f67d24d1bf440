//! Turns a launch file and its arguments into one command line for each node. Starts nothing.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use super::file::{Action, Argument, Include, LaunchFile, Node, Parameter, ParameterType};
use super::substitution::Scope;
use crate::install;

const MAX_FILES: usize = 32;

#[derive(Clone, Debug)]
pub struct NodeCommand {
    pub name: String,
    pub program: PathBuf,
    pub arguments: Vec<String>,
    /// Added to the launcher's own.
    pub environment: BTreeMap<String, String>,
    pub respawn: bool,
}

pub fn plan(file: &Path, arguments: &[(String, String)]) -> Result<Vec<NodeCommand>> {
    let planner = Planner::run(file, arguments)?;
    let known: Vec<&str> = planner.declared.iter().map(|argument| argument.name.as_str()).collect();
    if let Some((name, _)) = arguments.iter().find(|(name, _)| !known.contains(&name.as_str())) {
        bail!("there is no launch argument '{name}': choose from {}", known.join(", "));
    }
    if let Some(Argument { name, description, .. }) = planner.missing {
        bail!("the launch argument {name}:= is required: {description}");
    }
    Ok(planner.nodes)
}

/// The arguments that a user may give, those of included files too.
pub fn declared_arguments(file: &Path, arguments: &[(String, String)]) -> Result<Vec<Argument>> {
    Ok(Planner::run(file, arguments)?.declared)
}

#[derive(Default)]
struct Planner {
    /// One for all files: as in `ros2 launch`, an include sees and changes the variables of its parent.
    scope: Scope,
    declared: Vec<Argument>,
    missing: Option<Argument>,
    nodes: Vec<NodeCommand>,
    files_read: usize,
}

impl Planner {
    fn run(file: &Path, arguments: &[(String, String)]) -> Result<Self> {
        let mut planner = Self::default();
        planner.scope.variables.extend(arguments.iter().cloned());
        planner.read(file)?;
        Ok(planner)
    }

    fn read(&mut self, path: &Path) -> Result<()> {
        self.files_read += 1;
        ensure!(
            self.files_read <= MAX_FILES,
            "more than {MAX_FILES} includes: does {} include itself?",
            path.display()
        );
        let file: LaunchFile = akb_files::read_yaml(path)?;
        for action in &file.launch {
            match action {
                Action::Arg(argument) => self.declare(argument)?,
                Action::Let(set) => _ = self.scope.variables.insert(set.name.clone(), self.scope.expand(&set.value)?),
                Action::SetEnv(set) => {
                    self.scope.environment.insert(set.name.clone(), self.scope.expand(&set.value)?);
                }
                Action::Include(include) => self.include(include, path)?,
                Action::Node(node) => self.add_node(node).with_context(|| format!("the node {}", node.exec))?,
            }
        }
        Ok(())
    }

    fn declare(&mut self, argument: &Argument) -> Result<()> {
        let name = &argument.name;
        let value = match (self.scope.variables.get(name), &argument.default) {
            (Some(given), _) => given.clone(),
            (None, Some(default)) => self.scope.expand(default)?,
            // Reported at the end, so that the arguments can be listed without it.
            (None, None) => {
                self.missing.get_or_insert_with(|| argument.clone());
                argument.choices().first().unwrap_or(&"").to_string()
            }
        };
        let choices = argument.choices();
        ensure!(choices.is_empty() || choices.contains(&&*value), "{name}:={value} is not {}", choices.join(" or "));
        self.scope.variables.insert(name.clone(), value);
        if !self.declared.iter().any(|known| known.name == *name) {
            self.declared.push(argument.clone());
        }
        Ok(())
    }

    fn include(&mut self, include: &Include, parent: &Path) -> Result<()> {
        if !self.is_wanted(&include.r#if, &include.unless)? {
            return Ok(());
        }
        for set in &include.arg {
            self.scope.variables.insert(set.name.clone(), self.scope.expand(&set.value)?);
        }
        let declared_before = self.declared.len();
        self.read(&parent.with_file_name("").join(self.scope.expand(&include.file)?))?;
        // What the parent fixes is not the user's to give.
        let added = self.declared.split_off(declared_before);
        self.declared.extend(added.into_iter().filter(|added| !include.arg.iter().any(|set| set.name == added.name)));
        Ok(())
    }

    fn add_node(&mut self, node: &Node) -> Result<()> {
        if !self.is_wanted(&node.r#if, &node.unless)? {
            return Ok(());
        }
        let expand = |text: &str| self.scope.expand(text);
        let mut arguments = self.scope.expand_words(&node.args)?;
        arguments.push("--ros-args".into());
        let renames = [("__node", &node.name), ("__ns", &node.namespace)];
        for (from, to) in renames.into_iter().filter_map(|(from, to)| Some((from, to.as_ref()?))) {
            let slash = if from == "__ns" { "/" } else { "" };
            arguments.extend(["-r".into(), format!("{from}:={slash}{}", expand(to)?.trim_start_matches('/'))]);
        }
        for remap in &node.remap {
            arguments.extend(["-r".into(), format!("{}:={}", expand(&remap.from)?, expand(&remap.to)?)]);
        }
        for parameter in &node.param {
            arguments.extend(self.parameter_option(parameter)?);
        }
        self.nodes.push(NodeCommand {
            name: expand(node.name.as_ref().unwrap_or(&node.exec))?,
            program: install::program(&expand(&node.pkg)?, &expand(&node.exec)?)?,
            arguments,
            environment: self.scope.environment.clone(),
            respawn: self.is_true(&node.respawn)?.unwrap_or(false),
        });
        Ok(())
    }

    fn parameter_option(&self, parameter: &Parameter) -> Result<[String; 2]> {
        match parameter {
            Parameter { from: Some(file), name: None, value: None, .. } => {
                let file = self.scope.expand(file)?;
                fs_err::File::open(&file)?;
                Ok(["--params-file".into(), file])
            }
            Parameter { from: None, name: Some(name), value: Some(value), r#type } => {
                let text = match value {
                    Value::String(text) => self.scope.expand(text)?,
                    other => other.to_string(),
                };
                // rcl reads the value as YAML, of which JSON's quoting is a part.
                let is_text = matches!(r#type, Some(ParameterType::Str)) || text.is_empty();
                Ok(["-p".into(), format!("{name}:={}", if is_text { Value::String(text).to_string() } else { text })])
            }
            _ => bail!("a param has either 'from', or 'name' and 'value'"),
        }
    }

    fn is_wanted(&self, r#if: &Option<String>, unless: &Option<String>) -> Result<bool> {
        Ok(self.is_true(r#if)?.unwrap_or(true) && !self.is_true(unless)?.unwrap_or(false))
    }

    fn is_true(&self, condition: &Option<String>) -> Result<Option<bool>> {
        let Some(condition) = condition else { return Ok(None) };
        match self.scope.expand(condition)?.to_lowercase().as_str() {
            "true" | "1" => Ok(Some(true)),
            "false" | "0" => Ok(Some(false)),
            other => bail!("{condition} is '{other}', not true or false"),
        }
    }
}

impl fmt::Display for NodeCommand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quote = |word: &str| shlex::try_quote(word).map_or_else(|_| format!("{word:?}"), String::from);
        for (name, value) in &self.environment {
            write!(f, "{name}={} ", quote(value))?;
        }
        write!(f, "{}", quote(&self.program.to_string_lossy()))?;
        self.arguments.iter().try_for_each(|argument| write!(f, " {}", quote(argument)))
    }
}
