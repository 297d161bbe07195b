//! The local backend's writing half: who may change a file, the quota, and the change itself.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Weak};

use cap_std::fs::{Dir, OpenOptions};

use super::ledger::{BYTES_PER_ENTRY, Content, Ledger};
use super::stamp::Stamp;
use super::way::Way;
use crate::t;
use crate::vfs::{FsError, RelativePath, Version};

/// A folder that can be written. The user's are given by real paths that have been judged.
pub enum Place {
    /// The plugin's own, with all that is in it.
    Data(PathBuf),
    /// One of the user's, in which it changes only what it wrote itself.
    Output(PathBuf),
    /// The project's root, below which it changes the user's files too.
    Project(PathBuf),
}

impl Place {
    pub fn folder(&self) -> &Path {
        let (Self::Data(folder) | Self::Output(folder) | Self::Project(folder)) = self;
        folder
    }
}

/// What is done at a path. `To` is where a file moves.
pub enum Change<To> {
    Replace(Vec<u8>),
    Append(Vec<u8>),
    Delete,
    MakeFolder,
    MoveTo(To),
}

impl<To> Change<To> {
    pub fn content(&self) -> &[u8] {
        match self {
            Self::Replace(content) | Self::Append(content) => content,
            Self::Delete | Self::MakeFolder | Self::MoveTo(_) => &[],
        }
    }
}

/// A path below the place's folder, with what the call knows of it.
pub struct Target {
    pub path: RelativePath,
    /// The version that the call saw, or that it saw no file. `None` if it did not look.
    pub expected: Option<Option<Version>>,
}

impl Target {
    fn has_changed(&self, at: &Path) -> bool {
        (self.expected.as_ref()).is_some_and(|expected| *expected != version_of(at))
    }
}

/// The terms of one change.
pub struct Writer {
    pub place: Place,
    pub ledger: PathBuf,
    pub has_counted: Arc<AtomicBool>,
    pub quota: u64,
    /// Is gone once the call has ended.
    pub awaited: Weak<()>,
}

pub enum WriteError {
    /// By this rule.
    Refused(String),
    Full,
    /// The file is no longer as expected.
    Conflict,
    Failed(FsError),
}

impl WriteError {
    pub(super) fn through_a_link() -> Self {
        Self::Refused(t!("files-rule-through-link"))
    }
}

impl From<FsError> for WriteError {
    fn from(error: FsError) -> Self {
        Self::Failed(error)
    }
}

impl From<io::Error> for WriteError {
    fn from(error: io::Error) -> Self {
        Self::Failed(match error.kind() {
            io::ErrorKind::NotFound => FsError::Absent,
            _ => FsError::Unreadable(t!("files-cannot-write", error)),
        })
    }
}

/// What a change finds at its path.
#[derive(Default)]
struct Standing {
    /// What it counts for in the quota.
    charged: u64,
    /// What the ledger has of it, if it is a file among the user's that the plugin wrote or added to.
    noted: Option<Content>,
}

impl Writer {
    /// Makes the change, and returns the version of the file that the call then knows of.
    pub fn apply(
        &self,
        target: &Target,
        change: &Change<Target>,
    ) -> Result<Option<Version>, WriteError> {
        let mut ledger = Ledger::open(&self.ledger, &self.awaited)?;
        if !self.has_counted.swap(true, SeqCst) {
            // An older Stockade, or the user, may have added files.
            (ledger.totals.data, ledger.totals.output) = (None, None);
        }
        let way = Way::follow(&self.place, &target.path)?;
        let at = way.path();
        let has_changed = target.has_changed(&at);
        match change {
            Change::MakeFolder => self.make_folder(way, &mut ledger),
            // It overwrites nothing, whatever the call has read.
            Change::Append(content) if way.old.is_some() => {
                self.append(way.for_a_file()?, content, &mut ledger)
            }
            Change::Append(content) => self.replace(way, content, &mut ledger),
            _ if has_changed => Err(WriteError::Conflict),
            Change::Replace(content) => self.replace(way.for_a_file()?, content, &mut ledger),
            Change::Delete => self.delete(way.existing()?, &mut ledger),
            Change::MoveTo(to) => {
                let (from, onto) = (way.existing()?, Way::follow(&self.place, &to.path)?);
                if to.has_changed(&onto.path()) {
                    return Err(WriteError::Conflict);
                }
                self.rename(from.for_a_file()?, onto.for_a_file()?, &mut ledger)
            }
        }?;
        Ok(match has_changed {
            true => target.expected.clone().flatten(),
            false => version_of(&at),
        })
    }

