//! ROS parameters as a serde struct. They are read once, at start-up.

use std::sync::{Arc, Mutex};

use anyhow::{Result, anyhow, bail};
use r2r::indexmap::IndexMap;
use r2r::{Parameter, ParameterValue};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

type Parameters = IndexMap<String, Parameter>;

/// Answers `ros2 param`, and turns on `use_sim_time` if that is set.
pub(crate) fn serve(node: &mut r2r::Node) -> Result<()> {
    tokio::spawn(node.make_derived_parameter_handler(Arc::new(Mutex::new(ReadOnly)))?.0);
    Ok(())
}

/// A dotted name is a nested struct's field. The defaults are written back, for `ros2 param` to show.
pub(crate) fn read<T: Serialize + DeserializeOwned>(parameters: &mut Parameters) -> Result<T> {
    let mut tree = json!({});
    for (name, parameter) in parameters.iter().filter(|(name, _)| *name != "use_sim_time") {
        let mut branch = &mut tree;
        for key in name.split('.') {
            if !(branch.is_object() || branch.is_null()) {
                bail!("the parameter {name} lies under one that has a value of its own");
            }
            branch = &mut branch[key];
        }
        *branch = to_json(&parameter.value);
    }
    let settings = serde_path_to_error::deserialize(tree).map_err(|error| anyhow!("the parameter {error}"))?;
    write_back(String::new(), serde_json::to_value(&settings)?, parameters);
    Ok(settings)
}

fn to_json(value: &ParameterValue) -> Value {
    match value {
        ParameterValue::NotSet => Value::Null,
        ParameterValue::Bool(value) => json!(value),
        ParameterValue::Integer(value) => json!(value),
        // JSON would turn NaN and infinity into null, which an optional parameter takes for "not set".
        ParameterValue::Double(value) if !value.is_finite() => json!(value.to_string()),
        ParameterValue::Double(value) => json!(value),
        ParameterValue::String(value) => json!(value),
        ParameterValue::BoolArray(values) => json!(values),
        ParameterValue::ByteArray(values) => json!(values),
        ParameterValue::IntegerArray(values) => json!(values),
        ParameterValue::DoubleArray(values) => json!(values),
        ParameterValue::StringArray(values) => json!(values),
    }
}

fn write_back(name: String, value: Value, parameters: &mut Parameters) {
    let value = match value {
        Value::Object(fields) => {
            let prefix = if name.is_empty() { name } else { name + "." };
            return fields.into_iter().for_each(|(key, value)| write_back(format!("{prefix}{key}"), value, parameters));
        }
        Value::Bool(value) => ParameterValue::Bool(value),
        Value::String(value) => ParameterValue::String(value),
        Value::Number(number) => match number.as_i64() {
            Some(integer) => ParameterValue::Integer(integer),
            None => number.as_f64().map_or(ParameterValue::NotSet, ParameterValue::Double),
        },
        Value::Array(_) => serde_json::from_value(value).map_or(ParameterValue::NotSet, ParameterValue::DoubleArray),
        Value::Null => ParameterValue::NotSet,
    };
    parameters.entry(name).or_insert(Parameter::new(value));
}

/// Without this, r2r would tell `ros2 param set` that it had worked.
struct ReadOnly;

impl r2r::RosParams for ReadOnly {
    fn register_parameters(&mut self, _: &str, _: Option<Parameter>, _: &mut Parameters) -> r2r::Result<()> {
        Ok(())
    }

    /// On an error, r2r answers from the node's own table.
    fn get_parameter(&mut self, name: &str) -> r2r::Result<ParameterValue> {
        Err(r2r::Error::InvalidParameterName { name: name.into() })
    }

    fn set_parameter(&mut self, name: &str, value: &ParameterValue) -> r2r::Result<()> {
        self.check_parameter(name, value)
    }

    fn check_parameter(&self, name: &str, _: &ParameterValue) -> r2r::Result<()> {
        Err(r2r::Error::ParameterValueConv { name: name.into(), msg: "parameters are read only at start-up".into() })
    }
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;

    use super::*;

    #[derive(Debug, Default, Serialize, Deserialize)]
    #[serde(default, deny_unknown_fields)]
    struct Settings {
        max_depth: f64,
        limit: Option<f64>,
        arm: Arm,
    }

    #[derive(Debug, Default, Serialize, Deserialize)]
    #[serde(default, deny_unknown_fields)]
    struct Arm {
        joints: u32,
    }

    fn table(entries: &[(&str, ParameterValue)]) -> Parameters {
        entries.iter().map(|(name, value)| (name.to_string(), Parameter::new(value.clone()))).collect()
    }

    #[test]
    fn int_for_float() {
        let mut given =
            table(&[("max_depth", ParameterValue::Integer(2)), ("use_sim_time", ParameterValue::Bool(true))]);
        assert_eq!(read::<Settings>(&mut given).unwrap().max_depth, 2.0);
    }

    #[test]
    fn dotted_names_nest_and_defaults_are_listed() {
        let mut given = table(&[("arm.joints", ParameterValue::Integer(7))]);
        assert_eq!(read::<Settings>(&mut given).unwrap().arm.joints, 7);
        assert_eq!(given["max_depth"].value, ParameterValue::Double(0.0));
    }

    #[test]
    fn a_wrong_name_or_value_is_refused_by_name() {
        let one = ParameterValue::Integer(1);
        for (given, cause) in [
            (table(&[("max_dept", one.clone())]), "unknown field `max_dept`"),
            (table(&[("arm.joints", ParameterValue::Integer(-1))]), "arm.joints: invalid value"),
            (table(&[("limit", ParameterValue::Double(f64::NAN))]), "limit: invalid type"),
            (table(&[("arm", one.clone()), ("arm.joints", one)]), "arm.joints lies under"),
        ] {
            let error = read::<Settings>(&mut { given }).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
