//! The one way to call any hook of a plugin.

use std::path::{Path, PathBuf};
use std::pin::pin;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant, SystemTime};

use futures_util::future::{Either, select};
use tokio::task::coop::unconstrained;
use tokio::time::sleep_until;
use wasmtime::Trap;

use super::bindings::types::Problem;
use super::code::{Code, LoadError};
use super::failure::{Overdue, Withdrawn, explain};
use super::instance::Instance;
use super::job::{Job, Outcome, Past, Whence};
use super::memory::Claim;
use super::plugin::Plugin;
use super::pool::Pool;
use super::state::State;
use crate::home::{AuditEntry, AuditKind};
use crate::limits::Limit;
use crate::manifest::Hook;
use crate::sync::lock;
use crate::text::excerpt;
use crate::{Diagnostic, Level, t};

/// What a guest may hand over at once besides its answer or a file: paths, log lines and the like.
const TRANSFER_ALLOWANCE: usize = 1 << 20;
/// Looking at the profile costs more than most calls do, so a call this short is not checked again.
const NO_TIME_FOR_A_CHANGE: Duration = Duration::from_millis(1);
/// A call waits for its turn at the plugin's files for a quarter of its time, and at most this.
const LONGEST_WAIT_FOR_A_TURN: Duration = Duration::from_secs(5);
const MAX_LAST_WORDS: usize = 500;

impl Plugin {
    /// Runs `invoke` on an instance. Dropping the future cancels the call, and the instance goes
    /// with it.
    pub async fn call<T>(
        &self,
        job: Job<'_>,
        invoke: impl AsyncFnOnce(&mut Instance) -> wasmtime::Result<Result<T, Problem>>,
    ) -> Outcome<T> {
        let (hook, whence, asked) = (job.hook, job.whence, Instant::now());
        let mut outcome = Outcome {
            answer: None,
            problem: None,
            files: job.files,
            diagnostics: Vec::new(),
            was_denied: false,
            needs: Vec::new(),
            took: Duration::ZERO,
            extras: None,
        };
        let code = match hook.holds_up_others() {
            true => self.program.code_in_time(&self.sandbox).await,
            false => self.program.code(&self.sandbox).await,
        };
        let code = match code {
            Ok(code) => code,
            // Its package may be gone because it has just been removed.
            Err(_) if self.terms.check().is_err() => return self.refuse(outcome, Withdrawn),
            Err(cause) => return self.refuse(outcome, t!("sandbox-cannot-load", cause)),
        };

        let pool = self.pools.of(whence.workspace());
        let home = match self.spec.manifest.resident {
            Some(residence) => Some(self.pools.of(Box::pin(whence.home(residence)).await)),
            None => None,
        };
        let (is_resident, home) = (home.is_some(), home.as_ref().unwrap_or(&pool));
        let _slot = home.slots_for(hook, is_resident).acquire().await;
        let has_failed = lock(&pool.failures).concern(hook);
        let failed_in: Option<(PathBuf, _)> = match has_failed {
            true => Some((Box::pin(whence.project()).await, SystemTime::now())),
            false => None,
        };
        if let Some((project, now)) = &failed_in
            && let Some(reason) = lock(&pool.failures).suspension(hook, project, *now)
        {
            return self.refuse(outcome, reason);
        }
        let witness = match self.program.is_a_strangers() && self.spec.reaches_outside() {
            true => self.witness(whence).await,
            false => None,
        };
        let mut started = Instant::now();
        if let Err(withdrawn) = self.check_terms_after(started - asked) {
            return self.refuse(outcome, withdrawn);
        }

        let time = self.spec.limits.time(hook.deadline());
        let mut instance = match self.instance(code, home, hook, job.past) {
            Ok(instance) => instance,
            Err(cause) => return self.refuse(outcome, t!("sandbox-cannot-load", cause)),
        };
        if let (true, Whence::Site(site)) = (code.wants_site, whence) {
            let site = (site.place.clone(), site.projects.clone());
            instance.store.data_mut().site = Some(Box::new(site));
        }
        std::mem::swap(&mut instance.store.data_mut().files, &mut outcome.files);
        instance.store.data_mut().witness = witness;
        let _ticking = self.sandbox.ticker.keep_ticking();
        let (mut start, begun) = (Ok(Ok(())), started);
        if self.must_start(&instance) {
            start = Box::pin(self.start(&mut instance, code)).await;
            started = Instant::now();
        }
        let has_started = matches!(start, Ok(Ok(())));
        let deadline = started + time.saturating_sub(job.time_used);
        instance.store.data_mut().deadline = deadline;
        let run = async {
            if let Err(problem) = start? {
                return Ok(Err(problem));
            }
            if job.time_used >= time {
                return Err(Overdue.into());
            }
            instance.instantiate(code).await?;
            invoke(&mut instance).await
        };
        // Epochs stop a guest that computes, and this stops one that waits. Unlike `timeout_at`, it
        // makes no timer for a call that never waits.
        let overdue = async { unconstrained(sleep_until(deadline.into())).await };
        let result = match select(pin!(run), pin!(overdue)).await {
            Either::Left((result, _)) => result,
            Either::Right(_) => Err(Overdue.into()),
        };
        // A start that fails is made again at every call, so its time counts.
        outcome.took = if has_started { started } else { begun }.elapsed();
        let result = result.and_then(|answer| {
            self.check_terms_after(outcome.took + (started - begun))?;
            Ok(answer)
        });
        let (plugin, took, returned) = (self.name(), outcome.took, result.is_ok());
        tracing::debug!(plugin, ?hook, ?took, returned, "called");

        let missed_network = std::mem::take(&mut instance.store.data_mut().missed_network);
        let log = self.collect(instance.store.data_mut(), &mut outcome);
        let has_other_tools = outcome
            .extras
            .as_ref()
            .is_some_and(|said| said.list_changed);
        if has_other_tools && hook != Hook::ListTools {
            self.note_other_tools();
        }
        let failure = match result {
            Ok(answer) => {
                if has_started {
                    self.put_back(home, instance, started);
                }
                self.accept(hook, answer, &mut outcome)
            }
            Err(error) if error.is::<Withdrawn>() => return self.refuse(outcome, Withdrawn),
            // That is no failure of this plugin's.
            Err(_) if instance.store.data().limiter.claim.waits_for_others => {
                let limit = self.spec.limits.name(Limit::ServerMemory);
                return self.refuse(outcome, t!("sandbox-others-used-memory", limit));
            }
            Err(error) => {
                drop(instance);
                let cause = explain(&error, &self.spec.limits, hook.deadline());
                // A panic's message is the last thing that a guest writes before it traps.
                let told = match log.filter(|_| error.is::<Trap>()) {
                    Some(log) => t!("sandbox-last-words", cause, words = last_words(&log)),
                    None => cause.clone(),
                };
                outcome = self.refuse(outcome, told);
                Some(cause)
            }
        };
        match (failure, failed_in) {
            (Some(cause), _) => {
                self.count_failure(&pool, hook, &Box::pin(whence.project()).await, &cause);
            }
            (None, Some((project, then))) => lock(&pool.failures).add_success(hook, &project, then),
            (None, None) => {}
        }
        if missed_network {
            // Whatever went wrong after that says nothing about a live call.
            let message = t!("sandbox-missed-network");
            outcome.diagnostics = vec![Diagnostic::warning(message).by(self.name())];
            outcome.was_denied = true;
        }
        outcome
    }

