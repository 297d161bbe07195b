//! Tells listeners what has changed.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, OnceLock, Weak};

use futures_util::future::join4;
use tokio::sync::broadcast::{self, error::RecvError};
use tokio::task::AbortHandle;

use super::setup::Setup;
use super::{Runtime, Shared};
use crate::Diagnostic;
use crate::sandbox::Sandbox;
use crate::sync::lock;
use crate::vfs::{Footprint, Local};
use crate::watch::{Topic, Watcher};

const BACKLOG: usize = 256;

/// Something that a harness may want to read again. It carries no diff.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Change {
    /// Fetch a new snapshot.
    Skills,
    /// A project fell out of `watchMaxProjects`. Drop the snapshots you keep, and fetch when next
    /// needed.
    Unwatched,
    /// A file behind a prompt section changed.
    Prompt,
    /// A plugin has said that its list of tools has changed.
    Tools,
    /// The settings or the set of plugins changed.
    Settings,
    /// Something that belongs to no request, such as an invalid settings edit.
    Diagnostic(Diagnostic),
}

/// A listener. Changes are reported for what has been read through the runtime.
pub struct Changes {
    receiver: broadcast::Receiver<Change>,
    missed: Vec<Change>,
}

impl Changes {
    /// The next change, or `None` once the runtime is gone.
    pub async fn next(&mut self) -> Option<Change> {
        while self.missed.is_empty() {
            match self.receiver.recv().await {
                Ok(change) => return Some(change),
                Err(RecvError::Closed) => return None,
                // A listener that fell behind must assume that everything changed.
                Err(RecvError::Lagged(_)) => {
                    self.missed = vec![Change::Prompt, Change::Skills, Change::Settings]
                }
            }
        }
        self.missed.pop()
    }
}

pub struct Announcer {
    sender: broadcast::Sender<Change>,
    task: OnceLock<AbortHandle>,
}

impl Default for Announcer {
    fn default() -> Self {
        Self {
            sender: broadcast::Sender::new(BACKLOG),
            task: OnceLock::new(),
        }
    }
}

impl Announcer {
    fn send(&self, change: Change) {
        self.sender.send(change).ok();
    }
}

impl Drop for Announcer {
    fn drop(&mut self) {
        self.task.get().inspect(|task| task.abort());
    }
}

impl Runtime {
    /// Listens for changes. The first listener starts the watching.
    pub async fn watch(&self) -> Changes {
        let Shared {
            announcer, watcher, ..
        } = &*self.0;
        let receiver = announcer.sender.subscribe();
        if announcer.task.get().is_none() {
            watcher.start().await;
            let sandbox = self.profile().sandbox();
            sandbox.has_listener.store(true, SeqCst);
            self.track_settings().await;
            let run = run(
                Arc::downgrade(&self.0),
                watcher.clone(),
                sandbox.clone(),
                announcer.sender.clone(),
            );
            announcer
                .task
                .get_or_init(|| tokio::spawn(run).abort_handle());
        }
        Changes {
            receiver,
            missed: Vec::new(),
        }
    }

    /// Drops what a new setup outdates, and tells the listeners.
    pub(super) fn take_up(&self, old: &Setup, new: &Setup) {
        // What is kept has diagnostics in it, in the old language.
        let is_translated = new.state.language != old.state.language;
        if is_translated {
            self.0.tools.forget();
        }
        if is_translated || !new.has_the_skills_of(old) {
            self.0.watcher.configure(new.watch.clone());
            self.0.catalog.forget();
        }
        self.0.announcer.send(Change::Settings);
        for problem in new
            .state
            .diagnostics
            .iter()
            .filter(|problem| !is_translated && !old.state.diagnostics.contains(problem))
        {
            self.0.announcer.send(Change::Diagnostic(problem.clone()));
        }
    }

    /// Watches the profile's files, and then reads them, so that no edit falls in between.
    async fn track_settings(&self) {
        let mut footprint = Footprint::default();
        footprint
            .on(&Local::shared())
            .fetch(self.refreshed().state.files())
            .await;
        let tracked = self.0.watcher.track(footprint, Topic::Settings, None).await;
        self.refresh();
        self.profile().mend_records();
        lock(&self.0.current).files = Some(tracked);
    }
}

async fn run(
    runtime: Weak<Shared>,
    watcher: Arc<Watcher>,
    sandbox: Arc<Sandbox>,
    sender: broadcast::Sender<Change>,
) {
    let announce = async {
        loop {
            for topic in watcher.changes().await {
                tracing::debug!(?topic, "files have changed");
                match (topic, runtime.upgrade()) {
                    (_, None) => return,
                    (Topic::Settings, Some(shared)) => Runtime(shared).track_settings().await,
                    (Topic::Skills, _) => drop(sender.send(Change::Skills)),
                    (Topic::Prompt, _) => drop(sender.send(Change::Prompt)),
                    (Topic::Unwatched, _) => drop(sender.send(Change::Unwatched)),
                }
            }
        }
    };
    let welcome_latecomers = async {
        loop {
            sandbox.compiled_late.notified().await;
            for change in [Change::Settings, Change::Prompt, Change::Skills] {
                sender.send(change).ok();
            }
        }
    };
    let announce_tools = async {
        loop {
            sandbox.tools_changed.notified().await;
            sender.send(Change::Tools).ok();
        }
    };
    let poll = watcher.poll(|| sender.receiver_count() > 0);
    join4(announce, welcome_latecomers, announce_tools, poll).await;
}
