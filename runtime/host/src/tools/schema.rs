//! A tool's JSON Schema. It is a stranger's, and is run by the host, so it may only cost linear time.

use jsonschema::{PatternOptions, Validator};
use serde_json::Value;

use crate::text::{excerpt, parse_json};

pub const MAX_BYTES: usize = 16 << 10;
const MAX_PATTERNS: usize = 16;
const MAX_COMPILED_PATTERN: usize = 1 << 20;
/// With these, a few lines of schema can take exponential time, or fetch a document.
const REFUSED_KEYWORDS: [&str; 5] =
    ["$ref", "$dynamicRef", "$recursiveRef", "unevaluatedProperties", "unevaluatedItems"];

pub struct Schema(Validator);

impl Schema {
    pub fn compile(json: &str) -> Result<(Value, Self), String> {
        if json.len() > MAX_BYTES {
            return Err("its schema is past the limit of 16 KiB".into());
        }
        let schema: Value = serde_json::from_str(json).map_err(|error| format!("its schema is not JSON: {error}"))?;
        if schema["type"] != "object" {
            return Err("its schema must have \"type\": \"object\"".into());
        }
        if let Some(keyword) = REFUSED_KEYWORDS.iter().find(|keyword| !values_of(keyword, &schema).is_empty()) {
            return Err(format!("its schema may not use `{keyword}`; write it out in place"));
        }
        let keyed_by_pattern = values_of("patternProperties", &schema)
            .into_iter()
            .filter_map(Value::as_object)
            .map(|patterns| patterns.len());
        if values_of("pattern", &schema).len() + keyed_by_pattern.sum::<usize>() > MAX_PATTERNS {
            return Err(format!("its schema has more than the limit of {MAX_PATTERNS} patterns"));
        }
        let patterns = PatternOptions::regex().size_limit(MAX_COMPILED_PATTERN).dfa_size_limit(MAX_COMPILED_PATTERN);
        let validator = jsonschema::options().with_pattern_options(patterns).build(&schema);
        let validator = validator.map_err(|error| {
            format!(
                "its schema is not valid, or has a pattern that looks around or compiles to over 1 MiB: {}",
                excerpt(&error.to_string(), 300)
            )
        })?;
        Ok((schema, Self(validator)))
    }

    /// The arguments as JSON text for the guest, or what is wrong with them, for the model.
    pub fn check(&self, arguments: Value) -> Result<String, String> {
        let arguments = match arguments {
            // Models send nothing at all for a tool without parameters.
            Value::Null => Value::Object(Default::default()),
            Value::String(raw) if raw.trim().is_empty() => Value::Object(Default::default()),
            Value::String(raw) => parse_json(raw.as_bytes()).map_err(|error| format!("they are not JSON: {error}"))?,
            parsed => parsed,
        };
        self.0
            .validate(&arguments)
            .map_err(|error| format!("{} (at \"{}\")", excerpt(&error.to_string(), 500), error.instance_path()))?;
        Ok(arguments.to_string())
    }
}

/// What stands under `key`, at any depth.
fn values_of<'a>(key: &str, value: &'a Value) -> Vec<&'a Value> {
    let children =
        value.as_object().into_iter().flat_map(|fields| fields.values()).chain(value.as_array().into_iter().flatten());
    children.flat_map(|child| values_of(key, child)).chain(value.get(key)).collect()
}
