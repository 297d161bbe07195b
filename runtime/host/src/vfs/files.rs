//! One call's view of its mounts: batched stat, list and read, within the limits.

mod judge;
mod list;
mod locate;
mod memory;
mod output;
mod write;

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use super::backend::each;
use super::local::turn::Turn;
use super::{
    Anchor, Backend, CODE_MOUNT, Footprint, FsError, Head, Kind, Local, Mount, Mounts, Project,
    RelativePath, Stat, Version,
};
use crate::limits::{Limit, Limits, PastLimit};
use crate::{Diagnostic, lazy_t, t};
pub use memory::LargeCall;
pub use output::check_output;

/// What the host spends on each path that it remembers, besides the path's own bytes.
const BYTES_PER_PATH: usize = 200;
/// How much file content to hold at once. A larger batch saves a remote workspace round trips.
const READ_BATCH: u64 = 16 << 20;
const MAX_REPORTS: usize = 100;

/// A path as a plugin gives it, not yet validated.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Location {
    pub mount: String,
    pub path: String,
}

impl Location {
    pub fn join(&self, name: &str) -> Self {
        let separator = if self.path.is_empty() { "" } else { "/" };
        Self {
            mount: self.mount.clone(),
            path: format!("{}{separator}{name}", self.path),
        }
    }
}

/// Which of a plugin's mounts a call sees.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Host,
    Project,
    Both,
}

pub struct Files {
    mounts: Arc<Mounts>,
    pub reach: Reach,
    /// The project, or why it could not be found. `None` if the call has no use for one.
    project: Option<Result<Project, String>>,
    limits: Arc<Limits>,
    /// Bytes that the host has spent on remembering this call's paths.
    spent: usize,
    large_call: Option<LargeCall>,
    /// Its turn at the files that the plugin writes, once it has asked for one.
    turn: Option<Turn>,
    /// For each file that it has looked at and then written, the version that it knows of.
    last_written: HashMap<PathBuf, Option<Version>>,
    /// Set while it has its plugin's overdraft of memory. Waiting for `large_call` too could
    /// deadlock, and only one call has the overdraft.
    pub has_overdraft: bool,
    /// Set in a call that has promised to change nothing of the user's.
    pub is_read_only: bool,
    /// What it must not write there because it is a skill, once that has been looked up.
    linked_skills: Option<Vec<PathBuf>>,
    pub footprint: Footprint,
    /// For the user: refusals, entries that a listing left out, and a workspace that did not
    /// answer.
    reports: Vec<Diagnostic>,
    /// For the audit: the refusals again, without the paths, which a plugin could fill with any
    /// text.
    denied: BTreeSet<String>,
}

/// A path that was judged and may be used.
pub struct Found {
    backend: Arc<dyn Backend>,
    pub stat: Stat,
}

impl Files {
    pub fn new(
        mounts: Arc<Mounts>,
        reach: Reach,
        project: Option<Result<Project, String>>,
        limits: Arc<Limits>,
    ) -> Self {
        Self {
            mounts,
            reach,
            project,
            limits,
            spent: 0,
            large_call: None,
            turn: None,
            last_written: HashMap::new(),
            has_overdraft: false,
            is_read_only: false,
            linked_skills: None,
            footprint: Footprint::default(),
            reports: Vec::new(),
            denied: BTreeSet::new(),
        }
    }

    pub fn visible(&self) -> impl Iterator<Item = &Mount> {
        self.mounts.granted.iter().filter(|mount| match self.reach {
            Reach::Host => mount.anchor != Anchor::Project,
            Reach::Project => match mount.anchor {
                Anchor::Project => true,
                Anchor::Own(_) => self.mounts.is_resident || mount.name == CODE_MOUNT,
                Anchor::Host(_) => false,
            },
            Reach::Both => true,
        })
    }

    /// The path as the user would name it, if `location` is valid in this call.
    pub fn shown(&self, location: &Location) -> Option<PathBuf> {
        let mount = self.visible().find(|mount| mount.name == location.mount)?;
        let (_, anchor) = self.anchor(mount).ok()?;
        Some(
            RelativePath::new(&location.path)
                .ok()?
                .below(&mount.path.below(&anchor)),
        )
    }

    /// Each mount with its path as the user would name it, and the project's with its real one too.
    pub fn roots(&self) -> Vec<(&str, PathBuf)> {
        let mut roots = Vec::new();
        for mount in self.visible() {
            let named = self.anchor(mount).ok().map(|(_, anchor)| anchor);
            let project = self
                .project
                .iter()
                .flatten()
                .filter(|_| mount.anchor == Anchor::Project);
            let anchors = named
                .into_iter()
                .chain(project.map(|project| project.real.clone()));
            roots.extend(anchors.map(|anchor| (mount.name.as_str(), mount.path.below(&anchor))));
        }
        roots.dedup();
        roots
    }

