//! What tells two versions of a local file apart.

use std::fs::Metadata;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use crate::platform;
use crate::vfs::Version;

/// File times come from a clock that moves in steps of up to 10 ms.
const CLOCK_STEP: Duration = Duration::from_millis(20);

/// What a [`Version`] is made of. Unlike versions, two stamps also differ if only one is settled.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Stamp {
    identity: u64,
    length: u64,
    changed: SystemTime,
    /// As [`Version::settled`].
    pub settled: bool,
}

impl Stamp {
    pub fn of(file: &Metadata) -> Self {
        let (identity, changed) = platform::identity(file);
        let age = changed.elapsed().unwrap_or_else(|ahead| ahead.duration());
        Self {
            identity,
            length: file.len(),
            changed,
            settled: age > CLOCK_STEP,
        }
    }

    pub fn version(self) -> Version {
        let since_epoch = self.changed.duration_since(UNIX_EPOCH).unwrap_or_default();
        let (identity, length, nanos) = (self.identity, self.length, since_epoch.as_nanos());
        Version {
            tag: format!("{identity:x}-{length:x}-{nanos:x}"),
            settled: self.settled,
        }
    }
}
