//! Digests a call's JSON arguments in one pass, with no copy of their values.

use std::borrow::Cow;
use std::fmt;
use std::hash::{Hash, Hasher};

use serde::de::{DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::digest::Digester;

/// A call's arguments, or one value in them, as digests.
pub struct Arguments<'a> {
    digester: &'a Digester,
    /// Equal for JSON that means the same.
    pub digest: u64,
    /// If it is an object: each key with the digest of its value, sorted.
    members: Vec<(Key<'a>, u64)>,
}

#[derive(Deserialize, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

/// Begins what is hashed. No UTF-8 begins with one of these, so no text has a value's digest.
#[repr(u8)]
enum Tag {
    Null = 0x80,
    Flag,
    Whole,
    Fraction,
    Text,
    Array,
    Object,
}

impl<'a> Arguments<'a> {
    pub fn read(json: &'a [u8], digester: &'a Digester) -> serde_json::Result<Self> {
        let mut input = serde_json::Deserializer::from_slice(json);
        let arguments = Reader(digester).deserialize(&mut input)?;
        input.end().map(|()| arguments)
    }

    /// Whether the member `key` is this `text`.
    pub fn has(&self, key: &str, text: &str) -> bool {
        let wanted = Reader(self.digester).text(text).digest;
        (self.members.iter()).any(|(own, value)| own.0 == key && *value == wanted)
    }

    /// The digest that they would have without some of their members.
    pub fn digest_without(mut self, is_left_out: impl Fn(&str) -> bool) -> u64 {
        let before = self.members.len();
        self.members.retain(|(key, _)| !is_left_out(&key.0));
        match self.members.len() == before {
            true => self.digest,
            false => Reader(self.digester).object(self.members).digest,
        }
    }
}

#[derive(Clone, Copy)]
struct Reader<'a>(&'a Digester);

impl<'a> Reader<'a> {
    fn value(self, tag: Tag, content: impl Hash) -> Arguments<'a> {
        let mut hasher = self.0.hasher();
        (tag as u8, content).hash(&mut hasher);
        Arguments {
            digester: self.0,
            digest: hasher.finish(),
            members: Vec::new(),
        }
    }

    fn text(self, text: &str) -> Arguments<'a> {
        self.value(Tag::Text, text)
    }

    fn object(self, members: Vec<(Key<'a>, u64)>) -> Arguments<'a> {
        let whole = self.value(Tag::Object, &members);
        Arguments { members, ..whole }
    }
}

impl<'a> DeserializeSeed<'a> for Reader<'a> {
    type Value = Arguments<'a>;

    fn deserialize<D: Deserializer<'a>>(self, input: D) -> Result<Self::Value, D::Error> {
        input.deserialize_any(self)
    }
}

impl<'a> Visitor<'a> for Reader<'a> {
    type Value = Arguments<'a>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(self.value(Tag::Null, ()))
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Self::Value, E> {
        Ok(self.value(Tag::Flag, flag))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Self::Value, E> {
        Ok(self.value(Tag::Whole, i128::from(number)))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Self::Value, E> {
        Ok(self.value(Tag::Whole, i128::from(number)))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Self::Value, E> {
        Ok(match number.fract() == 0.0 && number.abs() < 1e38 {
            true => self.value(Tag::Whole, number as i128),
            false => self.value(Tag::Fraction, number.to_bits()),
        })
    }

    fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
        Ok(self.text(text))
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        let mut hasher = self.0.hasher();
        while let Some(item) = items.next_element_seed(self)? {
            hasher.write_u64(item.digest);
        }
        Ok(self.value(Tag::Array, hasher.finish()))
    }

    fn visit_map<A: MapAccess<'a>>(self, mut entries: A) -> Result<Self::Value, A::Error> {
        let mut members = Vec::new();
        while let Some(key) = entries.next_key::<Key>()? {
            members.push((key, entries.next_value_seed(self)?.digest));
        }
        // Of a key that is given twice, a tool gets the last value.
        members.reverse();
        members.sort_by(|(one, _), (other, _)| one.cmp(other));
        members.dedup_by(|(one, _), (other, _)| one == other);
        Ok(self.object(members))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::Value;

    use super::*;

    fn digest(json: &str, digester: &Digester) -> u64 {
        Arguments::read(json.as_bytes(), digester).unwrap().digest
    }

    #[test]
    fn spelling_does_not_matter_and_meaning_does() {
        let digester = Digester::random().unwrap();
        let same = |a, b| digest(a, &digester) == digest(b, &digester);
        assert!(same(
            r#"{"a":{"y":5,"x":[-0.0,1e3,-2]},"b":"é/"}"#,
            r#" { "b": "\u00e9\/", "\u0061": {"x": [0, 1000, -2.0], "y": 5.0} }"#
        ));
        for (a, b) in [
            ("[1,2]", "[2,1]"),
            ("5", "\"5\""),
            ("5", "5.5"),
            ("[[],1]", "[[1]]"),
            ("9007199254740992", "9007199254740993"),
            (r#"{"a":1,"b":2}"#, r#"{"a":2,"b":1}"#),
        ] {
            assert!(!same(a, b), "{a} and {b}");
        }
    }

    #[test]
    fn what_is_not_one_json_value_is_refused() {
        let digester = Digester::random().unwrap();
        let deep = "[".repeat(100_000) + &"]".repeat(100_000);
        for text in ["", "{} {}", r#"{"a":}"#, &deep] {
            assert!(Arguments::read(text.as_bytes(), &digester).is_err());
        }
    }

    /// From so few parts that two are often equal, and that an object often repeats a key.
    fn texts() -> impl Strategy<Value = String> {
        r#"null|true|false|1|"a"|"1""#.prop_recursive(2, 4, 3, |inner| {
            let member =
                ("[ab]", inner.clone()).prop_map(|(key, value)| format!("{key:?}:{value}"));
            prop_oneof![
                prop::collection::vec(inner, 0..3).prop_map(|all| format!("[{}]", all.join(","))),
                prop::collection::vec(member, 0..4)
                    .prop_map(|all| format!("{{{}}}", all.join(","))),
            ]
        })
    }

    proptest! {
        #![proptest_config(crate::seeded(2000))]

        #[test]
        fn digests_agree_with_parsed_values(text in texts(), other in texts()) {
            let (digester, mut value) = (Digester::random().unwrap(), text.parse::<Value>().unwrap());
            let read = Arguments::read(text.as_bytes(), &digester).unwrap();
            prop_assert_eq!(read.digest, digest(&value.to_string(), &digester));
            prop_assert_eq!(read.digest == digest(&other, &digester), value == other.parse::<Value>().unwrap());
            prop_assert_eq!(read.has("b", "a"), value["b"] == "a");

            value.as_object_mut().map(|members| members.remove("a"));
            prop_assert_eq!(read.digest_without(|key| key == "a"), digest(&value.to_string(), &digester));
        }
    }
}
