//! Each method, as a call into the library.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use base64::prelude::{BASE64_STANDARD, Engine};
use lru::LruCache;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};
use stockade_host::skills::{Resource, Resources, Skill, Summary, View};
use stockade_host::vfs::{ClientFs, Workspace};
use stockade_host::{Diagnostic, Place, Runtime, text};
use tokio::sync::RwLock;

use super::client::Client;
use super::sessions::Sessions;
use super::wire::{Code, Fault};
use crate::invocation::Invocation;
use crate::lock;

/// Each may hold a process. One that has been forgotten is opened again when it is next named.
const KEPT_WORKSPACES: NonZeroUsize = NonZeroUsize::new(256).unwrap();

pub type Answer = Result<Box<RawValue>, Fault>;

pub struct Server {
    pub runtime: Runtime,
    pub client: Arc<Client>,
    pub sessions: Sessions,
    default_place: Place,
    workspaces: Mutex<LruCache<String, Workspace>>,
    /// `fs/observed` holds it to write, so that reads sent after it wait for it.
    observing: RwLock<()>,
}

/// A skill, with the way to its resources from the workspace that asked.
#[derive(Serialize)]
struct Offered<'a, S> {
    #[serde(flatten)]
    skill: S,
    #[serde(skip_serializing_if = "Option::is_none")]
    resources: Option<Resources<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Catalog<'a> {
    complete: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    project_root: &'a Option<String>,
    skills: Vec<Offered<'a, &'a Skill>>,
    diagnostics: &'a [Diagnostic],
}

#[derive(Deserialize)]
struct RuntimeSkill {
    #[serde(flatten)]
    summary: Summary,
    content: String,
}

impl Server {
    pub fn new(Invocation { runtime, place }: &Invocation) -> Self {
        Self {
            runtime: runtime.clone(),
            client: Arc::new(Client::new()),
            sessions: Sessions::default(),
            default_place: place.clone(),
            workspaces: Mutex::new(LruCache::sparse(KEPT_WORKSPACES)),
            observing: RwLock::default(),
        }
    }

    pub async fn handle(self: Arc<Self>, method: String, params: Value) -> Answer {
        if !params.is_object() {
            return Err(Fault::new(Code::InvalidParams, "`params` must be an object"));
        }
        // The others are boxed, so that a step does not pay for the size of their futures.
        match method.as_str() {
            "session/preStep" => self.pre_step(params).await,
            "session/events" => Box::pin(self.session_events(params)).await,
            "session/turnEnd" => Box::pin(self.turn_end(params)).await,
            "tools/list" | "tools/call" | "gate/call" | "gate/result" => {
                Box::pin(self.use_tools(&method, params)).await
            }
            "session/close" => self.close_session(params).await,
            "skills/snapshot" | "skills/load" | "skills/resource" | "skills/explain" => {
                Box::pin(self.read_skills(&method, params)).await
            }
            "prompt/sections" => Box::pin(self.prompt(params)).await,
            "fs/observed" => Box::pin(self.observed(params)).await,
            _ => self.at_once(&method, params),
        }
    }

    /// The methods that never wait, and so take effect before the next line is read.
    fn at_once(&self, method: &str, mut params: Value) -> Answer {
        let (runtime, registry, params) = (&self.runtime, self.runtime.registry(), &mut params);
        let result = match method {
            "scope/set" => registry
                .set_scope(&required::<String>(params, "scope")?, take::<String>(params, "parent")?.as_deref())
                .map(|()| json!({})),
            "scope/remove" => registry.remove_scope(&required::<String>(params, "scope")?).map(|()| json!({})),
            "skills/register" => {
                let RuntimeSkill { summary, content } = required(params, "skill")?;
                let registered =
                    registry.register_skill(take::<String>(params, "scope")?.as_deref(), summary, &content);
                registered.map(|registered| json!({ "registered": registered }))
            }
            "skills/unregister" => {
                let removed = registry.unregister_skill(
                    take::<String>(params, "scope")?.as_deref(),
                    &required::<String>(params, "name")?,
                );
                removed.map(|removed| json!({ "removed": removed }))
            }
            "rules/read" => runtime.read_rules().map(|rules| json!(rules)),
            "rules/write" => {
                let revision =
                    runtime.write_rules(&required::<String>(params, "text")?, &required::<String>(params, "revision")?);
                revision.map(|revision| json!({ "revision": revision }))
            }
            "plugins/list" => Ok(json!({ "plugins": runtime.plugins(), "diagnostics": runtime.diagnostics() })),
            "gate/coverage" => runtime.gate_coverage().map(|gates| json!({ "gates": gates })),
            "settings/set" => runtime.set_settings(required(params, "values")?).map(|()| json!({})),
            _ => return Err(Fault::new(Code::MethodNotFound, format!("there is no method `{method:.100}`"))),
        };
        answer(&result?)
    }

