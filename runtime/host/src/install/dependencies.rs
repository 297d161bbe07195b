//! Adds a plugin's dependencies to its files, laid out as npm would.
//!
//! `npm install` is not used: it would follow a dependency to any URL or repository, and run a
//! repository's scripts. Each package is packed from the user's registry, or copied from a folder.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use futures_util::future::join_all;
use serde_json::Value;

use super::PackageError;
use super::archive::read_tgz;
use super::fetch::npm;
use super::source::{Location, Source};
use super::tree::{Intake, Tree, is_ignored};
use crate::home::{disk, packages};
use crate::limits::{Limit, Limits};
use crate::{lazy_t, t};

const AT_ONCE: usize = 4;
/// Deeper than any real tree. Packages that need other versions of each other would nest for ever.
const MAX_DEPTH: usize = 32;

/// By `NAME@RANGE`, the version of a dependency.
pub type Versions = BTreeMap<String, String>;

/// Where dependencies come from.
#[derive(Clone, Default)]
pub struct Supply {
    /// The plugin's folder, if it came from one. What is installed for it there is taken first.
    pub folder: Option<PathBuf>,
    /// No package is copied from outside this.
    pub within: PathBuf,
    pub uses_registry: bool,
    /// One that is here is taken, and each that is taken is added.
    pub versions: Versions,
}

/// A package that another needs.
struct Wanted {
    name: String,
    range: String,
    /// The path in the tree of the one that needs it, with a slash unless it is the plugin.
    by: String,
    /// That one's real folder, if it was copied.
    by_folder: Option<PathBuf>,
}

impl Wanted {
    fn spec(&self) -> String {
        format!("{}@{}", self.name, self.range)
    }
}

impl Supply {
    /// Adds the packages `imported`, with all that they need apart from those that start as one of
    /// `provided`. Returns each one's name and version.
    pub async fn add(
        &mut self,
        tree: &mut Tree,
        imported: &[String],
        provided: &[String],
        limits: &Limits,
    ) -> Result<BTreeSet<String>, PackageError> {
        let (package, mut added) = (tree.json("package.json"), BTreeSet::new());
        let mut level = needs_of(
            &package,
            "",
            self.folder.as_deref().map(disk::real_path),
            true,
        );
        level.retain(|wanted| imported.contains(&wanted.name));
        let mut fetched = BTreeMap::<_, Tree>::new();
        for _ in 0..MAX_DEPTH {
            level.retain(|wanted| !provided.iter().any(|start| wanted.name.starts_with(start)));
            let mut next = Vec::new();
            for batch in level.chunks(AT_ONCE) {
                let found = join_all(
                    batch
                        .iter()
                        .map(|wanted| self.get(wanted, &fetched, limits)),
                )
                .await;
                for (wanted, found) in batch.iter().zip(found) {
                    let failed = |cause: PackageError| {
                        PackageError::fetch(t!(
                            "package-dependency-fails",
                            name = wanted.name,
                            cause
                        ))
                    };
                    let Some((files, folder)) = found.map_err(failed)? else {
                        continue;
                    };
                    let package = files.json("package.json");
                    let version = package["version"].as_str().unwrap_or_default();
                    self.versions.insert(wanted.spec(), version.into());
                    if let Some(place) = place(tree, wanted, &package["version"]) {
                        tree.0.extend(
                            files
                                .0
                                .iter()
                                .map(|(path, file)| (format!("{place}{path}"), file.clone())),
                        );
                        check_size(tree, limits)?;
                        added.insert(format!("{}@{version}", wanted.name));
                        next.extend(needs_of(&package, &place, folder, false));
                        // Only now, when it has been counted against the limit.
                        fetched.insert(wanted.spec(), files);
                    }
                }
            }
            level = next;
        }
        Ok(added)
    }

    /// `None` if it can come from neither place. The plugin's verdict then names it.
    async fn get(
        &self,
        wanted: &Wanted,
        fetched: &BTreeMap<String, Tree>,
        limits: &Limits,
    ) -> Result<Option<(Tree, Option<PathBuf>)>, PackageError> {
        let pinned = self.versions.get(&wanted.spec());
        if let Some(folder) = self.installed(wanted) {
            let mut intake = Intake::new(limits);
            packages::walk(
                &folder,
                &|path| !path.split('/').any(is_ignored),
                &mut |path, found| intake.add(path, found),
            )?;
            let files = intake.finish(false)?.tree;
            if pinned.is_none_or(|pinned| {
                files.json("package.json")["version"]
                    .as_str()
                    .unwrap_or_default()
                    == pinned
            }) {
                return Ok(Some((files, Some(folder))));
            }
        }
        if let Some(files) = fetched.get(&wanted.spec()) {
            return Ok(Some((files.clone(), None)));
        }
        match in_registry(&wanted.name, &wanted.range, pinned).filter(|_| self.uses_registry) {
            Some(spec) => Ok(Some((
                read_tgz(&npm(&spec, limits).await?, limits)?.tree,
                None,
            ))),
            None => Ok(None),
        }
    }

