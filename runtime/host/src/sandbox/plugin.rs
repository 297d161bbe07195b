//! A configured plugin, and the rules that every call runs under.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Instant;

use wasmtime::Trap;
use wasmtime::component::ResourceTableError;

use super::bindings::types::Problem;
use super::health::{Health, HealthState};
use super::instance::{Instance, MAX_HANDLES, Overdue, Refusal};
use super::pool::{Pool, Pools};
use super::{Messages, Program, Sandbox};
use crate::home::{AuditEntry, AuditKind};
use crate::limits::{Limit, Limits};
use crate::manifest::{Manifest, Permission};
use crate::place::{Place, Projects};
use crate::sync::{Id, lock};
use crate::text::excerpt;
use crate::vfs::{Files, Mounts, Project, Reach};
use crate::{Diagnostic, Level};

/// What a guest may hand over at once besides its answer or a file: paths, log lines and the like.
const TRANSFER_ALLOWANCE: usize = 1 << 20;
const MAX_LAST_WORDS: usize = 500;

/// Everything that a plugin is given. Two plugins with equal specs and one program are interchangeable.
#[derive(Debug, PartialEq)]
pub struct Spec {
    pub name: String,
    pub manifest: Arc<Manifest>,
    pub granted: BTreeSet<Permission>,
    pub hears_turn_end: bool,
    /// JSON, as the guest gets it.
    pub settings: String,
    pub limits: Arc<Limits>,
    pub mounts: Arc<Mounts>,
}

impl Spec {
    pub fn files(&self, reach: Reach, project: Option<Result<Project, String>>) -> Files {
        Files::new(self.mounts.clone(), reach, project, self.limits.clone())
    }

    pub(super) fn no_files(&self) -> Files {
        self.files(Reach::Project, None)
    }
}

pub struct Plugin {
    pub id: Id,
    pub spec: Arc<Spec>,
    pub program: Arc<Program>,
    sandbox: Arc<Sandbox>,
    pools: Pools,
}

/// The terms of one call.
pub struct Job {
    pub workspace: Option<Id>,
    pub files: Files,
    pub time: Limit,
    /// The most bytes that a valid answer has.
    pub answer_bytes: usize,
    pub messages: Messages,
}

impl Job {
    pub fn new(workspace: Option<Id>, files: Files, time: Limit, answer_bytes: usize) -> Self {
        Self { workspace, files, time, answer_bytes, messages: Messages::None }
    }
}

/// How a call ended. If there is no answer, the diagnostics say why.
pub struct Outcome<T> {
    pub answer: Option<T>,
    pub files: Files,
    pub diagnostics: Vec<Diagnostic>,
    /// Whether one of its imports refused it something.
    pub was_denied: bool,
}

impl Plugin {
    pub fn new(sandbox: Arc<Sandbox>, program: Arc<Program>, spec: Spec) -> Self {
        Self { id: Id::unique(), spec: Arc::new(spec), program, sandbox, pools: Pools::new() }
    }

    pub fn name(&self) -> &str {
        &self.spec.name
    }

    pub fn may(&self, permission: &Permission) -> bool {
        self.spec.granted.contains(permission)
    }

    /// A call that sees all of the plugin's mounts. It probes for the project only if one of them needs it.
    pub async fn job(&self, place: &Place, projects: &Projects, time: Limit, answer_bytes: usize) -> Job {
        let project = match self.spec.mounts.need_project() {
            true => Some(Box::pin(projects.probe(place)).await.project.clone()),
            false => None,
        };
        Job::new(Some(place.workspace.id), self.spec.files(Reach::Both, project), time, answer_bytes)
    }

    /// Runs `invoke` on an instance. Dropping the future cancels the call, and the instance goes with it.
    pub async fn call<T>(
        &self,
        job: Job,
        invoke: impl AsyncFnOnce(&mut Instance) -> wasmtime::Result<T>,
    ) -> Outcome<T> {
        let mut outcome = Outcome { answer: None, files: job.files, diagnostics: Vec::new(), was_denied: false };
        let code = match self.program.code(&self.sandbox).await {
            Ok(code) => code,
            Err(cause) => return self.refuse(outcome, format!("it cannot be loaded: {cause}")),
        };
        let pool = self.pools.of(job.workspace);
        let _slot = pool.slots_for(job.time).acquire().await;
        let started = Instant::now();
        if let Some(reason) = lock(&pool.failures).suspension(started) {
            return self.refuse(outcome, reason);
        }

        let idle = lock(&pool.idle).pop();
        let mut instance = idle.unwrap_or_else(|| {
            self.pools.make_room();
            Instance::new(&self.sandbox, self.spec.clone())
        });
        let deadline = started + self.spec.limits.time(job.time);
        instance.store.set_epoch_deadline(1);
        instance.store.set_hostcall_fuel(job.answer_bytes.max(self.spec.limits.size(Limit::File)) + TRANSFER_ALLOWANCE);
        instance.store.data_mut().deadline = deadline;
        instance.store.data_mut().messages = job.messages;
        std::mem::swap(&mut instance.store.data_mut().files, &mut outcome.files);

        let ticking = self.sandbox.ticker.keep_ticking();
        let run = async {
            instance.instantiate(code).await?;
            invoke(&mut instance).await
        };
        // Epochs stop a guest that computes, and this stops one that waits.
        let result = tokio::time::timeout_at(deadline.into(), run).await.unwrap_or_else(|_| Err(Overdue.into()));
        drop(ticking);

        instance.store.data_mut().messages = Messages::None;
        std::mem::swap(&mut instance.store.data_mut().files, &mut outcome.files);
        let log = self.collect_reports(&instance, &mut outcome);
        match result {
            Ok(answer) => {
                lock(&pool.failures).add_success(started);
                lock(&pool.idle).push(instance);
                Outcome { answer: Some(answer), ..outcome }
            }
            Err(error) => {
                let cause = self.explain(&error, job.time);
                self.count_failure(&pool, &cause);
                // A panic's message is the last thing that a guest writes before it traps.
                let last_words =
                    log.filter(|_| error.is::<Trap>()).map(|log| format!(". Its last words: {}", last_words(&log)));
                self.refuse(outcome, cause + &last_words.unwrap_or_default())
            }
        }
    }