    async fn read_skills(&self, method: &str, mut params: Value) -> Answer {
        let params = &mut params;
        let view = View {
            place: self.place(params)?,
            scope: take(params, "scope")?,
            inherit: take(params, "inherit")?.unwrap_or_default(),
        };
        let workspace = &view.place.workspace;
        drop(self.observing.read().await);
        if method == "skills/load" {
            let loaded = self.runtime.load_skill(&view, &required::<String>(params, "name")?).await?;
            return answer(&Offered { skill: &loaded, resources: loaded.skill.resources(workspace) });
        }
        let snapshot = self.runtime.skills(&view).await?;
        match method {
            "skills/explain" => answer(&snapshot.explain(take::<String>(params, "name")?.as_deref())?),
            "skills/resource" => {
                let (name, path): (String, String) = (required(params, "name")?, required(params, "path")?);
                answer(&match snapshot.resource(&name, &path).await? {
                    Resource::Folder(entries) => json!({ "entries": entries }),
                    Resource::File(bytes) => text::decode(&bytes).map_or_else(
                        || json!({ "base64": BASE64_STANDARD.encode(&bytes) }),
                        |text| json!({ "text": text }),
                    ),
                })
            }
            _ => answer(&Catalog {
                complete: snapshot.complete,
                project_root: &snapshot.project_root,
                skills: snapshot
                    .skills
                    .iter()
                    .map(|skill| Offered { skill: &**skill, resources: skill.resources(workspace) })
                    .collect(),
                diagnostics: &snapshot.diagnostics,
            }),
        }
    }

    async fn use_tools(&self, method: &str, mut params: Value) -> Answer {
        let (runtime, params) = (&self.runtime, &mut params);
        let (place, arguments) = (self.place(params)?, params["arguments"].take());
        match method {
            "tools/list" => answer(&runtime.tools(&take::<Vec<String>>(params, "reserved")?.unwrap_or_default()).await),
            "tools/call" => answer(&runtime.call_tool(&place, &required::<String>(params, "name")?, arguments).await?),
            "gate/call" => {
                let arguments = arguments.as_str().map_or_else(|| arguments.to_string(), str::to_owned);
                answer(&runtime.gate_call(&place, &required::<String>(params, "tool")?, &arguments).await?)
            }
            _ => {
                let (tool, texts): (String, Vec<String>) = (required(params, "tool")?, required(params, "texts")?);
                answer(&runtime.gate_result(&place, &tool, &texts).await?)
            }
        }
    }

    async fn prompt(&self, mut params: Value) -> Answer {
        answer(&self.runtime.prompt(&self.place(&mut params)?).await)
    }

    async fn observed(&self, mut params: Value) -> Answer {
        let (workspace, path) = (self.place(&mut params)?.workspace, take::<PathBuf>(&mut params, "path")?);
        // Other workspaces are checked at every read anyway, and a slow one must not hold up the rest.
        let _barrier = if workspace.is_local() { Some(self.observing.write().await) } else { None };
        answer(&json!({ "changed": self.runtime.observed(&workspace, path.as_deref()).await }))
    }

    pub fn place(&self, params: &mut Value) -> Result<Place, Fault> {
        let mut place = match take::<String>(params, "workspace")? {
            Some(name) => {
                self.workspace(name).map(|workspace| Place { cwd: workspace.start().to_owned(), workspace })?
            }
            None => self.default_place.clone(),
        };
        if let Some(cwd) = take::<PathBuf>(params, "cwd")? {
            if !cwd.has_root() {
                return Err(Fault::new(Code::InvalidParams, "`cwd` must be an absolute path"));
            }
            place.cwd = cwd.components().collect();
        }
        Ok(place)
    }

    fn workspace(&self, name: String) -> Result<Workspace, Fault> {
        let mut known = lock(&self.workspaces);
        if let Some(workspace) = known.get(&name) {
            return Ok(workspace.clone());
        }
        let workspace = match name.strip_prefix("client:") {
            Some(id) => {
                Workspace::new(Arc::new(ClientFs { client: self.client.clone(), workspace: id.to_owned() }), "/")
            }
            None => Workspace::named(&name)?,
        };
        known.put(name, workspace.clone());
        Ok(workspace)
    }
}

pub fn answer(result: &impl Serialize) -> Answer {
    serde_json::value::to_raw_value(result).map_err(|error| Fault::new(Code::Failed, error))
}

/// Takes an optional parameter. An error names it.
pub fn take<T: DeserializeOwned>(params: &mut Value, key: &str) -> Result<Option<T>, Fault> {
    let value = params.get_mut(key).map(Value::take).unwrap_or_default();
    serde_json::from_value(value)
        .map_err(|error| Fault::new(Code::InvalidParams, format!("`{key}`: {:.300}", error.to_string())))
}

pub fn required<T: DeserializeOwned>(params: &mut Value, key: &str) -> Result<T, Fault> {
    take(params, key)?.ok_or_else(|| Fault::new(Code::InvalidParams, format!("`{key}` is missing")))
}