    /// As Node finds it, which also follows pnpm's links.
    fn installed(&self, wanted: &Wanted) -> Option<PathBuf> {
        let within = disk::real_path(&self.within);
        let found = |above: &Path| {
            let folder = disk::real_path(&above.join("node_modules").join(&wanted.name));
            disk::exists(&folder.join("package.json")).then_some(folder)
        };
        wanted
            .by_folder
            .as_ref()?
            .ancestors()
            .find_map(found)
            .filter(|folder| folder.starts_with(&within))
    }
}

/// An optional dependency is nearly always machine code, and is left out.
fn needs_of(
    package: &Value,
    by: &str,
    by_folder: Option<PathBuf>,
    is_the_plugin: bool,
) -> Vec<Wanted> {
    let listed = |key: &str| package[key].as_object().into_iter().flatten();
    let is_needed =
        |name: &str| is_the_plugin || package["peerDependenciesMeta"][name]["optional"] != true;
    let peers = listed("peerDependencies").filter(|(name, _)| is_needed(name));
    let mut all: BTreeMap<_, _> = peers.chain(listed("dependencies")).collect();
    all.retain(|name, _| {
        is_a_name(name)
            && !name.starts_with("@types/")
            && package["optionalDependencies"].get(name).is_none()
    });
    let wanted = |(name, range): (&String, &Value)| Wanted {
        name: name.clone(),
        range: range.as_str().unwrap_or_default().trim().into(),
        by: by.into(),
        by_folder: by_folder.clone(),
    };
    all.into_iter().map(wanted).collect()
}

fn is_a_name(name: &str) -> bool {
    let source = Source::parse(&format!("npm:{name}@latest"));
    source.is_ok_and(
        |source| matches!(source.location, Location::Npm { name: parsed, .. } if parsed == name),
    )
}

/// What to ask npm for, unless npm would take that for a file, a URL or a repository.
fn in_registry(name: &str, range: &str, pinned: Option<&String>) -> Option<String> {
    let (name, range) = match range.strip_prefix("npm:") {
        Some(alias) => alias
            .rsplit_once('@')
            .filter(|(name, _)| !name.is_empty())
            .unwrap_or((alias, "")),
        None => (name, range),
    };
    let range = pinned.map_or(range, String::as_str);
    let is_a_range = range
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || b".^~<>=|*+- ".contains(&byte));
    let is_a_file = range.starts_with('.')
        || super::source::names_a_file(range)
        || range.to_ascii_lowercase().contains(".tar");
    (is_a_name(name) && is_a_range && !is_a_file)
        .then(|| format!("{name}@{}", if range.is_empty() { "*" } else { range }))
}

/// Where a package goes: at the top if its name is free there, and nowhere if the same version is
/// already in reach.
fn place(tree: &Tree, Wanted { name, by, .. }: &Wanted, version: &Value) -> Option<String> {
    let above = by
        .rmatch_indices("node_modules/")
        .map(|(start, _)| &by[..start]);
    let mut places = [by.as_str()]
        .into_iter()
        .chain(above)
        .map(|owner| format!("{owner}node_modules/{name}/"));
    match places.find(|place| tree.0.contains_key(&format!("{place}package.json"))) {
        None => Some(format!("node_modules/{name}/")),
        Some(nearest) if tree.json(&format!("{nearest}package.json"))["version"] == *version => {
            None
        }
        Some(_) => Some(format!("{by}node_modules/{name}/")),
    }
}

fn check_size(tree: &Tree, limits: &Limits) -> Result<(), PackageError> {
    limits.check(
        Limit::PackageEntries,
        lazy_t!("package-number-of-dependencies"),
        tree.0.len(),
    )?;
    let bytes = tree.0.values().map(|file| file.content.len()).sum();
    Ok(limits.check(Limit::Package, lazy_t!("package-unpacked-size"), bytes)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_range_of_versions_is_asked_of_npm() {
        for (range, spec) in [
            (">=1.2 <3 || 4.x", "a@>=1.2 <3 || 4.x"),
            ("", "a@*"),
            ("npm:@b/c@^1", "@b/c@^1"),
        ] {
            assert_eq!(in_registry("a", range, None).as_deref(), Some(spec));
        }
        for range in [
            "me/repo",
            "github:me/repo",
            "git+ssh://host/a",
            "https://host/a.tgz",
            "file:../a",
            ".",
            "~/a",
            "a.TGZ",
            "a.tar",
            "npm:a@me/repo",
            "npm:../a@1",
        ] {
            assert_eq!(in_registry("a", range, None), None, "{range}");
        }
    }
}
