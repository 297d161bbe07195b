//! The packages that a lock file stands for.

use std::path::Path;
use std::sync::Arc;

use super::builtin::{javascript, skill_reader};
use super::package::{Installed, Origin, Package};
use crate::config::{Entry, Lock};
use crate::home::{Home, disk};
use crate::install::{PackageError, pack, verify};
use crate::limits::Limits;
use crate::manifest::Manifest;
use crate::sandbox::{Program, Source, Stored};
use crate::text::is_a_slip_for;
use crate::{Cause, Error, t};

#[derive(Debug, thiserror::Error)]
enum Withheld {
    #[error("{}", t!("profile-withheld-settings-unreadable"))]
    Settings,
    #[error("{}", t!("profile-withheld-wrong-setting", key = format!("{_0:.100}")))]
    Setting(String),
    #[error("{}", t!("profile-withheld-entry-unreadable", name, source = format!("{source:.200}")))]
    Entry { name: String, source: Cause },
    #[error("{}", t!("profile-withheld-files-missing", name = _0))]
    Missing(String),
    #[error("{}", t!("profile-withheld-files-changed", source, name))]
    Changed { name: String, source: PackageError },
}

/// The built-in packages and then the installed ones, each with what is not revoked.
///
/// `limits` is `None` while the settings cannot be read, and then no installed plugin loads. A
/// program of `earlier` is kept if its package is the same, so that its instances are too.
pub fn packages(
    built_ins: &[Package],
    lock: &Lock,
    home: &Home,
    limits: Option<&Limits>,
    refused_keys: &[String],
    earlier: &[Package],
) -> Vec<Package> {
    let readable = lock
        .plugins
        .iter()
        .map(|(name, Entry { locked, manifest })| {
            let (folder, data) = (
                home.packages().join(&locked.folder),
                home.data_of(name, &locked.origin),
            );
            let installed = Installed {
                locked: locked.clone(),
                folder,
                data,
            };
            let is_same = |package: &&Package| {
                package.name == *name
                    && package
                        .installed()
                        .is_some_and(|old| old.folder == installed.folder)
            };
            let kept = earlier
                .iter()
                .find(is_same)
                .map(|package| package.program.clone());
            let program = kept
                .filter(|program| program.failure().is_none())
                .unwrap_or_else(|| {
                    Program::new(
                        name,
                        &locked.contents,
                        source(name, &installed, manifest, limits),
                    )
                });
            (
                name,
                manifest.clone(),
                program,
                Origin::Installed(installed.into()),
            )
        });
    let unreadable = lock.unreadable.iter().map(|(name, entry)| {
        let reason = Error::failed(Withheld::Entry {
            name: name.clone(),
            source: entry.cause.clone(),
        });
        let origin = Origin::Unreadable {
            source: entry.text("source").unwrap_or("unknown").into(),
        };
        (
            name,
            Arc::new(entry.stand_in(name)),
            Program::new(name, "", Source::Withheld(reason)),
            origin,
        )
    });
    let strangers = readable
        .chain(unreadable)
        .filter(|(name, ..)| built_ins.iter().all(|built_in| built_in.name != **name))
        .map(|(name, manifest, program, origin)| Package {
            name: name.clone(),
            manifest,
            program,
            granted: Default::default(),
            origin,
        });
    let grant = |package: Package| {
        let requests = package
            .manifest
            .requests_in_english()
            .into_iter()
            .filter(|request| !lock.is_revoked(&package.name, request));
        let program = match refused_keys
            .iter()
            .find(|key| casts_doubt_on(&package, key, |name| lock.plugins.contains_key(name)))
        {
            Some(key) => {
                let reason = Error::failed(Withheld::Setting(key.clone()));
                Program::new(&package.name, "", Source::Withheld(reason))
            }
            None => package.program.clone(),
        };
        Package {
            granted: requests.map(|request| request.id).collect(),
            program,
            ..package
        }
    };
    built_ins
        .iter()
        .cloned()
        .chain(strangers)
        .map(grant)
        .collect()
}

/// Whether a plugin must not run while `key` is wrong. Nobody knows what a stranger's setting holds
/// back. A built-in plugin's holds back nothing, unless it was meant to switch the plugin off.
fn casts_doubt_on(package: &Package, key: &str, is_a_plugin: impl Fn(&str) -> bool) -> bool {
    let (owner, own_key) = key.split_once('.').unwrap_or((key, "enabled"));
    let is_a_switch = || {
        ["enabl", "disabl"]
            .iter()
            .any(|start| own_key.to_lowercase().starts_with(start))
            || ["enabled", "disabled"]
                .iter()
                .any(|word| is_a_slip_for(own_key, word))
    };
    // One letter away from its name may be another plugin's.
    let is_meant = owner.eq_ignore_ascii_case(&package.name)
        || (!is_a_plugin(owner) && is_a_slip_for(owner, &package.name));
    is_meant && (!package.is_built_in() || is_a_switch())
}

fn source(
    name: &str,
    Installed { locked, folder, .. }: &Installed,
    manifest: &Manifest,
    limits: Option<&Limits>,
) -> Source {
    let (name, folder, contents) = (name.to_owned(), folder.clone(), locked.contents.clone());
    let (has_code, has_index) = (
        locked.exports.is_some(),
        manifest.mounts.contains_key(pack::MOUNT),
    );
    let stored: Stored = Arc::new(move || {
        check_presence(&name, &folder)?;
        let checked = match (has_code, has_index) {
            (true, _) => verify(&folder, &contents),
            (false, true) => pack::check_index(&folder, &contents).map(|()| Vec::new()),
            (false, false) => Ok(Vec::new()),
        };
        checked.map_err(|source| {
            Error::failed(Withheld::Changed {
                name: name.clone(),
                source,
            })
        })
    });
    match (limits, &locked.exports) {
        (None, _) => Source::Withheld(Error::failed(Withheld::Settings)),
        (Some(limits), _) if locked.javascript => match javascript() {
            Ok([engine, _]) => Source::Interpreted(engine, stored, limits.clone()),
            Err(cause) => Source::Withheld(Error::failed(cause)),
        },
        (Some(limits), Some(_)) => Source::Installed(stored, limits.clone()),
        (Some(_), None) => Source::Shared(skill_reader(), stored),
    }
}

pub fn check_presence(name: &str, folder: &Path) -> crate::Result<()> {
    let missing = || Error::failed(Withheld::Missing(name.into()));
    disk::exists(folder).then_some(()).ok_or_else(missing)
}
