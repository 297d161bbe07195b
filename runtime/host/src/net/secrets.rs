//! Puts secrets into requests and takes them out of responses, so that a guest never holds one.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD_NO_PAD, BASE64_URL_SAFE_NO_PAD, Engine};
use memchr::memmem;
use reqwest::Url;
use reqwest::header::HeaderValue;

use super::{HttpError, Request};
use crate::manifest::{Host, PLACEHOLDER, Permission, SecretPlace, SecretRequest};
use crate::sandbox::Spec;

const MARKER: &[u8] = b"[secret]";

/// One plugin's secrets, for the length of one request.
pub struct Secrets<'a> {
    spec: &'a Spec,
    values: BTreeMap<String, String>,
}

impl<'a> Secrets<'a> {
    pub fn new(spec: &'a Spec, values: BTreeMap<String, String>) -> Self {
        Self { spec, values }
    }

    pub fn any(&self) -> bool {
        !self.values.is_empty()
    }

    /// Adds each granted secret that is bound to `host`.
    pub fn place(&self, host: &Host, request: &mut Request) -> Result<(), HttpError> {
        for (name, SecretRequest { place, .. }) in self.bound_to(host) {
            let value = || {
                let unset = || {
                    HttpError::Invalid(format!(
                        "its secret is not set; run `stockade secret set {}.{name}`",
                        self.spec.name
                    ))
                };
                self.values.get(name).ok_or_else(unset)
            };
            match place {
                SecretPlace::Header { name, template } => {
                    let filled = HeaderValue::from_str(&template.replace(PLACEHOLDER, value()?));
                    let mut filled =
                        filled.map_err(|_| HttpError::Invalid("its secret cannot stand in a header".into()))?;
                    filled.set_sensitive(true);
                    request.headers.insert(name, filled);
                }
                SecretPlace::Query(key) => {
                    let others: Vec<_> =
                        request.url.query_pairs().into_owned().filter(|(other, _)| other != key).collect();
                    request.url.query_pairs_mut().clear().extend_pairs(others).append_pair(key, value()?);
                }
                SecretPlace::Path(template) => {
                    // The URL's parser has escaped the braces.
                    let path = request.url.path().replacen("%7Bsecret%7D", PLACEHOLDER, 1);
                    if let Some(rest) = path.strip_prefix(template.as_str()) {
                        request.url.set_path(&(template.replace(PLACEHOLDER, value()?) + rest));
                    }
                }
            }
        }
        Ok(())
    }

    /// Whether a server has put a secret into a `url` on a `host` that may not have it.
    pub fn would_leak(&self, host: &Host, url: &Url) -> bool {
        let mut foreign = self.values.iter().filter(|(name, _)| self.bound_to(host).all(|(bound, _)| bound != *name));
        foreign.any(|(_, value)| spellings(value).iter().any(|spelling| url.as_str().contains(spelling)))
    }

    pub fn scrub(&self, bytes: Vec<u8>) -> Vec<u8> {
        scrub(bytes, self.values.values())
    }

    pub fn scrub_text(&self, text: &str) -> String {
        String::from_utf8_lossy(&self.scrub(text.into())).into_owned()
    }

    fn bound_to(&self, host: &Host) -> impl Iterator<Item = (&String, &SecretRequest)> {
        let is_granted = |name: &String| self.spec.granted.contains(&Permission::Secret(name.clone()));
        self.spec.manifest.secrets.iter().filter(move |(name, secret)| secret.hosts.contains(host) && is_granted(name))
    }
}

fn scrub<'a>(mut bytes: Vec<u8>, secrets: impl Iterator<Item = &'a String>) -> Vec<u8> {
    let mut spellings: Vec<_> = secrets.flat_map(|secret| spellings(secret)).collect();
    // Longest first, or a secret that holds another would be left in part.
    spellings.sort_by_key(|spelling| std::cmp::Reverse(spelling.len()));
    for spelling in spellings {
        let (mut scrubbed, mut copied) = (Vec::new(), 0);
        for found in memmem::find_iter(&bytes, &spelling) {
            scrubbed.extend(bytes[copied..found].iter().chain(MARKER));
            copied = found + spelling.len();
        }
        if copied > 0 {
            scrubbed.extend(&bytes[copied..]);
            bytes = scrubbed;
        }
    }
    bytes
}

/// The ways in which a server commonly echoes a value.
fn spellings(secret: &str) -> Vec<String> {
    let percent = |keep: &[u8]| -> String {
        let escape = |byte: u8| {
            if byte.is_ascii_alphanumeric() || keep.contains(&byte) {
                char::from(byte).into()
            } else {
                format!("%{byte:02X}")
            }
        };
        secret.bytes().map(escape).collect()
    };
    let json = serde_json::Value::from(secret).to_string();
    let json = &json[1..json.len() - 1];
    let html = secret.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;");
    let in_a_path = Url::parse("https://host").map(|mut url| {
        url.set_path(secret);
        url.path().trim_start_matches('/').to_owned()
    });
    let mut spellings = vec![secret.into(), secret.to_lowercase(), json.into(), json.replace('/', "\\/"), html];
    spellings.extend(
        [percent(b"-._~"), percent(b"-._* ").replace(' ', "+"), percent(b"-._~!*'()")].into_iter().chain(in_a_path),
    );
    // Inside a longer base64 text, the secret may start at any of three offsets. Its whole groups are the same at each.
    for groups in (0..3).filter_map(|offset| secret.as_bytes().get(offset..)).map(|rest| &rest[..rest.len() / 3 * 3]) {
        spellings.extend(
            [BASE64_STANDARD_NO_PAD.encode(groups), BASE64_URL_SAFE_NO_PAD.encode(groups)]
                .into_iter()
                .filter(|text| text.len() >= 8),
        );
    }
    spellings.retain(|spelling| !spelling.is_empty());
    spellings.sort();
    spellings.dedup();
    spellings
}

#[cfg(test)]
mod tests {
    use base64::prelude::BASE64_STANDARD;

    use super::*;

    #[test]
    fn an_echo_is_scrubbed_in_its_usual_encodings() {
        let secret = "s3cr3t/Key+\"42\"&more".to_owned();
        let scrubbed = |echo: &str| String::from_utf8(scrub(echo.into(), [&secret].into_iter())).unwrap();
        for echo in [
            &secret,
            r#"s3cr3t\/Key+\"42\"&more"#,
            "s3cr3t%2FKey%2B%2242%22%26more",
            "s3cr3t/Key+&quot;42&quot;&amp;more",
        ] {
            assert_eq!(scrubbed(&format!("<{echo}{echo}>")), "<[secret][secret]>");
        }
        for before in ["", "a", "Bearer "] {
            assert!(scrubbed(&BASE64_STANDARD.encode(format!("{before}{secret}"))).contains("[secret]"));
        }
    }
}
