//! Fetches a source into a tree. The user's own `git` and `npm` do their part, with nothing of the
//! package's run.

mod download;
mod git;
mod program;

use std::path::Path;

use reqwest::Url;

use super::archive::read_tgz;
use super::error::PackageError;
use super::javascript::is_a_harnesss_plugin;
use super::left_out::{LeftOut, Why};
use super::package::belongs_to_a_plugin;
use super::shipped;
use super::source::{Location, Repository, Source, names_a_file};
use super::tree::{File, Intake, Taken, Tree, is_ignored};
use super::zip::read_zip;
use crate::home::{disk, git_ignore, packages};
use crate::json::parse_json;
use crate::limits::{Limit, Limits};
use crate::manifest::{MANIFEST_FILE, is_version};
use crate::platform;
use crate::sync::blocking;
use crate::text::{decode, sha256};
use crate::{lazy_t, t};
use download::download;
use program::run;

/// A source's files, in memory.
pub struct Fetched {
    pub taken: Taken,
    pub left_out: Vec<LeftOut>,
    /// Of the archive, if they came in one.
    pub archive_sha256: Option<String>,
    /// What an update fetches.
    pub source: Source,
    /// What gives these same files later, if that is something else.
    pub exact: Option<Source>,
}

pub async fn fetch(source: &Source, limits: &Limits) -> Result<Fetched, PackageError> {
    let fetched = tokio::time::timeout(limits.time(Limit::FetchTime), read(source, limits)).await;
    fetched.map_err(|_| limits.passed(Limit::FetchTime, t!("package-fetch-time")))?
}

async fn read(source: &Source, limits: &Limits) -> Result<Fetched, PackageError> {
    match &source.location {
        Location::Git(repository) => git::fetch(repository, source.folder.as_str(), limits).await,
        Location::Shipped(name) => Ok(Fetched::of(source, shipped::files(name)?)),
        Location::Path(path) if packages::is_folder(path).map_err(PackageError::NotFound)? => {
            let (folder, source, limits) =
                (source.folder.below(path), source.clone(), limits.clone());
            let read = blocking(move || read_folder(&folder, &source, &limits)).await;
            read.map_err(PackageError::fetch)?
        }
        Location::Path(path) => unpack(read_file(path, limits)?, source, limits).await,
        Location::Https(url) => read_url(url, source, limits).await,
        Location::Npm { name, version } => {
            let whole = Source::from(source.location.clone());
            let fetched = unpack(
                npm(&format!("{name}@{version}"), limits).await?,
                &whole,
                limits,
            )
            .await?;
            let version = fetched.taken.tree.json("package.json")["version"].take();
            let exact = version
                .as_str()
                .filter(|version| is_version(version))
                .map(|version| Source {
                    location: Location::Npm {
                        name: name.clone(),
                        version: version.into(),
                    },
                    ..source.clone()
                });
            let taken = fetched.taken.within(source.folder.as_str())?;
            Ok(Fetched {
                taken,
                source: source.clone(),
                exact,
                ..fetched
            })
        }
    }
}

impl Fetched {
    fn of(source: &Source, taken: Taken) -> Self {
        Self {
            taken,
            left_out: Vec::new(),
            archive_sha256: None,
            source: source.clone(),
            exact: None,
        }
    }
}

/// On a host of one's own, nothing in a repository's address tells it from a file's.
async fn read_url(url: &Url, source: &Source, limits: &Limits) -> Result<Fetched, PackageError> {
    let file = async { unpack(download(url, limits).await?, source, limits).await };
    let repository =
        Repository::at(url.as_str()).filter(|_| !names_a_file(url.path()) && url.query().is_none());
    match (file.await, repository) {
        (Err(PackageError::NotAnArchive | PackageError::Fetch(_)), Some(repository)) => {
            git::fetch(&repository, source.folder.as_str(), limits).await
        }
        (fetched, _) => fetched,
    }
}