    fn replace(
        &self,
        mut way: Way<'_>,
        content: &[u8],
        ledger: &mut Ledger,
    ) -> Result<(), WriteError> {
        let Standing { charged, noted } = self.claim(&way, ledger)?;
        let added = content.len() as u64 + BYTES_PER_ENTRY + new_folders(&way);
        self.within_quota(added, charged, ledger, |ledger| {
            let random = getrandom::u64().map_err(io::Error::other)?;
            let draft = format!(".stockade-{random:016x}.tmp");
            ledger.totals.draft = Some(way.beside(&draft));
            ledger.save()?;
            way.make_folders(|folder| self.note_folder(folder, ledger))?;
            if self.is_the_users() {
                let contents = [Content::of(content)?].into_iter().chain(noted);
                ledger.note(&way.path(), contents.collect())?;
            }
            let folder = &way.deepest.0;
            let mut file =
                folder.open_with(&draft, OpenOptions::new().write(true).create_new(true))?;
            let mut save = || {
                (way.old.iter()).try_for_each(|old| file.set_permissions(old.permissions()))?;
                file.write_all(content)?;
                file.sync_data()?;
                // A rename replaces a link that has appeared since, and does not follow it.
                folder.rename(&draft, folder, way.name)
            };
            save().inspect_err(|_| drop(folder.remove_file(&draft)))?;
            Ok(0)
        })
    }

    fn append(&self, way: Way<'_>, content: &[u8], ledger: &mut Ledger) -> Result<(), WriteError> {
        let Standing { charged, noted } = self.claim(&way, ledger)?;
        let mut file = way.open(OpenOptions::new().read(true).append(true))?;
        let found = file.metadata()?;
        if !found.is_file() || cap_fs_ext::MetadataExt::nlink(&found) > 1 {
            // Unlike a rename, this would also change the file's other names, wherever they are.
            return Err(WriteError::through_a_link());
        }
        let added = charged.max(BYTES_PER_ENTRY) + content.len() as u64;
        self.within_quota(added, charged, ledger, |ledger| {
            ledger.save()?;
            if self.is_the_users() {
                let whole = match noted.as_ref().is_some_and(Content::is_its_own) {
                    true => Content::of((&file).take(found.len()).chain(content))?,
                    false => Content::added_to_the_users(added - BYTES_PER_ENTRY),
                };
                ledger.note(&way.path(), [whole].into_iter().chain(noted).collect())?;
            }
            let written = file.write_all(content).and_then(|()| file.sync_data());
            // Windows cannot shorten a file through a handle that appends.
            let take_back = || {
                way.open(OpenOptions::new().write(true))?
                    .set_len(found.len())
            };
            written.inspect_err(|_| drop(take_back()))?;
            Ok(0)
        })
    }

    fn make_folder(&self, mut way: Way<'_>, ledger: &mut Ledger) -> Result<(), WriteError> {
        if way.old.is_some() {
            return Ok(way
                .ends_at_a_folder()
                .then_some(())
                .ok_or_else(FsError::not_a_folder)?);
        }
        way.missing.push(way.name);
        self.within_quota(new_folders(&way), 0, ledger, |ledger| {
            ledger.save()?;
            way.make_folders(|folder| self.note_folder(folder, ledger))
                .map(|()| 0)
        })
    }

    fn rename(
        &self,
        from: Way<'_>,
        mut to: Way<'_>,
        ledger: &mut Ledger,
    ) -> Result<(), WriteError> {
        let (moved, replaced) = (self.claim(&from, ledger)?, self.claim(&to, ledger)?);
        if from.path() == to.path() {
            return Ok(());
        }
        self.within_quota(new_folders(&to), replaced.charged, ledger, |ledger| {
            ledger.save()?;
            to.make_folders(|folder| self.note_folder(folder, ledger))?;
            match moved.noted {
                Some(moved) => ledger.note(
                    &to.path(),
                    [moved].into_iter().chain(replaced.noted).collect(),
                )?,
                None => ledger.forget(&to.path()),
            }
            from.deepest.0.rename(from.name, &to.deepest.0, to.name)?;
            ledger.forget(&from.path());
            Ok(0)
        })
    }

