//! A pack on disk. Its folder is also the user's, who may add files and edit them, so only its
//! index is checked when it is loaded.

use std::collections::HashMap;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::layout::{folder_of, folders_above};
use crate::config::Entry;
use crate::home::disk;
use crate::home::packages::{self, Found, WalkError};
use crate::install::tree::{File, Hashes, Tree, is_ignored, list};
use crate::install::{Contents, PackageError};
use crate::text::sha256;
use crate::{Error, Result, t};

pub const MOUNT: &str = "files";
pub const OWN_FOLDER: &str = ".stockade/";
pub const INDEX_FILE: &str = ".stockade/skills.json";
/// The [`list`] of the files as they were installed. Its SHA-256 is in the lock file.
const LIST_FILE: &str = ".stockade/files";
const ORIGINAL: &str = ".orig";
const MAX_FILE: usize = 1 << 30;

#[derive(Default, Serialize, Deserialize)]
pub struct Index {
    pub skills: Vec<Listed>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Listed {
    pub file: String,
    /// In the catalog.
    pub name: String,
    /// In its file.
    pub own_name: String,
}

impl Index {
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).unwrap_or_default()
    }

    pub fn of(tree: &Tree) -> Self {
        serde_json::from_str(&tree.text(INDEX_FILE).unwrap_or_default()).unwrap_or_default()
    }

    /// Empty if it cannot be read.
    pub fn stored(folder: &Path, entry: &Entry) -> Self {
        if entry.manifest.mounts.contains_key(MOUNT) {
            return serde_json::from_slice(&read(folder, INDEX_FILE).unwrap_or_default())
                .unwrap_or_default();
        }
        // Stockade 0.1.0 stored no index, and its packs are read as a skill root is.
        let inside = ["", "skills/"].into_iter().flat_map(|root| {
            let names = disk::entries(&folder.join(root)).into_iter();
            names.filter_map(move |path| Some((root, path.file_name()?.to_str()?.to_owned())))
        });
        let listed = inside.map(|(root, name)| Listed {
            file: format!("{root}{name}/SKILL.md"),
            own_name: name.clone(),
            name,
        });
        Self {
            skills: listed
                .filter(|skill| disk::exists(&folder.join(&skill.file)))
                .collect(),
        }
    }

    /// Each skill's folder, or its file if it has none, with its name.
    pub fn owners(&self) -> impl Iterator<Item = (&str, &str)> {
        self.skills
            .iter()
            .map(|skill| (folder_of(&skill.file).unwrap_or(&skill.file), &*skill.name))
    }
}

/// Checks that the index in `folder` is the one that was installed with the SHA-256 `contents`.
pub fn check_index(folder: &Path, contents: &str) -> Result<(), PackageError> {
    let installed =
        installed_hashes(folder, contents).and_then(|mut hashes| hashes.remove(INDEX_FILE));
    let is_intact = installed.is_some() && installed == read(folder, INDEX_FILE).map(sha256);
    is_intact.then_some(()).ok_or(PackageError::Changed(None))
}

fn installed_hashes(folder: &Path, contents: &str) -> Option<Hashes> {
    let list = read(folder, LIST_FILE).filter(|list| sha256(list) == contents)?;
    let lines = str::from_utf8(&list).ok()?.split_terminator('\0');
    lines
        .map(|line| {
            line.split_once("  ")
                .map(|(hash, path)| (path.into(), hash.into()))
        })
        .collect()
}

fn read(folder: &Path, path: &str) -> Option<Vec<u8>> {
    disk::read(&folder.join(path), MAX_FILE).ok()?
}

pub struct StoredPack {
    pub folder: PathBuf,
    pub index: Index,
    /// As they were installed. It is empty if that is unknown, and any file may then be the user's.
    pub installed: Hashes,
    /// As they are. Anything but a regular file has no hash, nor has what `npm install` and the
    /// like leave.
    pub present: Hashes,
}

impl StoredPack {
    pub fn read(store: &Path, entry: &Entry) -> Result<Self> {
        let (folder, contents) = (store.join(&entry.locked.folder), &entry.locked.contents);
        let present = present_in(&folder)?;
        let unchanged = || {
            let mut hashes = present.clone();
            hashes.retain(|_, hash| !hash.is_empty());
            (sha256(list(&hashes)) == *contents).then_some(hashes)
        };
        let installed = installed_hashes(&folder, contents)
            .or_else(unchanged)
            .unwrap_or_default();
        Ok(Self {
            index: Index::stored(&folder, entry),
            folder,
            installed,
            present,
        })
    }

    /// The files that the user has added or edited.
    pub fn users_files(&self) -> impl Iterator<Item = &String> {
        let own = self
            .present
            .iter()
            .filter(|(path, hash)| self.installed.get(*path) != Some(hash));
        own.map(|(path, _)| path)
            .filter(|path| !path.starts_with(OWN_FOLDER))
    }

    pub fn content(&self, path: &str) -> Option<Vec<u8>> {
        read(&self.folder, path)
    }

