//! Calls to a plugin's `skill-provider`, and the checking and stamping of what it answers.

use std::sync::Arc;

use super::explain::{Root, RootState};
use super::skill::{File, Invocation, LoadedSkill, MAX_NAME, Origin, Skill, Summary};
use crate::limits::Limit;
use crate::locale::join;
use crate::manifest::{DEFAULT_RANK, Hook};
use crate::place::Probe;
use crate::sandbox::bindings::{skill_provider as wit, types};
use crate::sandbox::{Job, Outcome, Plugin, Whence};
use crate::text::excerpt;
use crate::vfs::{Files, Footprint, FsError, Location, Reach};
use crate::{Cause, Diagnostic, Error, Level, Result, lazy_t, t};

/// Parsed JSON takes many times its size.
const MAX_METADATA: usize = 512 << 10;

/// One plugin's skills of one origin.
#[derive(Default)]
pub struct Listing {
    pub skills: Vec<Arc<Skill>>,
    pub complete: bool,
    pub roots: Vec<Root>,
    pub repaired: Vec<Diagnostic>,
    pub skipped: Vec<Diagnostic>,
    pub diagnostics: Vec<Diagnostic>,
}

/// Lists the project's skills if there is a `probe`, and otherwise the user's. `footprint` is
/// empty, but for hints.
pub async fn list(
    plugin: &Arc<Plugin>,
    probe: Option<&Probe>,
    footprint: Footprint,
) -> (Listing, Footprint) {
    let limits = &plugin.spec.limits;
    let origin = if probe.is_some() {
        wit::Origin::Project
    } else {
        wit::Origin::User
    };
    let mut job = job(Hook::ListSkills, plugin, probe);
    job.files.footprint = footprint;
    let Outcome {
        answer,
        mut files,
        diagnostics,
        ..
    } = plugin
        .call(job, async |instance| {
            let (guest, store) = instance.export(|exports| &exports.skill_provider)?;
            let answer = guest.call_list_skills(store, origin).await?;
            if let Ok(listing) = &answer {
                limits.check(
                    Limit::Skills,
                    lazy_t!("skill-number-of-skills"),
                    listing.skills.len(),
                )?;
                limits.check(
                    Limit::Skills,
                    lazy_t!("skill-number-of-notes"),
                    listing.notes.len(),
                )?;
                let texts = listing
                    .skills
                    .iter()
                    .map(|skill| skill.name.len() + description_bytes(skill));
                // One that is too long by itself is skipped, and costs the others nothing.
                let fitting =
                    texts.filter(|bytes| *bytes <= limits.size(Limit::Summary) + MAX_NAME);
                limits.check(
                    Limit::Catalog,
                    lazy_t!("skill-added-to-catalog"),
                    fitting.sum(),
                )?;
            }
            Ok(answer)
        })
        .await;

    let mut listing = Listing {
        roots: roots(plugin, &mut files),
        diagnostics,
        ..Listing::default()
    };
    let has_answered = answer
        .map(|answer| accept(plugin, answer, &mut files, &mut listing))
        .is_some();
    // Whatever the guest says, a workspace that did not answer may hold more skills.
    listing.complete = has_answered
        && listing
            .diagnostics
            .iter()
            .all(|diagnostic| diagnostic.level != Level::Error);
    (listing, files.footprint)
}

fn accept(plugin: &Arc<Plugin>, answer: wit::Listing, files: &mut Files, listing: &mut Listing) {
    for wit::Note { finding, problem } in answer.notes {
        let cause = &problem.message;
        let (level, message, list) = match finding {
            wit::Finding::Repaired => (
                Level::Warning,
                t!("skill-repaired", cause),
                &mut listing.repaired,
            ),
            wit::Finding::Skipped => (
                Level::Warning,
                t!("skill-skipped", cause),
                &mut listing.skipped,
            ),
            // The host has reported the outage with its cause, once for all of its files.
            wit::Finding::Incomplete if files.footprint.outage().is_some() => continue,
            wit::Finding::Incomplete => (
                Level::Error,
                t!("skill-some-may-be-missing", cause),
                &mut listing.diagnostics,
            ),
        };
        list.push(plugin.report(level, types::Problem { message, ..problem }, files));
    }
    for summary in answer.skills {
        let name = excerpt(&summary.name, 80).into_owned();
        match stamp(plugin, summary, files) {
            Ok(skill) => listing.skills.push(Arc::new(skill)),
            Err(cause) => {
                let message = t!("skill-skipped-by-name", name = format!("{name:?}"), cause);
                listing
                    .skipped
                    .push(Diagnostic::warning(message).by(plugin.name()));
            }
        }
    }
}

