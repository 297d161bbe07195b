//! A tool's JSON Schema. It is a stranger's, and is run by the host, so it may only cost linear time.

use jsonschema::{PatternOptions, Validator};
use serde_json::Value;

use crate::text::{excerpt, parse_json};

pub const MAX_BYTES: usize = 16 << 10;
const MAX_COMPILED_PATTERN: usize = 256 << 10;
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
        if let Some(keyword) = REFUSED_KEYWORDS.iter().find(|keyword| has_key(&schema, keyword)) {
            return Err(format!("its schema may not use `{keyword}`; write it out in place"));
        }
        let patterns = PatternOptions::regex().size_limit(MAX_COMPILED_PATTERN).dfa_size_limit(MAX_COMPILED_PATTERN);
        let validator = jsonschema::options().with_pattern_options(patterns).build(&schema);
        let validator =
            validator.map_err(|error| format!("its schema is not valid: {}", excerpt(&error.to_string(), 300)))?;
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

fn has_key(value: &Value, key: &str) -> bool {
    match value {
        Value::Object(fields) => fields.contains_key(key) || fields.values().any(|value| has_key(value, key)),
        Value::Array(items) => items.iter().any(|item| has_key(item, key)),
        _ => false,
    }
}