    /// The pack as it was installed, but for the user's edits.
    pub fn contents(&self, entry: &Entry) -> Result<Contents, PackageError> {
        let file = |path: &String| {
            let metadata = disk::metadata(&self.folder.join(path)).ok()?;
            let executable = crate::platform::is_executable(&metadata);
            Some((
                path.clone(),
                File {
                    content: self.content(path)?.into(),
                    executable,
                },
            ))
        };
        let tree = Tree(self.installed.keys().filter_map(file).collect());
        if tree.0.is_empty() {
            return Err(PackageError::Changed(None));
        }
        Ok(Contents {
            tree,
            hashes: self.installed.clone(),
            manifest: (*entry.manifest).clone(),
            toml: entry.locked.manifest.clone(),
            is_pack: true,
        })
    }

    /// Puts `contents` in `folder`, with the user's files of the version that it `replaces`. Only
    /// what is missing is written to a folder that is in use, unless edits are discarded.
    pub fn store(
        contents: &Contents,
        folder: &Path,
        replaces: Option<&Self>,
        discard_edits: bool,
    ) -> Result<()> {
        let list = list(&contents.hashes);
        let files = contents
            .tree
            .files()
            .chain([(LIST_FILE, list.as_bytes(), false)]);
        let is_in_use = replaces.is_some_and(|old| old.folder == folder);
        if !disk::exists(folder) {
            packages::store(folder, files)?;
        } else {
            let mut present = present_in(folder)?;
            if !is_in_use {
                // These were carried over when this version was replaced.
                let is_stale =
                    |path: &String| !contents.hashes.contains_key(path) && path != LIST_FILE;
                for (stale, _) in present.extract_if(.., |path, _| is_stale(path)) {
                    packages::delete_file(&folder.join(stale))?;
                }
            }
            for (path, content, executable) in files {
                let may_be_edited = is_in_use && !discard_edits && !path.starts_with(OWN_FOLDER);
                let is_kept = present
                    .get(path)
                    .is_some_and(|hash| may_be_edited || *hash == sha256(content));
                // The user may have put a link in place of a whole folder.
                let is_replaced = folders_above(path)
                    .any(|above| present.contains_key(above.trim_end_matches('/')));
                if !is_kept && !is_replaced {
                    packages::put(folder, path, content, executable)?;
                }
            }
        }
        let Some(old) = replaces.filter(|_| !is_in_use) else {
            return Ok(());
        };
        for (path, mut new_path) in old.users_files_in(contents) {
            match contents.hashes.get(&new_path) {
                Some(hash) if discard_edits || *hash == old.present[path] => continue,
                // Nobody knows whether it is an edit or only the old text.
                Some(_) if old.installed.is_empty() => new_path += ORIGINAL,
                _ => {}
            }
            packages::carry_over(&old.folder.join(path), folder, &new_path)?;
        }
        Ok(())
    }

    /// Each of the user's files, with its path in the `new` version, where its skill may have moved.
    pub fn users_files_in(&self, new: &Contents) -> Vec<(&String, String)> {
        let index = Index::of(&new.tree);
        let places: HashMap<_, _> = index.owners().map(|(place, name)| (name, place)).collect();
        let is_a_folder = |place: &str| !place.to_lowercase().ends_with(".md");
        let moves: HashMap<_, _> = self
            .index
            .owners()
            .filter_map(|(old, name)| Some((old, *places.get(name)?)))
            .filter(|(old, new)| is_a_folder(old) == is_a_folder(new))
            .collect();
        let moved = |path: &str| {
            let mut owners = folders_above(path).chain([path]).rev();
            owners.find_map(|old| Some(format!("{}{}", moves.get(old)?, &path[old.len()..])))
        };
        self.users_files()
            .map(|path| (path, moved(path).unwrap_or(path.clone())))
            .collect()
    }

    /// What the user should be told before it is replaced.
    pub fn note_on_replacing(&self) -> Option<String> {
        (self.installed.is_empty() && self.users_files().next().is_some())
            .then(|| t!("consent-edits-unknown", ending = ORIGINAL))
    }
}

fn present_in(folder: &Path) -> Result<Hashes> {
    let mut present = Hashes::new();
    if !disk::exists(folder) {
        return Ok(present);
    }
    let mut visit = |path: &str, found: Found<'_>| {
        let mut bytes = Vec::new();
        let hash = match found {
            Found::Folder => return Ok::<_, WalkError>(()),
            Found::File { content, size, .. }
                if size <= MAX_FILE as u64 && !path.split('/').any(is_ignored) =>
            {
                content
                    .take(size)
                    .read_to_end(&mut bytes)
                    .map(|_| sha256(bytes))
                    .ok()
            }
            _ => None,
        };
        present.insert(path.into(), hash.unwrap_or_default());
        Ok(())
    };
    packages::walk(folder, &|_| true, &mut visit).map_err(Error::failed)?;
    Ok(present)
}
