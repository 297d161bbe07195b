//! The packages that a lock file stands for.

use std::path::PathBuf;
use std::sync::Arc;

use super::Package;
use super::builtin::skill_reader;
use crate::config::{Lock, Locked};
use crate::home::Home;
use crate::install::verify;
use crate::limits::Limits;
use crate::manifest::Manifest;
use crate::sandbox::{Program, Source, Stored};

/// What an installed plugin has that a built-in one has not.
#[derive(Clone)]
pub struct Installed {
    pub locked: Locked,
    pub folder: PathBuf,
    pub data: PathBuf,
}

/// The built-in packages and then the installed ones, each with what is not revoked.
///
/// `limits` is `None` while the settings cannot be read, and then no installed plugin loads. A program
/// of `earlier` is kept if its package is the same, so that a hook's state lasts until an update.
pub fn packages(
    built_ins: &[Package],
    lock: &Lock,
    manifests: Vec<(&str, Manifest)>,
    home: &Home,
    limits: Option<&Limits>,
    earlier: &[Package],
) -> Vec<Package> {
    let strangers = manifests.into_iter().filter(|(name, _)| built_ins.iter().all(|built_in| built_in.name != *name));
    let installed = strangers.filter_map(|(name, manifest)| {
        let locked = lock.plugins.get(name)?.clone();
        let installed = Installed {
            folder: home.packages().join(&locked.folder),
            data: home.data_of(name, &locked.origin),
            locked,
        };
        let is_same = |package: &&Package| {
            package.name == name && package.installed.as_ref().is_some_and(|old| old.folder == installed.folder)
        };
        let kept = earlier
            .iter()
            .find(is_same)
            .map(|package| package.program.clone())
            .filter(|program| program.failure().is_none());
        let program = kept.unwrap_or_else(|| Program::new(source(&installed, limits)));
        Some(Package {
            name: name.to_owned(),
            manifest: Arc::new(manifest),
            program,
            granted: Default::default(),
            installed: Some(installed),
        })
    });
    let grant = |package: Package| {
        let requests =
            package.manifest.requests().into_iter().filter(|request| !lock.is_revoked(&package.name, request));
        Package { granted: requests.map(|request| request.id).collect(), ..package }
    };
    built_ins.iter().cloned().chain(installed).map(grant).collect()
}

fn source(Installed { locked, folder, .. }: &Installed, limits: Option<&Limits>) -> Source {
    let (folder, contents) = (folder.clone(), locked.contents.clone());
    let stored: Stored = Arc::new(move || verify(&folder, &contents));
    match (limits, &locked.exports) {
        (None, _) => Source::Withheld("the settings cannot be read, and they may switch it off".into()),
        (Some(limits), Some(_)) => Source::Installed(stored, limits.clone()),
        (Some(_), None) => Source::BuiltIn(skill_reader(), Some(stored)),
    }
}