    /// What this call saw at `location`, if it looked.
    pub fn seen(&mut self, location: &Location) -> Option<Result<&Stat, FsError>> {
        let mount = self.visible().find(|mount| mount.name == location.mount)?;
        let (backend, _) = self.anchor(mount).ok()?;
        let shown = self.shown(location)?;
        self.footprint.on(&backend).looked_at(&shown)
    }

    /// What tells the file that is `shown` so from every other: whether it is on this machine, and
    /// its real path.
    pub fn identity(&mut self, mount: &str, shown: &Path) -> Option<(bool, &Path)> {
        let (backend, _) = self
            .anchor(self.visible().find(|visible| visible.name == mount)?)
            .ok()?;
        let real = &self.footprint.on(&backend).looked_at(shown)?.ok()?.real;
        Some((backend.is_local(), real))
    }

    /// The root of the call's project, if it has one.
    pub fn project_root(&self) -> Option<PathBuf> {
        Some(
            self.project
                .as_ref()?
                .as_ref()
                .map_or_else(|_| PathBuf::new(), |project| project.root.clone()),
        )
    }

    pub async fn stat(&mut self, locations: &[Location]) -> Vec<Result<Stat, FsError>> {
        self.find(locations)
            .await
            .into_iter()
            .map(|found| Ok(found?.stat))
            .collect()
    }

    pub async fn modified(
        &mut self,
        paths: &[Location],
    ) -> Vec<Result<Option<SystemTime>, FsError>> {
        let found = self.find(paths).await;
        let mut times = pending(&found);
        for (backend, indices, paths) in batches(&found, |_, _| 0) {
            let answers = each(backend.modified(paths).await, indices.len());
            for (index, time) in indices.into_iter().zip(answers) {
                times[index] = time;
            }
        }
        times
    }

    pub async fn read(&mut self, file: Location) -> Result<Vec<u8>, FsError> {
        let (max_bytes, mut found) = (
            self.limits.size(Limit::File),
            self.find_files(&[file]).await,
        );
        let Found { backend, stat } = found.pop().unwrap_or(Err(FsError::Absent))?;
        let reading = backend.read(vec![stat.real], max_bytes);
        match self.footprint.on(&backend).read(reading, 1).await.pop() {
            Some(Ok(bytes)) if bytes.len() <= max_bytes => Ok(bytes),
            Some(Ok(_) | Err(FsError::TooLarge(_))) => Err(self.too_large()),
            failed => failed.unwrap_or(Err(FsError::Absent)),
        }
    }

    /// The first `head_bytes` of each text file.
    pub async fn read_heads(
        &mut self,
        files: &[Location],
        head_bytes: usize,
    ) -> Vec<Result<Head, FsError>> {
        self.expect(files.len().saturating_mul(head_bytes)).await;
        let (max_bytes, found) = (self.limits.size(Limit::File), self.find_files(files).await);
        let (mut heads, mut count) = (pending(&found), self.counter_of_heads());
        // Only this machine's backend drops the rest of a file at once.
        let held = |backend: &dyn Backend, size: u64| match backend.is_local() {
            true => size.min(head_bytes as u64),
            false => size,
        };
        for (backend, indices, paths) in batches(&found, held) {
            let reading = backend.read_heads(paths, max_bytes, head_bytes);
            let read = self
                .footprint
                .on(&backend)
                .read(reading, indices.len())
                .await;
            for (index, head) in indices.into_iter().zip(read) {
                heads[index] = match head {
                    Err(FsError::TooLarge(_)) => Err(self.too_large()),
                    head => head.and_then(&mut count),
                };
            }
        }
        heads
    }

    /// Refuses the heads of one batch once they pass the limit on memory together.
    pub fn counter_of_heads(&self) -> impl FnMut(Head) -> Result<Head, FsError> + use<> {
        let (limits, mut total) = (self.limits.clone(), 0);
        move |head| {
            total += head.text.len();
            limits.check(Limit::Memory, lazy_t!("files-text-of-batch"), total)?;
            Ok(head)
        }
    }

