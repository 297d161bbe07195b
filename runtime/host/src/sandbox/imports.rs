//! The host's side of the imports. Policy lives in `vfs` and `net`; this mostly converts types.

use std::sync::Arc;

use super::bindings::{config, conversation, events, fs, http, log, types};
use super::instance::{Refusal, State};
use crate::limits::Limit;
use crate::manifest::Permission;
use crate::net::{self, Caller, HttpError, Request};
use crate::vfs::{FsError, Kind, Location};
use crate::{Diagnostic, text};

/// Twice the skills that the largest provider may list.
const MAX_BATCH: usize = 200_000;

type Answers<T> = wasmtime::Result<Vec<Result<T, fs::Error>>>;

/// The content that a call's plugin may ask for, if it has the permission.
#[derive(Clone)]
pub enum Messages {
    None,
    Some(Arc<Vec<conversation::Message>>),
    TooLarge,
}

impl Messages {
    pub fn size_of(message: &conversation::Message) -> usize {
        size_of_val(message)
            + message.text.len()
            + message.calls.iter().map(|call| call.name.len() + call.arguments.len()).sum::<usize>()
    }
}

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

impl conversation::Host for State {
    fn messages(&mut self) -> wasmtime::Result<Result<Vec<conversation::Message>, conversation::Error>> {
        if !self.spec.granted.contains(&Permission::Conversation) {
            let what = "reading the conversation, which needs `conversation = true` under [permissions], granted";
            self.files.deny(Diagnostic::warning(format!("denied: {what}")), what.into());
            return Ok(Err(conversation::Error::Denied));
        }
        let fits = |messages: &[_]| {
            messages.iter().map(Messages::size_of).sum::<usize>() <= self.spec.limits.size(Limit::Memory) / 4
        };
        Ok(match &self.messages {
            Messages::None => Ok(Vec::new()),
            Messages::Some(messages) if fits(messages) => Ok(messages.to_vec()),
            Messages::Some(_) | Messages::TooLarge => Err(conversation::Error::TooLarge),
        })
    }
}

impl http::Host for State {
    async fn send(&mut self, request: http::Request) -> wasmtime::Result<Result<http::Response, http::Error>> {
        let (spec, sandbox) = (&self.spec, &self.sandbox);
        let sent = async {
            spec.limits.check(Limit::File, "the request's body", request.body.len()).map_err(HttpError::Invalid)?;
            let headers: Vec<_> = request.headers.into_iter().map(|header| (header.name, header.value)).collect();
            let request = Request::parse(&request.method, &request.url, &headers, request.body)?;
            let secrets = sandbox
                .secrets
                .of(&spec.name)
                .map_err(|_| HttpError::Failed("the stored secrets cannot be read; run `stockade doctor`".into()))?;
            let max_body = spec.limits.size(Limit::Response);
            let caller =
                Caller { name: &spec.name, manifest: &spec.manifest, granted: &spec.granted, secrets, max_body };
            net::send(&caller, &*sandbox.transport, request).await
        };
        Ok(match sent.await {
            Ok(net::Response { status, headers, body }) => Ok(http::Response {
                status,
                headers: headers.into_iter().map(|(name, value)| http::Header { name, value }).collect(),
                body,
            }),
            Err(HttpError::Denied { rule, host }) => {
                let cause = format!(
                    "{rule} ({}); hosts are asked for in `http` under [permissions]",
                    text::excerpt(&host, 100)
                );
                self.files.deny(Diagnostic::warning(format!("denied: {cause}")), rule.into());
                Err(http::Error::Denied(cause))
            }
            Err(HttpError::Invalid(cause)) => Err(http::Error::Invalid(cause)),
            Err(HttpError::Failed(cause)) => Err(http::Error::Failed(cause)),
            Err(HttpError::TooLarge) => {
                Err(http::Error::TooLarge(format!("the response is past {}", self.spec.limits.name(Limit::Response))))
            }
        })
    }
}

impl fs::Host for State {
    async fn write(&mut self, file: types::Location, content: Vec<u8>) -> wasmtime::Result<Result<(), fs::Error>> {
        Ok(self.files.write(&file.into(), Some(content)).await.map_err(Into::into))
    }

    async fn remove(&mut self, file: types::Location) -> wasmtime::Result<Result<(), fs::Error>> {
        Ok(self.files.write(&file.into(), None).await.map_err(Into::into))
    }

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