    /// Deleting a file also deletes the plugin's own folders that this leaves empty.
    fn delete(&self, way: Way<'_>, ledger: &mut Ledger) -> Result<(), WriteError> {
        let Standing { charged, .. } = self.claim(&way, ledger)?;
        self.within_quota(0, charged, ledger, |ledger| {
            let remove = if way.ends_at_a_folder() {
                Dir::remove_dir
            } else {
                Dir::remove_file
            };
            remove(&way.deepest.0, way.name)?;
            ledger.forget(&way.path());
            if way.ends_at_a_folder() {
                return Ok(0);
            }
            let paths = way.above.iter().chain([&way.deepest]).map(|(_, path)| path);
            let remove = |((parent, _), path): &(&(Dir, PathBuf), &PathBuf)| {
                let is_its_own = !self.is_the_users() || ledger.has_made_folder(path);
                is_its_own
                    && path
                        .file_name()
                        .is_some_and(|name| parent.remove_dir(name).is_ok())
            };
            let emptied = way.above.iter().rev().zip(paths.rev()).take_while(remove);
            Ok(emptied.inspect(|(_, path)| ledger.forget(path)).count() as u64 * BYTES_PER_ENTRY)
        })
    }

    /// Looks at what is at the end of the way, and refuses it if it is not the plugin's to change.
    fn claim(&self, way: &Way<'_>, ledger: &Ledger) -> Result<Standing, WriteError> {
        let Some(old) = &way.old else {
            return Ok(Standing::default());
        };
        let (size, mut noted) = (if old.is_dir() { 0 } else { old.len() }, None);
        let is_its_own = match self.place {
            Place::Data(_) => true,
            _ if old.is_dir() => ledger.has_made_folder(&way.path()),
            _ => {
                let file = way.open(OpenOptions::new().read(true))?;
                noted = ledger.has_written(&way.path(), file.into_std())?;
                noted.is_some()
            }
        };
        match (is_its_own, &self.place) {
            (true, _) => Ok(Standing {
                charged: size + BYTES_PER_ENTRY,
                noted,
            }),
            (false, Place::Project(_)) => Ok(match ledger.charge_for(&way.path()) {
                Some(size) => Standing {
                    charged: size + BYTES_PER_ENTRY,
                    noted: Some(Content::added_to_the_users(size)),
                },
                None => Standing::default(),
            }),
            (false, _) => Err(WriteError::Refused(t!("files-rule-not-its-own"))),
        }
    }

    /// Runs `change` if there is room for it, and keeps the total. `change` returns what it has
    /// freed besides `freed`.
    fn within_quota(
        &self,
        added: u64,
        freed: u64,
        ledger: &mut Ledger,
        change: impl FnOnce(&mut Ledger) -> io::Result<u64>,
    ) -> Result<(), WriteError> {
        let fits = |used: &u64| added <= freed || used.saturating_add(added - freed) <= self.quota;
        let used = match self.total(ledger).filter(fits) {
            Some(used) => used,
            // The user may have deleted files, so only a fresh count refuses.
            None => Some(self.count(ledger)?)
                .filter(fits)
                .ok_or(WriteError::Full)?,
        };
        *self.total(ledger) = Some(used + added);
        let changed = change(ledger);
        let left = |also: &u64| (used + added).saturating_sub(freed + also);
        *self.total(ledger) = changed.as_ref().ok().map(left);
        ledger.totals.draft = None;
        ledger.save().ok();
        Ok(changed.map(drop)?)
    }

    fn count(&self, ledger: &Ledger) -> io::Result<u64> {
        match &self.place {
            Place::Data(top) => {
                bytes_below(&Dir::open_ambient_dir(top, cap_std::ambient_authority())?)
            }
            Place::Output(_) | Place::Project(_) => Ok(ledger.count_output()),
        }
    }

    fn total<'a>(&self, ledger: &'a mut Ledger) -> &'a mut Option<u64> {
        match self.is_the_users() {
            true => &mut ledger.totals.output,
            false => &mut ledger.totals.data,
        }
    }

    fn note_folder(&self, folder: &Path, ledger: &Ledger) -> io::Result<()> {
        match self.is_the_users() {
            true => ledger.note(folder, Vec::new()),
            false => Ok(()),
        }
    }

    fn is_the_users(&self) -> bool {
        !matches!(self.place, Place::Data(_))
    }
}

fn version_of(file: &Path) -> Option<Version> {
    let found = std::fs::symlink_metadata(file).ok();
    found
        .filter(|found| !found.is_dir())
        .map(|found| Stamp::of(&found).version())
}

fn new_folders(way: &Way<'_>) -> u64 {
    way.missing.len() as u64 * BYTES_PER_ENTRY
}

fn bytes_below(folder: &Dir) -> io::Result<u64> {
    let size = |entry: io::Result<cap_std::fs::DirEntry>| {
        let (metadata, entry) = entry.and_then(|entry| Ok((entry.metadata()?, entry)))?;
        let inside = match metadata.is_dir() {
            true => bytes_below(&entry.open_dir()?)?,
            false => metadata.len(),
        };
        Ok(BYTES_PER_ENTRY + inside)
    };
    folder.entries()?.map(size).sum()
}