/// Loads the body of a skill that `plugin` listed, in a call that sees what the listing did.
pub async fn load(
    plugin: &Arc<Plugin>,
    probe: Option<&Probe>,
    listed: &Skill,
) -> Result<LoadedSkill> {
    let limits = &plugin.spec.limits;
    let file = listed.file().map(|file| types::Location {
        mount: file.location.mount.clone(),
        path: file.location.path.clone(),
    });
    let Outcome {
        answer,
        mut files,
        diagnostics,
        ..
    } = plugin
        .call(job(Hook::LoadSkill, plugin, probe), async |instance| {
            let (guest, store) = instance.export(|exports| &exports.skill_provider)?;
            match guest
                .call_load_skill(store, &listed.name, file.as_ref())
                .await?
            {
                Ok(skill) if skill.content.len() > Hook::LoadSkill.answer_bytes(limits) => {
                    Err(limits.passed(Limit::File, t!("skill-whole-skill")).into())
                }
                answer => Ok(answer),
            }
        })
        .await;

    let failed = |cause: &dyn std::fmt::Display| {
        Error::failed(t!("skill-cannot-load", name = listed.name, cause))
    };
    let causes = || join(&diagnostics, &t!("common-semicolon"));
    let wit::Skill { summary, content } = answer.ok_or_else(|| failed(&causes()))?;
    let now = stamp(plugin, summary, &mut files).map_err(|cause| failed(&cause))?;
    if now.name != listed.name {
        // What its instances remember of the file is evidently wrong too.
        plugin.discard_instances();
        return Err(Error::conflict(t!(
            "skill-renamed",
            old = listed.name,
            new = excerpt(&now.name, 80)
        )));
    }
    let Skill {
        description,
        invocation,
        when_to_use,
        metadata,
        ..
    } = now;
    Ok(LoadedSkill {
        skill: Skill {
            description,
            invocation,
            when_to_use,
            metadata,
            ..listed.clone()
        },
        content,
    })
}

pub fn files(plugin: &Plugin, probe: Option<&Probe>) -> Files {
    let reach = if probe.is_some() {
        Reach::Project
    } else {
        Reach::Host
    };
    plugin
        .spec
        .files(reach, probe.map(|probe| probe.project.clone()))
}

fn job<'a>(hook: Hook, plugin: &Plugin, probe: Option<&'a Probe>) -> Job<'a> {
    Job::new(
        hook,
        probe.map_or(Whence::Nowhere, |probe| Whence::Project(&probe.key)),
        files(plugin, probe),
    )
}

/// Gives a guest's summary the source, rank and path that the host knows to be true.
fn stamp(plugin: &Arc<Plugin>, summary: wit::Summary, files: &mut Files) -> Result<Skill, Cause> {
    let limits = &plugin.spec.limits;
    limits.check(
        Limit::Summary,
        lazy_t!("skill-its-description"),
        description_bytes(&summary),
    )?;
    let wit::Summary {
        name,
        description,
        when_to_use,
        metadata,
        model_invocable,
        user_invocable,
        rank,
        file,
    } = summary;
    let parse = |json: String| serde_json::from_str(&json).ok();
    if metadata
        .as_ref()
        .is_some_and(|json| json.len() > MAX_METADATA)
    {
        return Err(t!("skill-metadata-too-large").into());
    }
    let metadata = metadata
        .map(|json| parse(json).ok_or_else(|| t!("skill-metadata-not-an-object")))
        .transpose()?;
    let summary = Summary {
        name,
        description,
        when_to_use,
        metadata,
        invocation: Invocation {
            model_invocable,
            user_invocable,
        },
    };

    let location = file.map(Location::from);
    let path = location
        .as_ref()
        .map(|location| {
            files
                .shown(location)
                .ok_or_else(|| t!("skill-file-outside-mounts"))
        })
        .transpose()?;
    let source = source(
        plugin,
        location.as_ref().map_or("", |location| &location.mount),
    );
    let file = location.map(|location| File {
        has_own_folder: match location.path.rsplit_once('/') {
            Some(_) if plugin.program.is_a_strangers() => true,
            parts => parts
                .map_or(&*location.path, |(_, name)| name)
                .eq_ignore_ascii_case("SKILL.md"),
        },
        found: path.as_ref().and_then(|path| {
            let (is_local, real) = files.identity(&location.mount, path)?;
            let is_shown = path.to_str().is_some_and(|path| real.as_os_str() == path);
            Some((is_local, (!is_shown).then(|| real.to_owned())))
        }),
        location,
    });
    let rank = rank.max(plugin.spec.manifest.best_rank().unwrap_or(DEFAULT_RANK));
    let skill = Skill::new(
        summary,
        plugin.name(),
        source,
        rank,
        Origin::Plugin {
            plugin: plugin.clone(),
            reach: files.reach,
            file,
        },
    )?;
    Ok(Skill {
        path: path.map(|path| path.to_string_lossy().into()),
        ..skill
    })
}

fn description_bytes(summary: &wit::Summary) -> usize {
    summary.description.len() + summary.when_to_use.as_ref().map_or(0, String::len)
}

fn source(plugin: &Plugin, mount: &str) -> String {
    let declared = mount.split('/').next().unwrap_or_default();
    plugin
        .spec
        .manifest
        .reserved
        .sources
        .get(declared)
        .cloned()
        .unwrap_or_else(|| format!("plugin:{}", plugin.name()))
}

/// The mounts that the call looked into.
fn roots(plugin: &Plugin, files: &mut Files) -> Vec<Root> {
    let mounts: Vec<_> = files
        .visible()
        .map(|mount| Location {
            mount: mount.name.clone(),
            path: String::new(),
        })
        .collect();
    let root = |mount: Location| {
        let state = match files.seen(&mount)? {
            Ok(_) => RootState::Present,
            Err(FsError::Absent | FsError::Dangling) => RootState::Missing,
            Err(_) => RootState::Unreadable,
        };
        let path = files.shown(&mount)?.display().to_string();
        Some(Root {
            provider: plugin.name().to_owned(),
            source: source(plugin, &mount.mount),
            path,
            state,
        })
    };
    mounts.into_iter().filter_map(root).collect()
}