/// `file` is an archive, or a skill by itself.
async fn unpack(file: Vec<u8>, source: &Source, limits: &Limits) -> Result<Fetched, PackageError> {
    let (source, limits) = (source.clone(), limits.clone());
    let unpack = move || {
        let archive_sha256 = Some(sha256(&file));
        let taken = match file[..] {
            [0x1f, 0x8b, ..] => read_tgz(&file, &limits)?,
            [b'P', b'K', 3 | 5, ..] => read_zip(&file, &limits)?,
            _ if decode(&file).is_some_and(|text| super::pack::looks_like_a_skill(&text)) => {
                let file = File::of(file);
                let tree = Tree([("SKILL.md".into(), file)].into());
                Taken {
                    tree,
                    ..Taken::default()
                }
            }
            _ => return Err(PackageError::NotAnArchive),
        };
        let fetched = Fetched::of(&source, taken.within(source.folder.as_str())?);
        Ok(Fetched {
            archive_sha256,
            ..fetched
        })
    };
    blocking(unpack).await.map_err(PackageError::fetch)?
}

fn read_folder(folder: &Path, source: &Source, limits: &Limits) -> Result<Fetched, PackageError> {
    // An author's folder also has sources and build output, which can be far past the limits. Git
    // ignores its component.
    let is_plugin = disk::exists(&folder.join(MANIFEST_FILE));
    let most = limits.size(Limit::PackageEntries);
    let kept_by_git = (!is_plugin).then(|| git_ignore::kept_in(folder, is_ignored, most + 1));
    // A plugin in JavaScript is run from what its author has built, which git ignores too.
    let package = disk::read(&folder.join("package.json"), 1 << 20)
        .ok()
        .flatten();
    let package = parse_json(&package.unwrap_or_default()).unwrap_or_default();
    let is_built_javascript = |path: &str| {
        is_a_harnesss_plugin(&package) && matches!(path.split('/').next(), Some("lib" | "dist"))
    };
    let ignored = std::cell::RefCell::new(Vec::new());
    let wanted = |path: &str| match &kept_by_git {
        _ if path.split('/').any(is_ignored) => false,
        None => belongs_to_a_plugin(path),
        Some(kept) if kept.contains(Path::new(path)) => true,
        Some(_) if is_built_javascript(path) => true,
        Some(_) => {
            ignored.borrow_mut().push(LeftOut::new(path, Why::Ignored));
            false
        }
    };
    let entries = kept_by_git.as_ref().map_or(0, |kept| kept.len());
    limits.check(
        Limit::PackageEntries,
        lazy_t!("package-number-of-entries"),
        entries,
    )?;
    let mut intake = Intake::new(limits);
    packages::walk(folder, &wanted, &mut |path, found| intake.add(path, found))?;
    Ok(Fetched {
        left_out: ignored.take(),
        ..Fetched::of(source, intake.finish(false)?)
    })
}

fn read_file(path: &Path, limits: &Limits) -> Result<Vec<u8>, PackageError> {
    limits.check(Limit::Package, lazy_t!("package-archive"), disk::size(path))?;
    Ok(disk::read(path, limits.size(Limit::Package))
        .map_err(PackageError::fetch)?
        .unwrap_or_default())
}

pub(super) async fn npm(spec: &str, limits: &Limits) -> Result<Vec<u8>, PackageError> {
    let scratch = packages::scratch().map_err(PackageError::fetch)?;
    let mut npm = std::process::Command::new(platform::NPM);
    // With `--prefix`, npm does not look further up for a project whose .npmrc it would obey.
    npm.current_dir(scratch.path())
        .args(["pack", "--ignore-scripts", "--loglevel=error", "--prefix"])
        .arg(scratch.path())
        .args(["--", spec]);
    run(npm, scratch.path(), limits).await?;
    let tgz = disk::entries(scratch.path())
        .into_iter()
        .find(|file| file.extension().is_some_and(|extension| extension == "tgz"));
    read_file(
        &tgz.ok_or_else(|| PackageError::fetch(t!("package-npm-wrote-no-archive")))?,
        limits,
    )
}
