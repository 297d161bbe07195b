//! One vocabulary for the tools of every harness.

use std::sync::LazyLock;

use serde_json::Value;

use super::Harness;
use super::description::{Input, Purpose, Tool};
use crate::json::parse_json;

const PATCH_HEADINGS: [&str; 4] = [
    "*** Add File:",
    "*** Update File:",
    "*** Delete File:",
    "*** Move to:",
];

/// What sort of thing a call does, whatever its harness calls the tool.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum ToolKind {
    /// It runs a command.
    Shell,
    /// It reads files.
    Read,
    /// It writes a whole file.
    Write,
    /// It changes part of a file.
    Edit,
    /// It looks for files, or for text in them.
    Search,
    /// It gets something from the web.
    Fetch,
    /// It writes the todo list.
    Todo,
    /// Anything else, such as a plugin's tool.
    #[default]
    Other,
}

/// A call, in the same terms for every harness.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ToolUse {
    /// What sort of thing it does.
    pub kind: ToolKind,
    /// The command, if it runs one.
    pub command: Option<String>,
    /// The files and folders that it names, as the model wrote them.
    pub paths: Vec<String>,
    /// The arguments without labels and time-outs, as JSON with sorted keys. Other text is only
    /// trimmed.
    pub essentials: Option<String>,
}

/// The tools that have one name in any letter case. Their arguments may differ by harness.
#[derive(Clone, Copy)]
pub(crate) struct Namesakes(&'static [&'static Tool]);

impl Namesakes {
    pub fn of(name: &str) -> Self {
        static ALL: LazyLock<Vec<(&str, Vec<&Tool>)>> = LazyLock::new(|| {
            let mut all: Vec<(&str, Vec<_>)> = Vec::new();
            for tool in known() {
                match (all.iter_mut()).find(|(name, _)| name.eq_ignore_ascii_case(tool.name)) {
                    Some((_, namesakes)) => namesakes.push(tool),
                    None => all.push((tool.name, vec![tool])),
                }
            }
            all
        });
        let found = (ALL.iter()).find(|(known, _)| known.eq_ignore_ascii_case(name));
        Self(found.map_or(&[], |(_, namesakes)| namesakes))
    }

    /// What sort of thing a call does. For a few tools, that depends on whether it `has` an
    /// argument with a certain text.
    pub fn kind(self, has: impl Fn(&str, &str) -> bool) -> ToolKind {
        let mut purpose = None;
        for tool in self.0 {
            purpose = purpose.or(tool.purposes.first());
            if let Input::Action(key, actions) = tool.input {
                let picked = actions.iter().find(|(action, _)| has(key, action));
                purpose = picked.map(|(_, picked)| picked).or(purpose);
            }
        }
        purpose.copied().map(kind_of).unwrap_or_default()
    }

    /// Whether an argument only labels the call or times it.
    pub fn is_label(self, key: &str) -> bool {
        self.0.iter().any(|tool| tool.labels.contains(&key))
    }
}

/// What a call of the tool `name` amounts to. Without its `arguments`, only the kind is known.
pub fn describe(name: &str, arguments: Option<&str>) -> ToolUse {
    let namesakes = Namesakes::of(name);
    let mut described = ToolUse {
        kind: namesakes.kind(|_, _| false),
        ..ToolUse::default()
    };
    match arguments.map(|text| parse_json(text.as_bytes())) {
        Some(Ok(mut fields)) => {
            described.kind = namesakes.kind(|key, text| fields[key] == text);
            for tool in namesakes.0 {
                let text = |key: &str| fields[key].as_str();
                match tool.input {
                    Input::Command(key) => described.command = text(key).map(String::from),
                    Input::Patch(key) => described
                        .paths
                        .extend(text(key).into_iter().flat_map(patched_files)),
                    _ => {}
                }
                described
                    .paths
                    .extend(tool.paths.iter().flat_map(|key| strings(&fields[*key])));
            }
            if let Some(fields) = fields.as_object_mut() {
                fields.retain(|key, _| !namesakes.is_label(key));
            }
            fields.sort_all_objects();
            described.essentials = Some(fields.to_string());
        }
        _ => described.essentials = arguments.map(|text| text.trim().into()),
    }
    described.paths.sort();
    described.paths.dedup();
    described
}

/// Whether two names are one in another letter case, or stand for tools with a purpose in common.
pub(crate) fn are_the_same(one: &str, other: &str) -> bool {
    let purposes = |name| Namesakes::of(name).0.iter().flat_map(|tool| tool.purposes);
    one.eq_ignore_ascii_case(other)
        || purposes(one).any(|purpose| purposes(other).any(|shared| shared == purpose))
}

