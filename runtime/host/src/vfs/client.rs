//! The `client` backend: Stockade asks the harness for files, in batches.

use std::path::{Component, PathBuf};
use std::sync::Arc;

use async_trait::async_trait;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{Backend, Batch, Entry, FsError, Kind, Stat, Unavailable, Version};

/// The other end of a connection, which answers the protocol's `fs/*` requests.
#[async_trait]
pub trait Peer: Send + Sync + 'static {
    /// The result of one request, or why there is none. It must give up by itself.
    async fn ask(&self, method: &str, params: &Value) -> Result<Value, String>;
}

/// Files that a protocol client serves.
pub struct ClientFs {
    /// Who is asked.
    pub client: Arc<dyn Peer>,
    /// The client's own name for this workspace.
    pub workspace: String,
}

#[derive(Deserialize)]
struct Described {
    real: PathBuf,
    kind: Kind,
    size: Option<u64>,
    version: Option<String>,
}

#[derive(Deserialize)]
struct Listed {
    entries: Vec<Child>,
}

#[derive(Deserialize)]
struct Child {
    name: String,
    kind: Kind,
}

#[derive(Deserialize)]
struct Content {
    base64: String,
}

impl ClientFs {
    /// Asks about `paths`. Anything in the answer that breaks the protocol makes all of it unavailable.
    async fn batch<W: DeserializeOwned, T>(
        &self,
        method: &str,
        paths: Vec<PathBuf>,
        max_bytes: Option<usize>,
        convert: fn(W) -> Result<T, String>,
    ) -> Batch<T> {
        let paths: Vec<_> = paths.iter().map(|path| path.to_string_lossy()).collect();
        let mut params = json!({ "workspace": self.workspace, "paths": paths });
        if let Some(max_bytes) = max_bytes {
            params["maxBytes"] = max_bytes.into();
        }
        let malformed =
            |cause: String| Unavailable(format!("the client's answer to `{method}` is malformed: {cause:.500}"));
        let mut answer = self.client.ask(method, &params).await.map_err(Unavailable)?;
        let Some(Value::Array(results)) = answer.get_mut("results").map(Value::take) else {
            return Err(malformed("it has no `results`".into()));
        };
        let item = |result: Value| match result.get("error") {
            Some(error) => Ok(Err(failure(error))),
            None => serde_json::from_value(result).map_err(|error| error.to_string()).and_then(convert).map(Ok),
        };
        results.into_iter().map(item).collect::<Result<_, _>>().map_err(malformed)
    }
}

#[async_trait]
impl Backend for ClientFs {
    async fn stat(&self, paths: Vec<PathBuf>) -> Batch<Stat> {
        self.batch("fs/stat", paths, None, |Described { real, kind, size, version }| {
            if !real.has_root() || real.components().any(|part| part == Component::ParentDir) || kind == Kind::Link {
                return Err(format!("{real:?} is not a real path"));
            }
            // A folder's size and version change with its children, which is no change to the folder.
            let (size, version) = if kind == Kind::File { (size, version) } else { (None, None) };
            Ok(Stat { real, kind, size, version: version.map(|tag| Version { tag, settled: true }) })
        })
        .await
    }

    async fn list(&self, folders: Vec<PathBuf>) -> Batch<Vec<Entry>> {
        self.batch("fs/list", folders, None, |Listed { entries }| {
            entries.into_iter().map(|child| Entry::checked(child.name, child.kind)).collect()
        })
        .await
    }

    async fn read(&self, files: Vec<PathBuf>, max_bytes: usize) -> Batch<Vec<u8>> {
        self.batch("fs/read", files, Some(max_bytes), |Content { base64 }| {
            BASE64_STANDARD.decode(base64).map_err(|error| error.to_string())
        })
        .await
    }
}

fn failure(error: &Value) -> FsError {
    let message = format!("{:.500}", error["message"].as_str().unwrap_or("the client gave no reason"));
    match error["kind"].as_str() {
        Some("absent") => FsError::Absent,
        Some("dangling") => FsError::Dangling,
        Some("loop") => FsError::Loop,
        Some("unreadable") => FsError::Unreadable(message),
        Some("too-large") => FsError::TooLarge(message),
        _ => FsError::Unavailable(message),
    }
}
