//! Keyed digests, which let a hook compare arguments and results without reading them.

use serde::{Deserialize, Serialize};
use siphasher::sip::SipHasher24;

use crate::{Error, Result, t};

/// One session's secret key. Without it, a hook could test guesses against a digest.
#[derive(Clone, Serialize, Deserialize)]
pub struct Digester([u8; 16]);

impl Digester {
    pub fn random() -> Result<Self> {
        let mut key = [0; 16];
        getrandom::fill(&mut key)
            .map_err(|error| Error::failed(t!("session-no-random-bytes", error)))?;
        Ok(Self(key))
    }

    pub fn text(&self, text: &str) -> u64 {
        self.hasher().hash(text.as_bytes())
    }

    pub fn hasher(&self) -> SipHasher24 {
        SipHasher24::new_with_key(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sessions_do_not_share_digests() {
        assert_ne!(
            Digester::random().unwrap().text("secret"),
            Digester::random().unwrap().text("secret")
        );
    }
}
