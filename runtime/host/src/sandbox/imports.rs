//! The host's side of `fs`, `config` and `log`. Policy lives in `vfs`; this only converts types.

use super::bindings::{config, events, fs, log, types};
use super::instance::{Refusal, State};
use crate::text;
use crate::vfs::{FsError, Kind, Location};

/// Twice the skills that the largest provider may list.
const MAX_BATCH: usize = 200_000;

type Answers<T> = wasmtime::Result<Vec<Result<T, fs::Error>>>;

impl types::Host for State {}
impl events::Host for State {}

impl config::Host for State {
    fn settings(&mut self) -> wasmtime::Result<String> {
        Ok(self.spec.settings.clone())
    }
}

impl log::Host for State {
    fn write(&mut self, level: log::Level, message: String) -> wasmtime::Result<()> {
        let level = match level {
            log::Level::Debug => "debug: ",
            log::Level::Info => "info: ",
            log::Level::Warning => "warning: ",
            log::Level::Error => "error: ",
        };
        [level, &message, "\n"].iter().for_each(|part| self.log.append(part.as_bytes()));
        Ok(())
    }
}

impl fs::Host for State {
    fn mounts(&mut self) -> wasmtime::Result<Vec<String>> {
        Ok(self.files.visible().map(|mount| mount.name.clone()).collect())
    }

    async fn stat(&mut self, paths: Vec<types::Location>) -> Answers<fs::Metadata> {
        answers(self.files.stat(&batch(paths)?).await, |stat| fs::Metadata {
            kind: stat.kind.into(),
            size: stat.size,
            version: stat.version.filter(|version| version.settled).map(|version| version.tag),
        })
    }

    async fn list_folders(&mut self, folders: Vec<types::Location>) -> Answers<Vec<fs::Entry>> {
        let entry = |(name, kind): (String, Kind)| fs::Entry { name, kind: kind.into() };
        answers(self.files.list(&batch(folders)?).await, |entries| entries.into_iter().map(entry).collect())
    }

    async fn read(&mut self, file: types::Location) -> wasmtime::Result<Result<Vec<u8>, fs::Error>> {
        Ok(self.files.read(file.into()).await.map_err(Into::into))
    }

    async fn read_text(&mut self, file: types::Location) -> wasmtime::Result<Result<String, fs::Error>> {
        Ok(self.read(file).await?.and_then(|bytes| text::decode(&bytes).map(String::from).ok_or(fs::Error::NotText)))
    }

    async fn read_heads(&mut self, files: Vec<types::Location>, max_bytes: u32) -> Answers<fs::Head> {
        answers(self.files.read_heads(&batch(files)?, max_bytes as usize).await, |(text, whole)| fs::Head {
            text,
            whole,
        })
    }
}

fn batch(locations: Vec<types::Location>) -> Result<Vec<Location>, Refusal> {
    if locations.len() > MAX_BATCH {
        return Err(Refusal(format!("it asked about more than the limit of {MAX_BATCH} paths at once")));
    }
    Ok(locations.into_iter().map(Into::into).collect())
}

fn answers<T, U>(results: Vec<Result<T, FsError>>, convert: impl Fn(T) -> U) -> Answers<U> {
    Ok(results.into_iter().map(|result| result.map(&convert).map_err(Into::into)).collect())
}

impl From<types::Location> for Location {
    fn from(types::Location { mount, path }: types::Location) -> Self {
        Self { mount, path }
    }
}

impl From<Kind> for fs::Kind {
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::File => Self::File,
            Kind::Folder => Self::Folder,
            Kind::Link | Kind::Other => Self::Other,
        }
    }
}

impl From<FsError> for fs::Error {
    fn from(error: FsError) -> Self {
        match error {
            FsError::Absent => Self::Absent,
            FsError::Denied => Self::Denied,
            FsError::NotText => Self::NotText,
            FsError::Dangling => Self::Dangling,
            FsError::Loop => Self::Unreadable(error.to_string()),
            FsError::Unreadable(cause) => Self::Unreadable(cause),
            FsError::TooLarge(cause) => Self::TooLarge(cause),
            FsError::InvalidPath(cause) => Self::InvalidPath(cause),
            // The cause can name the user's machines and folders. The host reports it itself.
            FsError::Unavailable(_) => Self::Unavailable("the workspace did not answer".into()),
        }
    }
}
