//! The backend for this machine's disk.
//!
//! `stat` only finds out where a path ends. Content is reached through cap-std handles, opened one
//! segment at a time without following links, so a link swapped in after the judgement leads
//! nowhere.

#![allow(clippy::disallowed_methods)]

pub(super) mod leads;
mod ledger;
pub(super) mod stamp;
pub(super) mod turn;
mod way;
pub(super) mod writer;

use std::ffi::OsString;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::time::SystemTime;

use async_trait::async_trait;
use cap_fs_ext::{DirExt, FollowSymlinks, OpenOptionsFollowExt, OpenOptionsSyncExt};
use cap_std::fs::{Dir, OpenOptions};
use futures_util::future::try_join_all;

use super::backend::{Allowance, MAX_ENTRIES};
use super::resolve::{Node, Resolver};
use super::{Backend, Batch, Entry, FsError, Head, Kind, Stat, Trail, Unavailable};
use crate::platform;
use crate::sync::blocking;
use stamp::Stamp;

/// Fewer paths than this are not worth waking another thread for.
const SMALLEST_SHARE: usize = 32;

/// This machine's disk.
#[derive(Debug)]
pub struct Local(());

impl Local {
    /// The one local backend.
    pub fn shared() -> Arc<dyn Backend> {
        static LOCAL: LazyLock<Arc<dyn Backend>> = LazyLock::new(|| Arc::new(Local(())));
        LOCAL.clone()
    }

    /// Every entry on the way to `paths`, links and missing ones included: what there is to watch.
    pub(crate) fn trail<'a>(paths: impl Iterator<Item = &'a Path>) -> Trail {
        let mut resolver = Resolver::new(look);
        paths.for_each(|path| drop(resolver.stat(path)));
        resolver.into_trail()
    }
}

#[async_trait]
impl Backend for Local {
    async fn stat(&self, paths: Vec<PathBuf>) -> Batch<Stat> {
        for_each(paths, || Resolver::new(look), Resolver::stat).await
    }

    async fn list(&self, folders: Vec<PathBuf>) -> Batch<Vec<Entry>> {
        self.list_within(folders, usize::MAX).await
    }

    async fn list_within(&self, folders: Vec<PathBuf>, max_bytes: usize) -> Batch<Vec<Entry>> {
        let allowance = Arc::new(Allowance(max_bytes.into()));
        for_each(folders, Handles::default, move |handles, folder| {
            list(handles.open_ambient(folder)?, &allowance)
        })
        .await
    }

    async fn read(&self, files: Vec<PathBuf>, max_bytes: usize) -> Batch<Vec<u8>> {
        for_each(files, Handles::default, move |handles, file| {
            let mut content = Vec::new();
            let length = read(handles, file, max_bytes, &mut content)?.len();
            content.truncate(length);
            Ok(content)
        })
        .await
    }

    async fn read_heads(
        &self,
        files: Vec<PathBuf>,
        max_bytes: usize,
        head_bytes: usize,
    ) -> Batch<Head> {
        for_each(files, Default::default, move |(handles, buffer), file| {
            Head::of(read(handles, file, max_bytes, buffer)?, head_bytes)
        })
        .await
    }

    async fn modified(&self, paths: Vec<PathBuf>) -> Batch<Option<SystemTime>> {
        let time = |_: &mut (), path: &Path| Ok(std::fs::symlink_metadata(path)?.modified().ok());
        for_each(paths, || (), time).await
    }

    fn is_local(&self) -> bool {
        true
    }
}

/// Answers for each path off the async threads. A large batch is shared between a few, each with a
/// `memo` of its own. Dropping the future stops them.
async fn for_each<M: Send + 'static, T: Send + 'static>(
    mut paths: Vec<PathBuf>,
    memo: fn() -> M,
    answer: impl Fn(&mut M, &Path) -> Result<T, FsError> + Clone + Send + 'static,
) -> Batch<T> {
    static THREADS: LazyLock<usize> = LazyLock::new(|| {
        std::thread::available_parallelism().map_or(1, |cores| cores.get().min(4))
    });
    let share = if paths.len() > SMALLEST_SHARE {
        paths.len().div_ceil(*THREADS).max(SMALLEST_SHARE)
    } else {
        SMALLEST_SHARE
    };
    let (mut shares, awaited) = (Vec::new(), Arc::new(()));
    while !paths.is_empty() {
        let paths: Vec<_> = paths.drain(..share.min(paths.len())).collect();
        let (answer, awaited) = (answer.clone(), Arc::downgrade(&awaited));
        shares.push(blocking(move || {
            let mut memo = memo();
            let wanted = paths.iter().take_while(|_| awaited.strong_count() > 0);
            wanted
                .map(|path| answer(&mut memo, path))
                .collect::<Vec<_>>()
        }));
    }
    Ok(try_join_all(shares)
        .await
        .map_err(Unavailable)?
        .into_iter()
        .flatten()
        .collect())
}

