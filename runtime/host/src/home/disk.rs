//! Reading, and replacing whole, a file that Stockade or its user owns.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::vfs::{FsError, Local, Version};
use crate::{Error, Result, platform, text};

/// A file's version, or `None` if it cannot be seen.
pub fn version(path: &Path) -> Option<Version> {
    fs::metadata(path).ok().map(|metadata| Local::version(&metadata))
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
        File::open(path)?.take(max_bytes as u64 + 1).read_to_end(&mut bytes)?;
        if bytes.len() > max_bytes { Err(FsError::larger_than(max_bytes)) } else { Ok(bytes) }
    };
    match read() {
        Err(FsError::Absent) => Ok(None),
        other => other.map(Some).map_err(Error::on(path)),
    }
}

/// As [`read`], decoded.
pub fn read_text(path: &Path, max_bytes: usize) -> Result<Option<String>> {
    let decode =
        |bytes: Vec<u8>| text::decode(&bytes).map(String::from).ok_or_else(|| Error::on(path)(FsError::NotText));
    read(path, max_bytes)?.map(decode).transpose()
}

/// Leaves the old file or the new one, whole, whenever the process dies or the disk fills. It keeps
/// the file's permissions, and a link such as a dotfile manager makes. A new file is its owner's alone.
pub fn replace(path: &Path, content: &[u8]) -> Result<()> {
    replace_with(path, content, fs::metadata(path).ok().map(|old| old.permissions()))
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
        let mut draft = NamedTempFile::new_in(folder)?;
        draft.as_file_mut().write_all(content)?;
        if let Some(permissions) = permissions {
            draft.as_file().set_permissions(permissions)?;
        }
        draft.as_file().sync_all()?;
        draft.persist(&target).map(drop).map_err(|failure| failure.error)
    };
    replace().map_err(Error::on(path))
}

/// Takes an exclusive lock, which the system releases if the process dies.
pub fn lock(path: &Path) -> Result<File> {
    let lock = || -> io::Result<File> {
        platform::private_folders().create(path.parent().unwrap_or(path))?;
        let file = File::options().create(true).append(true).open(path)?;
        file.lock()?;
        Ok(file)
    };
    lock().map_err(Error::on(path))
}

/// `path` with the links in its existing part resolved.
pub fn real_path(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| match path.parent().zip(path.file_name()) {
        Some((folder, name)) => real_path(folder).join(name),
        None => path.to_owned(),
    })
}
