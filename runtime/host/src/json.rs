//! JSON from outside: as JavaScript writes it, and no larger than the host can afford to take apart.

use std::borrow::Cow;

use serde::de::Error;
use serde_json::Value;

use crate::t;

/// The most levels in one JSON text.
pub const MAX_DEPTH: usize = 128;
/// The most values in one JSON text that is taken apart. A small object takes a hundred times its
/// size in memory.
pub const MAX_VALUES: usize = 100_000;

/// What a JSON text would cost to parse.
#[derive(Default)]
pub struct Extent {
    /// Its deepest level.
    pub depth: usize,
    /// The members of all its arrays and objects, near enough.
    pub values: usize,
}

/// Whether `json` need not be measured. It has no more values than bytes, and no more levels than
/// opening brackets, which are quick to count.
pub fn is_plainly_small(json: &[u8]) -> bool {
    let count = |byte| memchr::memchr_iter(byte, json).count();
    json.len() <= MAX_VALUES && count(b'[') + count(b'{') <= MAX_DEPTH
}

/// Measures `json` without building anything. It need not be valid.
pub fn measure(json: &[u8]) -> Extent {
    let (mut extent, mut depth, mut at) = (Extent::default(), 0_usize, 0);
    while let Some(byte) = json.get(at) {
        at += 1;
        match byte {
            b'"' => at = end_of_string(json, at),
            b',' => extent.values += 1,
            b'[' | b'{' => {
                depth += 1;
                (extent.depth, extent.values) = (extent.depth.max(depth), extent.values + 1);
            }
            b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    extent
}

fn end_of_string(json: &[u8], mut at: usize) -> usize {
    while let Some(distance) = json
        .get(at..)
        .and_then(|rest| memchr::memchr2(b'"', b'\\', rest))
    {
        at += distance + 1;
        if json[at - 1] == b'"' {
            return at;
        }
        at += 1;
    }
    json.len()
}

/// Parses JSON that JavaScript wrote.
pub fn parse_json(json: &[u8]) -> serde_json::Result<Value> {
    serde_json::from_slice(&fit_to_parse(json)?)
}

/// Like [`parse_json`], for text that is [`well_formed`] already.
pub fn parse_well_formed(json: &str) -> serde_json::Result<Value> {
    check_values(json.as_bytes())?;
    serde_json::from_str(json)
}

/// The [`well_formed`] text, unless it has too many values.
pub fn fit_to_parse(json: &[u8]) -> serde_json::Result<Cow<'_, [u8]>> {
    check_values(json).map(|()| well_formed(json))
}

fn check_values(json: &[u8]) -> serde_json::Result<()> {
    if json.len() > MAX_VALUES && measure(json).values > MAX_VALUES {
        return Err(Error::custom(t!("log-too-many-values", most = MAX_VALUES)));
    }
    Ok(())
}

/// A string that JavaScript cut inside an emoji keeps half a surrogate pair as an escape, which
/// serde_json refuses. This turns that half into U+FFFD.
pub fn well_formed(json: &[u8]) -> Cow<'_, [u8]> {
    let escaped_unit = |at: usize| {
        let digits = json.get(at..at + 6)?.strip_prefix(b"\\u")?;
        u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
    };
    let (mut mended, mut at) = (Cow::Borrowed(json), 0);
    while let Some(distance) = json.get(at..).and_then(|rest| memchr::memchr(b'\\', rest)) {
        at += distance;
        at += match escaped_unit(at) {
            Some(0xD800..0xDC00) if matches!(escaped_unit(at + 6), Some(0xDC00..0xE000)) => 12,
            Some(0xD800..0xE000) => {
                mended.to_mut()[at..at + 6].copy_from_slice(b"\\ufffd");
                6
            }
            _ => 2,
        };
    }
    mended
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_an_emoji_reads_as_a_replacement_character() {
        let parsed = parse_json(br#"["a\ud83d", "\ude00\ud83d\ude00", "\\ud83d"]"#).unwrap();
        assert_eq!(
            parsed,
            serde_json::json!(["a\u{fffd}", "\u{fffd}😀", "\\ud83d"])
        );
    }

    #[test]
    fn what_is_inside_a_string_does_not_count() {
        let Extent { depth, values } = measure(br#"[{"a\"[,\\":[1,2]},"{{"]"#);
        assert_eq!((depth, values), (3, 5));
    }
}