    fn note_other_tools(&self) {
        self.tools_revision.fetch_add(1, Relaxed);
        self.sandbox.tools_changed.notify_one();
    }

    /// Whether the user has taken anything away while a call waited or ran for `time`.
    fn check_terms_after(&self, time: Duration) -> Result<(), Withdrawn> {
        match time > NO_TIME_FOR_A_CHANGE {
            true => self.terms.check(),
            false => Ok(()),
        }
    }

    /// An idle instance or a new one, ready for a call.
    fn instance(
        &self,
        code: &Code,
        pool: &Pool,
        hook: Hook,
        past: Past,
    ) -> Result<Instance, LoadError> {
        let mut idle = pool.take_idle();
        if idle
            .take_if(|idle| idle.store.data().placeholders != self.terms.placeholders())
            .is_some()
        {
            self.note_other_tools();
        }
        let mut instance = match idle {
            Some(instance) => instance,
            None => {
                self.pools.make_room();
                let claim = Claim::new(self.sandbox.memory.clone(), pool.budget.clone());
                Instance::new(
                    code.for_an_instance(&self.sandbox.engines)?,
                    self.terms.clone(),
                    claim,
                )
            }
        };
        let limits = &self.spec.limits;
        instance.store.set_epoch_deadline(1);
        instance.store.set_hostcall_fuel(
            hook.answer_bytes(limits).max(limits.size(Limit::File)) + TRANSFER_ALLOWANCE,
        );
        let state = instance.store.data_mut();
        state.past = past;
        state.patience = (hook.tends_to_write() && self.terms.draft.is_none())
            .then(|| LONGEST_WAIT_FOR_A_TURN.min(limits.time(hook.deadline()) / 4));
        Ok(instance)
    }

