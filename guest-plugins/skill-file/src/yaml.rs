//! Reads frontmatter as YAML 1.2, and quotes the values that people leave unquoted.

use std::collections::HashSet;
use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};
use serde_saphyr::{MergeKeyPolicy, NonFiniteFloatPolicy};

/// The top-level fields. Only if `yaml` does not parse are failing values read as text, and never
/// one that `must_stay_invalid` picks out.
pub fn fields(
    yaml: &str,
    lines_before: usize,
    must_stay_invalid: fn(&str) -> bool,
    repairs: &mut Vec<String>,
) -> Result<Map<String, Value>, String> {
    let document = parse(yaml).or_else(|_| {
        let (quoted, keys) = quote_failing_values(yaml, must_stay_invalid);
        repairs.extend(keys.iter().take(8).map(|key| format!("put quotes around the value of `{key}`")));
        // With the padding, an error's line number is the file's.
        parse(&("\n".repeat(lines_before) + &quoted))
    });
    match document {
        Ok(Value::Object(fields)) => Ok(fields),
        Ok(Value::Null) => Ok(Map::new()),
        Ok(_) => Err("its frontmatter is not made of `key: value` lines, so it has no description".into()),
        Err(error) => Err(format!("its frontmatter is not valid YAML: {error:.500}")),
    }
}

fn parse(yaml: &str) -> Result<Value, String> {
    // YAML 1.2's core schema, as dsh reads it, and little room for aliases to multiply.
    let options = serde_saphyr::options! {
        strict_booleans: true,
        allow_numeric_underscores: false,
        lowercase_radix_prefixes_only: true,
        merge_keys: MergeKeyPolicy::AsOrdinary,
        non_finite_float_policy: NonFiniteFloatPolicy::PassThrough,
        with_snippet: false,
        alias_limits: serde_saphyr::alias_limits! { max_total_replayed_events: 10_000 },
        budget: serde_saphyr::budget! { max_total_scalar_bytes: 256 * 1024 + yaml.len() },
    };
    let parsed = serde_saphyr::from_str_with_options::<Json>(yaml, options);
    parsed.map(|json| json.0).map_err(|error| error.render_with_formatter(&serde_saphyr::UserMessageFormatter))
}

/// The YAML with each one-line top-level value that fails on its own put in quotes, and their keys.
fn quote_failing_values(yaml: &str, must_stay_invalid: fn(&str) -> bool) -> (String, Vec<&str>) {
    let anchors: HashSet<_> = names_after('&', yaml).collect();
    let lines: Vec<_> = yaml.lines().collect();
    let (mut quoted, mut keys) = (String::new(), Vec::new());
    for (index, line) in lines.iter().enumerate() {
        let continues = || {
            let mut later =
                lines[index + 1..].iter().filter(|line| !matches!(line.trim_start().chars().next(), None | Some('#')));
            later.next().is_some_and(|line| line.starts_with([' ', '\t']))
        };
        let failing = key_and_value(line).filter(|(_, value)| {
            let needs_other_lines = continues() || names_after('*', value).any(|alias| anchors.contains(alias));
            !needs_other_lines && !must_stay_invalid(value) && parse(line).is_err()
        });
        match failing {
            Some((key, value)) => {
                quoted += &format!("{key}: {}", Value::from(value));
                keys.push(key);
            }
            None => quoted += line,
        }
        quoted.push('\n');
    }
    (quoted, keys)
}

fn key_and_value(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once(':')?;
    let key = key.trim_end();
    let is_key = key.starts_with(char::is_alphanumeric)
        && key.chars().all(|letter| letter.is_alphanumeric() || "-_. ".contains(letter));
    (is_key && value.starts_with([' ', '\t'])).then(|| (key, value.trim()))
}

/// The anchor or alias names that follow `sigil`.
fn names_after(sigil: char, text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|letter: char| letter.is_whitespace() || ",[]{}".contains(letter));
    words.filter_map(move |word| word.strip_prefix(sigil)).filter(|name| !name.is_empty())
}

/// Any YAML value as JSON. Unlike `Value`, it takes keys that are not strings: `{{author}}` is a
/// map keyed by a map, and dsh accepts it.
struct Json(Value);

impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(JsonVisitor).map(Self)
    }
}

struct JsonVisitor;

macro_rules! visit_scalars {
    ($($method:ident: $scalar:ty),*) => {
        $(fn $method<E>(self, value: $scalar) -> Result<Value, E> {
            Ok(value.into())
        })*
    };
}

impl<'de> Visitor<'de> for JsonVisitor {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a YAML value")
    }

    visit_scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64, visit_str: &str, visit_string: String);

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_none<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose()).map(|item| item.map(|Json(value)| value)).collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let mut map = Map::new();
        while let Some((Json(key), Json(value))) = entries.next_entry()? {
            let key = match key {
                Value::String(key) => key,
                // Without its quotes, which would double at each level of a key nested in a key.
                other => other.to_string().replace('"', ""),
            };
            map.insert(key, value);
        }
        Ok(map.into())
    }
}
