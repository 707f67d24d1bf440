//! The part of the launch format that we run. Any other key is an error, never ignored.

use std::fmt;

use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LaunchFile {
    #[serde(with = "serde_yaml::with::singleton_map_recursive")]
    pub launch: Vec<Action>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Arg(Argument),
    Let(Assignment),
    SetEnv(Assignment),
    Include(Include),
    Node(Box<Node>),
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Argument {
    pub name: String,
    pub default: Option<String>,
    #[serde(default)]
    pub description: String,
    #[serde(default)]
    pub choice: Vec<Choice>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Choice {
    pub value: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Assignment {
    pub name: String,
    pub value: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Include {
    pub file: String,
    #[serde(default)]
    pub arg: Vec<Assignment>,
    pub r#if: Option<String>,
    pub unless: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Node {
    pub pkg: String,
    pub exec: String,
    pub name: Option<String>,
    pub namespace: Option<String>,
    #[serde(default)]
    pub args: String,
    #[serde(default)]
    pub param: Vec<Parameter>,
    #[serde(default)]
    pub remap: Vec<Remap>,
    pub respawn: Option<String>,
    /// For `ros2 launch`. We always show a node's output.
    #[serde(rename = "output")]
    pub _output: Option<String>,
    pub r#if: Option<String>,
    pub unless: Option<String>,
}

/// Either a file (`from`), or a `name` with a `value`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Parameter {
    pub from: Option<String>,
    pub name: Option<String>,
    pub value: Option<serde_json::Value>,
    pub r#type: Option<ParameterType>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ParameterType {
    /// Stays text even if it looks like a number or a list.
    Str,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Remap {
    pub from: String,
    pub to: String,
}

impl Argument {
    pub fn choices(&self) -> Vec<&str> {
        self.choice.iter().map(|choice| choice.value.as_str()).collect()
    }
}

impl fmt::Display for Argument {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:={}\n    {}", self.name, self.default.as_deref().unwrap_or("(required)"), self.description)?;
        if !self.choice.is_empty() {
            write!(f, " [{}]", self.choices().join(", "))?;
        }
        Ok(())
    }
}