/// `names`, and then every other name of the same tools, as its harness spells it.
pub(crate) fn with_other_names(names: &[String]) -> Vec<String> {
    let mut all = names.to_vec();
    for tool in known().filter(|tool| names.iter().any(|name| are_the_same(name, tool.name))) {
        if !all.iter().any(|name| name == tool.name) {
            all.push(tool.name.into());
        }
    }
    all
}

fn known() -> impl Iterator<Item = &'static Tool> {
    Harness::ALL.into_iter().flat_map(|harness| harness.tools)
}

fn kind_of(purpose: Purpose) -> ToolKind {
    match purpose {
        Purpose::Shell => ToolKind::Shell,
        Purpose::Read => ToolKind::Read,
        Purpose::Write => ToolKind::Write,
        Purpose::Edit => ToolKind::Edit,
        Purpose::Grep | Purpose::Glob => ToolKind::Search,
        Purpose::Fetch | Purpose::WebSearch => ToolKind::Fetch,
        Purpose::Todo => ToolKind::Todo,
    }
}

fn patched_files(patch: &str) -> impl Iterator<Item = String> {
    let named = |line: &str| {
        Some(
            PATCH_HEADINGS
                .iter()
                .find_map(|heading| line.trim().strip_prefix(heading))?
                .trim()
                .into(),
        )
    };
    patch.lines().filter_map(named)
}

fn strings(value: &Value) -> impl Iterator<Item = String> {
    value
        .as_array()
        .into_iter()
        .flatten()
        .chain([value])
        .filter_map(|item| item.as_str().map(String::from))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_command_is_described_alike_in_every_harness() {
        let calls = [
            (
                "bash",
                r#"{"description": "List", "command": "ls", "timeoutMs": 5}"#,
            ),
            ("Bash", r#"{"command": "ls", "timeout": 9}"#),
            (
                "run_shell_command",
                r#"{"command": "ls", "description": "Look"}"#,
            ),
        ];
        let (command, essentials) = (Some("ls".into()), Some(r#"{"command":"ls"}"#.into()));
        let expected = ToolUse {
            kind: ToolKind::Shell,
            command,
            paths: Vec::new(),
            essentials,
        };
        assert_eq!(
            calls.map(|(name, arguments)| describe(name, Some(arguments))),
            [(); 3].map(|()| expected.clone())
        );
    }

    #[test]
    fn paths_are_found_under_each_harnesss_key_and_in_a_patch() {
        let patch = r#"{"command": "*** Begin Patch\n*** Update File: a\n*** Move to: b\n+*** Add File: c\n*** End Patch"}"#;
        for (name, arguments, kind, paths) in [
            ("read", r#"{"file_path": "a"}"#, ToolKind::Read, "a"),
            ("read", r#"{"filePath": "a"}"#, ToolKind::Read, "a"),
            (
                "read_many_files",
                r#"{"include": ["a", "b"]}"#,
                ToolKind::Read,
                "a b",
            ),
            (
                "str_replace_editor",
                r#"{"command": "view", "path": "a"}"#,
                ToolKind::Read,
                "a",
            ),
            (
                "str_replace_editor",
                r#"{"command": "insert", "path": "a"}"#,
                ToolKind::Edit,
                "a",
            ),
            ("apply_patch", patch, ToolKind::Edit, "a b"),
            ("Grep", "[1]", ToolKind::Search, ""),
            ("write", "{broken", ToolKind::Write, ""),
            ("remember", r#"{"path": "a"}"#, ToolKind::Other, ""),
        ] {
            let described = describe(name, Some(arguments));
            assert_eq!(
                (
                    described.kind,
                    described.paths.join(" ").as_str(),
                    described.command
                ),
                (kind, paths, None)
            );
        }
    }

    #[test]
    fn tools_are_the_same_by_purpose_and_not_merely_by_kind() {
        for (one, other) in [
            ("bash", "run_shell_command"),
            ("write", "apply_patch"),
            ("Remember", "REMEMBER"),
        ] {
            assert!(
                are_the_same(one, other) && are_the_same(other, one),
                "{one} {other}"
            );
        }
        for (one, other) in [
            ("grep", "glob"),
            ("write", "edit"),
            ("run_code", "subagent"),
            ("remember", "forget"),
        ] {
            assert!(!are_the_same(one, other), "{one} {other}");
        }
    }
}
