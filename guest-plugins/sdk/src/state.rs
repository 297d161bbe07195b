//! A hook's state as the bytes that the host keeps for it.

use postcard::ser_flavors::Flavor;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Error, Result};

pub(crate) fn decode<State: Default + DeserializeOwned>(stored: &[u8]) -> Result<State> {
    match stored {
        [] => Ok(State::default()),
        bytes => postcard::from_bytes(bytes).map_err(unfit),
    }
}

/// A new state is about as long as the `old` one, so it takes over that buffer.
pub(crate) fn encode(state: &impl Serialize, mut old: Vec<u8>) -> Result<Vec<u8>> {
    old.clear();
    postcard::serialize_with_flavor(state, Buffer(old)).map_err(unfit)
}

fn unfit(error: postcard::Error) -> Error {
    Error::new(format!("the hook's state cannot be stored: {error}"))
}

struct Buffer(Vec<u8>);

impl Flavor for Buffer {
    type Output = Vec<u8>;

    #[inline]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.0.push(byte);
        Ok(())
    }

    #[inline]
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        // Most numbers take one byte, and a copy of unknown length is a call out of the sandbox.
        match bytes {
            [byte] => self.0.push(*byte),
            _ => self.0.extend_from_slice(bytes),
        }
        Ok(())
    }

    fn finalize(self) -> postcard::Result<Vec<u8>> {
        Ok(self.0)
    }
}
