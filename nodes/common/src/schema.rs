//! A message type's definition in the form that an MCAP holds it.

use anyhow::{Context, Result};

/// The text of the type's `.msg` file, followed by that of each type nested in it.
pub(crate) fn definition(type_name: &str) -> Result<String> {
    let mut types = vec![type_name.replace("/msg/", "/")];
    let mut definition = String::new();
    let mut done = 0;
    while let Some(name) = types.get(done).cloned() {
        let (package, message) = name.split_once('/').with_context(|| format!("{name} names no package"))?;
        let text = read_msg(package, message)?;
        if done > 0 {
            definition += &format!("\n{}\nMSG: {name}\n", "=".repeat(80));
        }
        definition += &text;
        for nested in text.lines().filter_map(|line| nested_type(line, package)) {
            if !types.contains(&nested) {
                types.push(nested);
            }
        }
        done += 1;
    }
    Ok(definition)
}

fn read_msg(package: &str, message: &str) -> Result<String> {
    let path = std::env::split_paths(&std::env::var_os("AMENT_PREFIX_PATH").unwrap_or_default())
        .map(|prefix| prefix.join(format!("share/{package}/msg/{message}.msg")))
        .find(|path| path.is_file())
        .with_context(|| format!("no prefix on AMENT_PREFIX_PATH has the message {package}/{message}"))?;
    Ok(akb_files::read_text(&path)?)
}

/// Message names start with a capital, and the built-in types do not.
fn nested_type(line: &str, package: &str) -> Option<String> {
    let field_type = line.trim_start().split(['#', '[', ' ', '\t']).next()?;
    match field_type.contains('/') {
        true => Some(field_type.into()),
        false => field_type.starts_with(char::is_uppercase).then(|| format!("{package}/{field_type}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_nested_type_follows_once() {
        let text = definition("geometry_msgs/msg/TwistStamped").unwrap();
        let nested: Vec<_> = text.lines().filter_map(|line| line.strip_prefix("MSG: ")).collect();
        assert_eq!(
            nested,
            ["std_msgs/Header", "geometry_msgs/Twist", "builtin_interfaces/Time", "geometry_msgs/Vector3"]
        );
    }
}
