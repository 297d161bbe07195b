//! A component's code: compiled or taken from the cache at its first use, then checked against the WIT.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use bytes::Bytes;
use sha2::{Digest, Sha256};
use tokio::sync::OnceCell;
use wasmtime::component::{Component, InstancePre};

use super::bindings::{EXPORTS, ExportIndices, MAJOR_VERSION};
use super::instance::State;
use super::{Sandbox, compile};
use crate::limits::Limits;
use crate::sync::{Id, blocking};
use crate::text::{excerpt, hex};

/// Where a component's bytes come from.
pub enum Source {
    /// Embedded in this binary. If it serves a skill pack, the pack is checked before it loads.
    BuiltIn(&'static [u8], Option<Stored>),
    /// An installed package, compiled under the host's limits.
    Installed(Stored, Limits),
    /// What the compiler has just made of a package that is not installed yet.
    Compiled(Bytes),
    /// Nothing may be loaded, for this reason.
    Withheld(String),
}

/// Checks a package on disk, and returns its component's bytes.
pub type Stored = Arc<dyn Fn() -> Result<Vec<u8>, String> + Send + Sync>;

pub struct Program {
    /// Differs after an update, which is when a hook's state must be cleared.
    pub id: Id,
    source: Source,
    code: OnceCell<Result<Code, String>>,
}

pub struct Code {
    pub(super) pre: InstancePre<State>,
    pub(super) indices: ExportIndices,
    /// The short names of the interfaces that it exports.
    pub exports: Vec<String>,
}

impl Program {
    pub fn new(source: Source) -> Arc<Self> {
        Arc::new(Self { id: Id::unique(), source, code: OnceCell::new() })
    }

    pub async fn code(self: &Arc<Self>, sandbox: &Arc<Sandbox>) -> Result<&Code, String> {
        if !self.code.initialized() {
            // In a task of its own, so that a cancelled request does not throw away a long compilation.
            let (program, sandbox) = (self.clone(), sandbox.clone());
            tokio::spawn(async move { program.code.get_or_init(|| program.load(sandbox)).await.is_ok() }).await.ok();
        }
        self.code.get().ok_or("loading it was interrupted")?.as_ref().map_err(Clone::clone)
    }

    /// Why it could not be loaded, if that was tried.
    pub fn failure(&self) -> Option<&String> {
        if let Source::Withheld(reason) = &self.source { Some(reason) } else { self.code.get()?.as_ref().err() }
    }

    async fn load(&self, sandbox: Arc<Sandbox>) -> Result<Code, String> {
        let check = async |stored: &Stored| {
            let stored = stored.clone();
            blocking(move || stored()).await?
        };
        let (wasm, limits): (Bytes, _) = match &self.source {
            Source::BuiltIn(wasm, None) => (Bytes::from_static(wasm), None),
            Source::BuiltIn(wasm, Some(pack)) => (check(pack).await.map(|_| Bytes::from_static(wasm))?, None),
            Source::Installed(package, limits) => (check(package).await?.into(), Some(limits)),
            Source::Compiled(compiled) => return link(&sandbox, &deserialize(&sandbox, compiled)?),
            Source::Withheld(reason) => return Err(reason.clone()),
        };
        let (in_task, bytes) = (sandbox.clone(), wasm.clone());
        let cached = blocking(move || {
            in_task.cache.get(&in_task.cache_key(&bytes)).and_then(|compiled| deserialize(&in_task, &compiled).ok())
        });
        if let Some(component) = cached.await? {
            return link(&sandbox, &component);
        }
        let compiled = match limits {
            Some(limits) => Some(compile(&sandbox.compiler, &wasm, limits).await?),
            None => None,
        };
        blocking(move || {
            let compiled = compiled
                .map_or_else(|| sandbox.engine.precompile_component(&wasm), Ok)
                .map_err(|error| format!("{error:#}"))?;
            // Without a cache it only starts more slowly, and `doctor` says so.
            sandbox.cache.put(&sandbox.cache_key(&wasm), &compiled).ok();
            link(&sandbox, &deserialize(&sandbox, &compiled)?)
        })
        .await?
    }
}

impl Sandbox {
    /// What compiled code is cached under: its source's content, and all that would compile it differently.
    pub fn cache_key(&self, wasm: &[u8]) -> String {
        let mut compatibility = DefaultHasher::new();
        self.engine.precompile_compatibility_hash().hash(&mut compatibility);
        format!("{}-{:016x}", hex(&Sha256::digest(wasm)), compatibility.finish())
    }
}

#[allow(unsafe_code)]
fn deserialize(sandbox: &Sandbox, compiled: &[u8]) -> Result<Component, String> {
    // SAFETY: there is no safe way to load compiled code. These bytes come from our own compiler,
    // directly or through a cache that only this user can write to and that has checked them.
    unsafe { Component::deserialize(&sandbox.engine, compiled) }.map_err(|error| format!("{error:#}"))
}

/// Refuses, by name, a component that this host cannot serve.
fn link(sandbox: &Sandbox, component: &Component) -> Result<Code, String> {
    let ty = component.component_type();
    let mut exports = Vec::new();
    for (name, _) in ty.imports(&sandbox.engine) {
        interface(name)?;
    }
    for (name, _) in ty.exports(&sandbox.engine) {
        exports.extend(interface(name)?.filter(|name| EXPORTS.contains(name)).map(str::to_owned));
    }
    let unfit = |what: &str, error: wasmtime::Error| format!("{what}: {}", excerpt(&format!("{error:#}"), 500));
    let pre = sandbox
        .linker
        .instantiate_pre(component)
        .map_err(|error| unfit("it has an import that Stockade does not offer; build it without", error))?;
    let indices =
        ExportIndices::new(&pre, &exports).map_err(|error| unfit("its exports do not match the WIT", error))?;
    Ok(Code { pre, indices, exports })
}

/// The short name of one of Stockade's interfaces, or `None` for anyone else's.
fn interface(name: &str) -> Result<Option<&str>, String> {
    let Some(rest) = name.strip_prefix("stockade:plugin/") else { return Ok(None) };
    match rest.split_once('@') {
        Some((interface, version)) if version.split('.').next() == Some(MAJOR_VERSION) => Ok(Some(interface)),
        _ => Err(format!(
            "it was built for `{}`, and this Stockade speaks version {MAJOR_VERSION}.x of the WIT; build it against \
             that, or upgrade Stockade",
            excerpt(name, 200)
        )),
    }
}
