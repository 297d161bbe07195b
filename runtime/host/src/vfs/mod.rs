//! The virtual filesystem: the only way that a plugin, or the `.git` probe, reaches a file.
//!
//! A [`Backend`] answers for one machine and knows no policy. `Files` is one call's view of its
//! mounts: it asks where each path really ends, judges that, and only then reads. What it looked at
//! is its `Footprint`, which is all that caching and watching need.

mod backend;
mod client;
mod exec;
mod files;
mod footprint;
mod local;
mod memory;
pub mod messages;
mod mount;
mod path;
mod resolve;
pub(crate) mod spelling;
mod trail;
mod workspace;

pub use backend::{Backend, Batch, Entry, FsError, Head, Kind, Stat, Unavailable, Version};
pub use client::{ClientFs, Peer};
pub use exec::Exec;
#[cfg(feature = "fuzzing")]
pub(crate) use exec::fuzzing;
pub(crate) use files::{Files, LargeCall, Location, Reach, check_output};
pub(crate) use footprint::Footprint;
pub use local::Local;
pub(crate) use local::leads::{end_of, spelling_on_disk};
pub(crate) use local::stamp::Stamp;
pub(crate) use local::writer::Change;
pub use memory::Memory;
pub(crate) use mount::{Anchor, CODE_MOUNT, Mount, Mounts, OffLimits, TRUSTED_PROJECTS};
pub use path::RelativePath;
pub use spelling::tidied;
pub(crate) use trail::{Changed, Trail, is_within};
pub(crate) use workspace::Project;
pub use workspace::Workspace;