    async fn find_files(&mut self, files: &[Location]) -> Vec<Result<Found, FsError>> {
        let (max_bytes, mut found) = (self.limits.size(Limit::File), self.find(files).await);
        require(&mut found, |stat| match stat.size {
            _ if stat.kind != Kind::File => Err(FsError::not_a_file()),
            Some(size) if size > max_bytes as u64 => Err(self.too_large()),
            _ => Ok(()),
        });
        found
    }

    fn too_large(&self) -> FsError {
        let limit = self.limits.name(Limit::File);
        FsError::TooLarge(t!("files-larger-than-limit", limit))
    }

    fn anchor(&self, mount: &Mount) -> Result<(Arc<dyn Backend>, PathBuf), FsError> {
        match (&mount.anchor, &self.project) {
            (Anchor::Host(path) | Anchor::Own(path), _) => Ok((Local::shared(), path.clone())),
            (Anchor::Project, Some(Ok(project))) => {
                Ok((project.backend.clone(), project.root.clone()))
            }
            (Anchor::Project, Some(Err(cause))) => {
                Err(FsError::Unavailable(t!("files-project-unknown", cause)))
            }
            (Anchor::Project, None) => Err(FsError::Denied),
        }
    }

    fn warn(&mut self, location: &Location, cause: &dyn std::fmt::Display) {
        let path = self
            .shown(location)
            .unwrap_or_else(|| location.path.clone().into());
        self.report(Diagnostic::warning(t!("files-skipped", cause)).at(&path));
    }

    /// Records a refusal: `diagnostic` for the user, and `audited`, in the host's words alone, for
    /// the audit.
    pub fn deny(&mut self, diagnostic: Diagnostic, audited: String) {
        self.report(diagnostic);
        self.denied.insert(audited);
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        match self.reports.len() {
            ..MAX_REPORTS if !self.reports.contains(&diagnostic) => self.reports.push(diagnostic),
            MAX_REPORTS => self.reports.push(Diagnostic::warning(t!(
                "files-too-many-reports",
                most = MAX_REPORTS
            ))),
            _ => {}
        }
    }

    /// Ends the call. Returns what the user should hear of it, and what the audit should.
    pub fn finish(&mut self) -> (Vec<Diagnostic>, BTreeSet<String>) {
        (self.large_call, self.turn) = (None, None);
        let unknown_project = self
            .project
            .as_ref()
            .and_then(|project| project.as_ref().err());
        if let Some(cause) = self.footprint.outage().or(unknown_project) {
            self.reports
                .push(Diagnostic::error(t!("files-project-unavailable", cause)));
        }
        (
            std::mem::take(&mut self.reports),
            std::mem::take(&mut self.denied),
        )
    }
}

fn require(found: &mut [Result<Found, FsError>], check: impl Fn(&Stat) -> Result<(), FsError>) {
    for item in found {
        if let Ok(Err(error)) = item.as_ref().map(|found| check(&found.stat)) {
            *item = Err(error);
        }
    }
}

/// A slot for each item's answer, holding its error if it already has one.
fn pending<T>(found: &[Result<Found, FsError>]) -> Vec<Result<T, FsError>> {
    found
        .iter()
        .map(|item| Err(item.as_ref().err().cloned().unwrap_or(FsError::Absent)))
        .collect()
}

type Request = (Arc<dyn Backend>, Vec<usize>, Vec<PathBuf>);

/// Groups what was found into requests of one backend each, and of about [`READ_BATCH`] at most.
/// `held` says how much of a file of some size counts towards that.
fn batches(
    found: &[Result<Found, FsError>],
    held: impl Fn(&dyn Backend, u64) -> u64,
) -> Vec<Request> {
    /// What to expect of a file whose size the backend does not tell.
    const UNKNOWN_SIZE: u64 = 64 << 10;
    let (mut requests, mut bytes) = (Vec::<Request>::new(), 0);
    for (index, Found { backend, stat }) in found
        .iter()
        .enumerate()
        .filter_map(|(index, item)| Some((index, item.as_ref().ok()?)))
    {
        let size = held(&**backend, stat.size.unwrap_or(UNKNOWN_SIZE));
        bytes = size.saturating_add(bytes);
        match requests.last_mut() {
            Some((open, indices, paths)) if Arc::ptr_eq(open, backend) && bytes <= READ_BATCH => {
                indices.push(index);
                paths.push(stat.real.clone());
            }
            _ => {
                requests.push((backend.clone(), vec![index], vec![stat.real.clone()]));
                bytes = size;
            }
        }
    }
    requests
}

impl From<PastLimit> for FsError {
    fn from(past: PastLimit) -> Self {
        Self::TooLarge(past.to_string())
    }
}
