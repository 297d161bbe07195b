//! Everything that differs between operating systems.

pub use imp::*;

#[cfg(unix)]
mod imp {
    use std::fs::{DirBuilder, Metadata};
    use std::os::unix::fs::{DirBuilderExt, MetadataExt};
    use std::time::{Duration, SystemTime, UNIX_EPOCH};

    /// Makes folders that only their owner can enter.
    pub fn private_folders() -> DirBuilder {
        let mut builder = DirBuilder::new();
        builder.recursive(true).mode(0o700);
        builder
    }

    /// Whether no other user can have put anything in this folder.
    pub fn is_private(folder: &Metadata) -> bool {
        folder.uid() == rustix::process::geteuid().as_raw() && folder.mode() & 0o022 == 0
    }

    /// A number that differs when a file is replaced, and when its content or permissions last changed.
    pub fn identity(file: &Metadata) -> (u64, SystemTime) {
        let since_epoch = Duration::new(file.ctime().max(0) as u64, file.ctime_nsec() as u32);
        (file.ino(), UNIX_EPOCH + since_epoch)
    }
}

#[cfg(not(unix))]
mod imp {
    use std::fs::{DirBuilder, Metadata};
    use std::time::{SystemTime, UNIX_EPOCH};

    /// Folders inherit the access list of the user's profile.
    pub fn private_folders() -> DirBuilder {
        let mut builder = DirBuilder::new();
        builder.recursive(true);
        builder
    }

    pub fn is_private(_: &Metadata) -> bool {
        true
    }

    pub fn identity(file: &Metadata) -> (u64, SystemTime) {
        (0, file.modified().unwrap_or(UNIX_EPOCH))
    }
}
