//! Reading, and replacing whole, a file that Stockade or its user owns.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::vfs::{FsError, Stamp, end_of, spelling_on_disk};
use crate::{Error, Result, platform, t, text};

const DRAFT: &str = ".stockade-draft-";

/// A file's stamp, or `None` if it cannot be seen.
pub fn stamp(path: &Path) -> Option<Stamp> {
    fs::metadata(path).ok().map(|metadata| Stamp::of(&metadata))
}

/// Whether anything can be seen at `path`, or at the end of its links.
pub fn exists(path: &Path) -> bool {
    path.exists()
}

/// What is at `path`, or at the end of its links.
pub fn metadata(path: &Path) -> io::Result<fs::Metadata> {
    fs::metadata(path)
}

/// Whether the last segment of `path` is a symbolic link.
pub fn is_link(path: &Path) -> bool {
    path.is_symlink()
}

/// Opens a file that is too large to read whole.
pub fn open(path: &Path) -> io::Result<File> {
    File::open(path)
}

/// The paths in `folder`, in order. There are none if it cannot be listed.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .collect();
    paths.sort();
    paths
}

/// A file's length, or 0 if it cannot be seen.
pub fn size(path: &Path) -> usize {
    fs::metadata(path).map_or(0, |metadata| metadata.len() as usize)
}

/// The bytes of a regular file of at most `max_bytes`, or `None` if it does not exist.
pub fn read(path: &Path, max_bytes: usize) -> Result<Option<Vec<u8>>> {
    let read = || {
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() {
            return Err(FsError::not_a_file());
        }
        let mut bytes = Vec::with_capacity(metadata.len().min(max_bytes as u64) as usize);
        File::open(path)?
            .take(max_bytes as u64 + 1)
            .read_to_end(&mut bytes)?;
        if bytes.len() > max_bytes {
            Err(FsError::larger_than(max_bytes))
        } else {
            Ok(bytes)
        }
    };
    match read() {
        Err(FsError::Absent) => Ok(None),
        other => other.map(Some).map_err(Error::on(path)),
    }
}

/// As [`read`], decoded.
pub fn read_text(path: &Path, max_bytes: usize) -> Result<Option<String>> {
    let decode = |bytes: Vec<u8>| {
        text::decode(&bytes)
            .map(String::from)
            .ok_or_else(|| Error::on(path)(FsError::NotText))
    };
    read(path, max_bytes)?.map(decode).transpose()
}

/// Leaves the old file or the new one, whole, whenever the process dies or the disk fills. It keeps
/// the file's permissions, and a link such as a dotfile manager makes. A new file is its owner's
/// alone.
pub fn replace(path: &Path, content: &[u8]) -> Result<()> {
    replace_with(
        path,
        content,
        fs::metadata(path).ok().map(|old| old.permissions()),
    )
}

/// As [`replace`], but the file is its owner's alone whatever it was before.
pub fn replace_private(path: &Path, content: &[u8]) -> Result<()> {
    replace_with(path, content, None)
}

fn replace_with(path: &Path, content: &[u8], permissions: Option<fs::Permissions>) -> Result<()> {
    let replace = || -> io::Result<()> {
        let target = real_path(path);
        let folder = target.parent().ok_or(io::ErrorKind::IsADirectory)?;
        platform::private_folders().create(folder)?;
        let mut draft = new_draft(folder)?;
        draft.as_file_mut().write_all(content)?;
        if let Some(permissions) = permissions {
            draft.as_file().set_permissions(permissions)?;
        }
        draft.as_file().sync_all()?;
        commit(draft, &target)
    };
    replace().map_err(Error::on(path))
}

/// On Windows, `persist` would fail while another process reads the old file.
fn commit(draft: NamedTempFile, target: &Path) -> io::Result<()> {
    let (_locked, path) = draft.keep()?;
    platform::rename(&path, target).inspect_err(|_| drop(fs::remove_file(&path)))
}