    fn put_back(&self, pool: &Pool, mut instance: Instance, last_used: Instant) {
        if instance.store.data_mut().limiter.settle() {
            // A resident plugin may hold what a session will come back to.
            let kept = self
                .spec
                .manifest
                .resident
                .map_or(Limit::IdleTime, |_| Limit::SessionIdleTime);
            pool.keep_until(last_used + self.spec.limits.time(kept), instance);
            self.sandbox.memory.note_idle_instance();
        }
    }

    /// Takes what the guest returned. The result is a cause if that still counts as a failure.
    fn accept<T>(
        &self,
        hook: Hook,
        answer: Result<T, Problem>,
        outcome: &mut Outcome<T>,
    ) -> Option<String> {
        // A slow workspace is not the plugin's fault.
        let took = outcome
            .took
            .saturating_sub(outcome.files.footprint.remote_wait());
        let slow_after = hook.slow_after(&self.spec.limits);
        let slow = slow_after.and_then(|slow_after| (took > slow_after).then_some(took));
        if self.pace.note(hook, slow) {
            outcome.diagnostics.extend(self.slowness());
            self.audit(AuditKind::Slow, &self.pace.cost().unwrap_or_default());
        }
        match answer {
            Ok(answer) => {
                outcome.answer = Some(answer);
                None
            }
            Err(problem) => {
                outcome.problem = Some(problem.message.clone());
                let report = self.report(Level::Error, problem, &outcome.files);
                outcome.diagnostics.push(report);
                // A quick error costs nobody anything, and may mend at the next call.
                slow.map(|took| t!("sandbox-slow-error", took = format!("{took:.1?}")))
            }
        }
    }

    fn refuse<T>(&self, mut outcome: Outcome<T>, cause: impl std::fmt::Display) -> Outcome<T> {
        let refusal = Diagnostic::error(cause).by(self.name());
        outcome.diagnostics.push(refusal);
        outcome
    }

    /// Takes back what the call was lent, passes on what it was denied and what it logged, and
    /// returns the log.
    fn collect<T>(&self, state: &mut State, outcome: &mut Outcome<T>) -> Option<String> {
        (state.past, state.site, state.witness) = Default::default();
        outcome.extras = state.extras.take();
        outcome.needs = std::mem::take(&mut state.needs);
        std::mem::swap(&mut state.files, &mut outcome.files);
        let (reports, denied) = outcome.files.finish();
        outcome
            .diagnostics
            .extend(reports.into_iter().map(|report| report.by(self.name())));
        outcome.was_denied = !denied.is_empty();
        denied
            .iter()
            .for_each(|what| self.audit(AuditKind::Denial, what));

        let written = state.log.take()?;
        if !self.terms.is_survey {
            self.sandbox.journal.log(self.name(), &written.text);
        }
        if written.overflowed {
            let message = t!("sandbox-log-cut", limit = self.spec.limits.name(Limit::Log));
            outcome
                .diagnostics
                .push(Diagnostic::warning(message).by(self.name()));
        }
        Some(written.text)
    }

    fn count_failure(&self, pool: &Pool, hook: Hook, project: &Path, cause: &str) {
        self.audit(AuditKind::Failure, cause);
        let (mut failures, now) = (lock(&pool.failures), SystemTime::now());
        // Other processes take a suspension in the audit for a live one.
        if let Some(length) = failures
            .add(hook, project, cause, now)
            .filter(|_| self.terms.draft.is_none())
        {
            let reason = failures.suspension(hook, project, now).unwrap_or_default();
            let entry = AuditEntry::now(AuditKind::Suspension, self.name(), &reason);
            let until_ms = Some(entry.time_ms + length.as_millis() as u64);
            self.sandbox.journal.add(&AuditEntry { until_ms, ..entry });
        }
    }
}

fn last_words(log: &str) -> String {
    let from_panic = log
        .rfind("panicked at")
        .unwrap_or_else(|| log.trim_end().rfind('\n').unwrap_or(0));
    let lines = log[from_panic..]
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with("note: run with"));
    excerpt(&lines.collect::<Vec<_>>().join(" "), MAX_LAST_WORDS).into_owned()
}