    /// Tells the user, and the audit, of something that the plugin tried and may not do.
    pub fn denial(&self, what: &str) -> Diagnostic {
        self.audit(AuditKind::Denial, what);
        Diagnostic::warning(format!("denied: {what}")).by(self.name())
    }

    pub fn audit(&self, kind: AuditKind, detail: &str) {
        self.sandbox.journal.record(kind, self.name(), detail);
    }

    /// A problem that the guest reported, with its file as the user would name it.
    pub fn report(&self, level: Level, problem: Problem, files: &Files) -> Diagnostic {
        let message = excerpt(&problem.message, self.spec.limits.size(Limit::Text));
        let diagnostic = Diagnostic { level, ..Diagnostic::error(message) }.by(self.name());
        match problem.at.and_then(|at| files.shown(&at.into())) {
            Some(path) => diagnostic.at(&path),
            None => diagnostic,
        }
    }

    /// The worst of its states in any workspace.
    pub fn health(&self) -> Health {
        match self.program.failure() {
            Some(cause) => Health { state: HealthState::Unloadable, reason: Some(cause.clone()) },
            None => self.pools.worst_health(),
        }
    }

    pub fn discard_instances(&self) {
        self.pools.discard_instances();
    }

    fn refuse<T>(&self, mut outcome: Outcome<T>, cause: String) -> Outcome<T> {
        outcome.diagnostics.push(Diagnostic::error(cause).by(self.name()));
        outcome
    }

    /// Passes on what the call was denied and what it logged, and returns the log.
    fn collect_reports<T>(&self, instance: &Instance, outcome: &mut Outcome<T>) -> Option<String> {
        let (reports, denied) = outcome.files.take_reports();
        outcome.diagnostics.extend(reports.into_iter().map(|report| report.by(self.name())));
        outcome.was_denied = !denied.is_empty();
        denied.iter().for_each(|what| self.audit(AuditKind::Denial, what));

        let written = instance.store.data().log.take()?;
        self.sandbox.journal.log(self.name(), &written.text);
        if written.overflowed {
            let message = format!("its log output was cut at {}", self.spec.limits.name(Limit::Log));
            outcome.diagnostics.push(Diagnostic::warning(message).by(self.name()));
        }
        Some(written.text)
    }

    fn count_failure(&self, pool: &Pool, cause: &str) {
        self.audit(AuditKind::Failure, cause);
        let (mut failures, now) = (lock(&pool.failures), Instant::now());
        if let Some(length) = failures.add(cause, now) {
            let entry =
                AuditEntry::now(AuditKind::Suspension, self.name(), &failures.suspension(now).unwrap_or_default());
            self.sandbox
                .journal
                .add(&AuditEntry { until_ms: Some(entry.time_ms + length.as_millis() as u64), ..entry });
        }
    }

    /// Why a call failed, with no word of the guest's own.
    fn explain(&self, error: &wasmtime::Error, time: Limit) -> String {
        let root = error.root_cause().to_string();
        if error.is::<Overdue>() {
            format!("it ran past {}", self.spec.limits.name(time))
        } else if let Some(Refusal(cause)) = error.downcast_ref() {
            cause.clone()
        } else if matches!(error.downcast_ref(), Some(ResourceTableError::Full)) {
            format!("it holds more than the limit of {MAX_HANDLES} handles")
        } else if root.contains("fuel") {
            "it handed the host far more data than its limits allow".into()
        } else {
            format!("it crashed: {}", excerpt(root.trim_start_matches("wasm trap: "), 300))
        }
    }
}

fn last_words(log: &str) -> String {
    let from_panic = log.rfind("panicked at").unwrap_or_else(|| log.trim_end().rfind('\n').unwrap_or(0));
    let lines = log[from_panic..].lines().filter(|line| !line.is_empty() && !line.starts_with("note: run with"));
    excerpt(&lines.collect::<Vec<_>>().join(" "), MAX_LAST_WORDS).into_owned()
}
