//! The `client` backend: the server asks its client for files, in batches.

use std::collections::HashMap;
use std::path::{Component, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_trait::async_trait;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use stockade_host::vfs::{Backend, Batch, Entry, FsError, Kind, Stat, Unavailable, Version};
use tokio::sync::oneshot;

use super::wire;
use crate::lock;

/// Half of a provider's own deadline, so that a silent client gives a named cause and not a failed plugin.
const PATIENCE: Duration = Duration::from_secs(5);

type Waiting = HashMap<u64, oneshot::Sender<Result<Value, String>>>;

/// The server's own requests. `waiting` is `None` once the client has hung up.
pub struct Client {
    next_id: AtomicU64,
    waiting: Mutex<Option<Waiting>>,
}

impl Client {
    pub fn new() -> Self {
        Self { next_id: AtomicU64::new(1), waiting: Mutex::new(Some(HashMap::new())) }
    }

    pub fn resolve(&self, id: &Value, outcome: Result<Value, String>) {
        let asker = lock(&self.waiting).as_mut().zip(id.as_u64()).and_then(|(waiting, id)| waiting.remove(&id));
        asker.map(|asker| asker.send(outcome));
    }

    pub fn is_awaited(&self) -> bool {
        lock(&self.waiting).iter().flat_map(HashMap::values).any(|asker| !asker.is_closed())
    }

    pub fn hang_up(&self) {
        *lock(&self.waiting) = None;
    }

    async fn ask(&self, method: &str, params: &Value) -> Result<Value, String> {
        const GONE: &str = "the client has hung up";
        let (id, (asker, answer)) = (self.next_id.fetch_add(1, Ordering::Relaxed), oneshot::channel());
        {
            let mut waiting = lock(&self.waiting);
            let waiting = waiting.as_mut().ok_or(GONE)?;
            waiting.retain(|_, asker| !asker.is_closed());
            waiting.insert(id, asker);
        }
        wire::request(&id.into(), method, params);
        match tokio::time::timeout(PATIENCE, answer).await {
            Ok(answer) => {
                answer.map_err(|_| GONE)?.map_err(|cause| format!("the client answered `{method}` with: {cause:.500}"))
            }
            Err(_) => Err(format!("the client did not answer `{method}` within {} seconds", PATIENCE.as_secs())),
        }
    }
}

pub struct ClientFs {
    pub client: Arc<Client>,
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
        let mut params = json!({ "workspace": self.workspace, "paths": paths.iter().map(|path| path.to_string_lossy()).collect::<Vec<_>>() });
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