fn look(path: &Path) -> Result<Node, FsError> {
    if leads::may_be_an_alias(path) {
        return Err(io::Error::from(io::ErrorKind::PermissionDenied).into());
    }
    // Each file then has one real path, which is the one that is judged and that events name.
    if let Some(spelling) = leads::spelling_on_disk(path) {
        return Ok(Node::Link(spelling));
    }
    let metadata = fs::symlink_metadata(path)?;
    Ok(match metadata.file_type() {
        kind if kind.is_file() => Node::File {
            size: metadata.len(),
            version: Stamp::of(&metadata).version(),
            has_other_names: platform::has_other_names(&metadata),
        },
        kind if kind.is_dir() => Node::Folder,
        kind if kind.is_symlink() => Node::Link(fs::read_link(path)?),
        _ => Node::Other,
    })
}

fn list(folder: &Dir, allowance: &Allowance) -> Result<Vec<Entry>, FsError> {
    let mut entries = Vec::new();
    for entry in folder.entries()? {
        let entry = entry?;
        let kind = match entry.file_type()? {
            kind if kind.is_file() => Kind::File,
            kind if kind.is_dir() => Kind::Folder,
            // Also what some network filesystems leave unknown, which `stat` then settles.
            _ => Kind::Link,
        };
        if entries.len() == MAX_ENTRIES {
            return Err(FsError::too_many_entries());
        }
        let name = entry.file_name();
        allowance.take_entry(name.len())?;
        entries.push(Entry { name, kind });
    }
    Ok(entries)
}

fn read<'a>(
    handles: &mut Handles,
    real: &Path,
    max_bytes: usize,
    buffer: &'a mut Vec<u8>,
) -> Result<&'a [u8], FsError> {
    let (folder, name) = real
        .parent()
        .zip(real.file_name())
        .ok_or_else(FsError::not_a_file)?;
    let folder = handles.open_ambient(folder)?;
    // Without `nonblock`, opening a FIFO would wait for a writer.
    let file = folder.open_with(
        name,
        OpenOptions::new()
            .read(true)
            .follow(FollowSymlinks::No)
            .nonblock(true),
    )?;
    let metadata = file.metadata()?;
    if !metadata.is_file() {
        return Err(FsError::not_a_file());
    }
    if metadata.len() > max_bytes as u64 {
        return Err(FsError::larger_than(max_bytes));
    }
    // With room for one byte more, one read also shows that the file ends where it should.
    let (expected, mut file) = (metadata.len() as usize, file.into_std());
    buffer.resize(buffer.len().max(expected + 1), 0);
    let mut length = file.read(&mut buffer[..=expected])?;
    if length != expected {
        buffer.truncate(length);
        length += file
            .take((max_bytes + 1 - length) as u64)
            .read_to_end(buffer)?;
    }
    match length > max_bytes {
        true => Err(FsError::larger_than(max_bytes)),
        false => Ok(&buffer[..length]),
    }
}

/// The open folders on the way to the latest path, which the next one mostly shares.
#[derive(Default)]
struct Handles(Vec<(OsString, Dir)>);

impl Handles {
    /// Opens the folder at a real path, failing if any segment is a link.
    fn open_ambient(&mut self, real: &Path) -> io::Result<&Dir> {
        let root = real.ancestors().last().unwrap_or(real);
        let names: Vec<_> = [root.as_os_str()]
            .into_iter()
            .chain(real.strip_prefix(root).unwrap_or(real))
            .collect();
        let shared = self
            .0
            .iter()
            .zip(&names)
            .take_while(|((open, _), name)| open == *name)
            .count();
        self.0.truncate(shared);
        for name in &names[shared..] {
            let folder = match self.0.last() {
                Some((_, parent)) => parent.open_dir_nofollow(name)?,
                None => Dir::open_ambient_dir(name, cap_std::ambient_authority())?,
            };
            self.0.push((name.into(), folder));
        }
        self.0
            .last()
            .map(|(_, folder)| folder)
            .ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}