/// A temporary file in `folder`, where those of killed processes are deleted first. A draft is
/// locked before anything is written to it, which tells a live one from a dead one. On Windows only
/// its age does, since a lock there would also keep readers out.
fn new_draft(folder: &Path) -> io::Result<NamedTempFile> {
    for path in entries(folder) {
        let is_draft = path
            .file_name()
            .is_some_and(|name| name.as_encoded_bytes().starts_with(DRAFT.as_bytes()));
        let may_be_new = |found: fs::Metadata| {
            let age = found.modified().ok().and_then(|time| time.elapsed().ok());
            let may_be_unlocked = found.len() == 0 || platform::IS_WINDOWS;
            !found.is_file() || (may_be_unlocked && age.is_none_or(|age| age.as_secs() < 60))
        };
        if is_draft
            && !fs::symlink_metadata(&path).map_or(true, may_be_new)
            && File::open(&path).is_ok_and(|file| file.try_lock().is_ok())
        {
            fs::remove_file(path).ok();
        }
    }
    let draft = NamedTempFile::with_prefix_in(DRAFT, folder)?;
    if !platform::IS_WINDOWS {
        // Some network filesystems have no locks, and then no draft is taken for dead.
        draft.as_file().lock().ok();
    }
    Ok(draft)
}

/// Replaces another program's file with what `transform` makes of it, unless that program writes to
/// it meanwhile. The original stays beside it, with `extension` added. Its time and permissions are
/// kept.
pub fn rewrite<E: From<io::Error>>(
    path: &Path,
    extension: &str,
    transform: impl FnOnce(File, &mut dyn Write) -> Result<(), E>,
) -> Result<(), E> {
    let path = &real_path(path);
    let before = fs::metadata(path)?;
    let folder = path.parent().unwrap_or(path);
    let (mut original, mut draft) = (new_draft(folder)?, new_draft(folder)?);
    io::copy(&mut File::open(path)?, original.as_file_mut())?;
    transform(original.reopen()?, draft.as_file_mut())?;
    for file in [original.as_file(), draft.as_file()] {
        file.set_permissions(before.permissions())?;
        file.set_modified(before.modified()?)?;
        file.sync_all()?;
    }
    let mut kept = path.with_added_extension(extension);
    for number in 2.. {
        match original.persist_noclobber(&kept) {
            Ok(_) => break,
            Err(taken) if taken.error.kind() == io::ErrorKind::AlreadyExists => {
                original = taken.file
            }
            Err(failure) => return Err(failure.error.into()),
        }
        kept = path.with_added_extension(format!("{number}.{extension}"));
    }
    let now = fs::metadata(path)?;
    if (now.len(), now.modified()?) != (before.len(), before.modified()?) {
        fs::remove_file(kept)?;
        return Err(io::Error::other(t!("config-file-being-written")).into());
    }
    Ok(commit(draft, path)?)
}

/// Takes an exclusive lock, unless another process has it.
pub fn try_lock(path: &Path) -> Result<Option<File>> {
    platform::try_lock(path).map_err(Error::on(path))
}

/// `path` with the links in its existing part resolved, spelled as on the disk.
pub fn real_path(path: &Path) -> PathBuf {
    RealPaths::default().of(path).0
}

/// Resolves many paths, and looks only once at the folders that they share.
#[derive(Default)]
pub struct RealPaths(HashMap<PathBuf, (PathBuf, bool)>);

impl RealPaths {
    /// `path` with the links in its existing part resolved, and whether all of it exists.
    pub fn of(&mut self, path: &Path) -> (PathBuf, bool) {
        if let Some(known) = self.0.get(path) {
            return known.clone();
        }
        let follow = |path: &Path| match std::path::absolute(path) {
            Ok(absolute) if absolute.exists() => (end_of(&absolute), true),
            _ => (path.to_owned(), false),
        };
        let found = match path
            .parent()
            .filter(|_| path.is_absolute())
            .zip(path.file_name())
        {
            None => follow(path),
            Some((folder, name)) => {
                let (folder, exists) = self.of(folder);
                let joined = folder.join(name);
                match exists.then(|| fs::symlink_metadata(&joined).ok()).flatten() {
                    Some(entry) if entry.is_symlink() => follow(&joined),
                    Some(_) => (
                        spelling_on_disk(&joined).map_or(joined, |name| folder.join(name)),
                        true,
                    ),
                    None => (joined, false),
                }
            }
        };
        self.0.insert(path.to_owned(), found.clone());
        found
    }
}
