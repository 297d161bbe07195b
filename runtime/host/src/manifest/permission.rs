//! Permissions, and the plain words in which the user is asked for them.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{AnchorName, DEFAULT_RANK, Manifest, MountRequest, Text};

/// One thing that can be granted or revoked.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum Permission {
    /// Offer skills.
    Skills,
    /// Add to the system prompt.
    Prompt,
    /// Put a reminder before the model.
    Remind,
    /// End a turn.
    Stop,
    /// Use the mount of this name.
    Mount(String),
}

const PLAIN: [(Permission, &str); 4] = [
    (Permission::Skills, "skills"),
    (Permission::Prompt, "prompt"),
    (Permission::Remind, "remind"),
    (Permission::Stop, "stop"),
];

impl fmt::Display for Permission {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Mount(name) => write!(f, "mount:{name}"),
            plain => f.write_str(PLAIN.iter().find(|(known, _)| known == plain).map_or("", |(_, id)| id)),
        }
    }
}

impl From<Permission> for String {
    fn from(permission: Permission) -> Self {
        permission.to_string()
    }
}

impl TryFrom<String> for Permission {
    type Error = String;

    fn try_from(id: String) -> Result<Self, String> {
        match id.split_once(':') {
            Some(("mount", name)) => Some(Self::Mount(name.into())),
            _ => PLAIN.into_iter().find(|(_, known)| *known == id).map(|(permission, _)| permission),
        }
        .ok_or_else(|| format!("{id:?} is not a permission"))
    }
}

/// A permission as a manifest asks for it. The words hold everything that it would allow, so two
/// requests are equal only if they allow the same.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Request {
    /// What is asked for.
    pub id: Permission,
    /// What that lets the plugin do.
    pub text: Text,
}

impl Manifest {
    /// Everything that it asks for.
    pub fn requests(&self) -> Vec<Request> {
        let asked = &self.permissions;
        let plain = [
            (asked.prompt, Permission::Prompt, "Add text to the model's system prompt", "向模型的系统提示词添加文字"),
            (
                asked.remind,
                Permission::Remind,
                "Give the model reminders between steps, seeing tool names and timing but no text",
                "在步骤之间提醒模型（可见工具名称和时间，不可见文字内容）",
            ),
            (asked.stop, Permission::Stop, "Stop a turn", "终止一轮对话"),
        ];
        let skills = self.best_rank().map(|rank| Request { id: Permission::Skills, text: describe_skills(rank) });
        let plain = plain
            .into_iter()
            .filter(|(asked, ..)| *asked)
            .map(|(_, id, en, zh)| Request { id, text: Text::new(en, zh) });
        let mounts = self
            .mounts
            .iter()
            .map(|(name, mount)| Request { id: Permission::Mount(name.clone()), text: describe_mount(mount) });
        skills.into_iter().chain(plain).chain(mounts).collect()
    }
}

fn describe_skills(rank: u32) -> Text {
    if rank >= DEFAULT_RANK {
        Text::new(
            format!("Offer the model skills, which never replace your own (rank {rank})"),
            format!("向模型提供技能，不会取代你自己的技能（优先级 {rank}）"),
        )
    } else {
        Text::new(
            format!("Offer the model skills, which can replace your own of the same name (rank {rank})"),
            format!("向模型提供技能，可能取代你自己的同名技能（优先级 {rank}）"),
        )
    }
}

fn describe_mount(mount: &MountRequest) -> Text {
    let below_anchor = mount.anchor.map(|anchor| {
        let (en, zh) = match anchor {
            AnchorName::Project => ("each project that you work in", "你使用的每个项目"),
            AnchorName::DshHome => ("dsh's home", " dsh 主目录"),
            AnchorName::AgentsHome => ("the agents home", " agents 主目录"),
            AnchorName::DshBundled => ("dsh's bundled skills", " dsh 附带的技能"),
            AnchorName::Package => ("its own package", "其自身安装包"),
        };
        match mount.path.as_str() {
            "" => (format!("every file in {en}"), format!("{zh}中的所有文件")),
            path => (format!("{path:?} in {en}"), format!("{zh}中的 {path:?}")),
        }
    });
    let at_setting = mount.setting.as_ref().map(|key| {
        (format!("the paths that you put in its setting `{key}`"), format!("你在其设置 `{key}` 中指定的路径"))
    });
    let (en, zh): (Vec<_>, Vec<_>) = at_setting.into_iter().chain(below_anchor).unzip();
    let (links_en, links_zh) = match (mount.links, mount.anchor) {
        (false, _) => ("", ""),
        (true, Some(AnchorName::Project)) if mount.setting.is_none() => {
            (", and what links there point at within the project", "，以及其中的链接在项目内指向的内容")
        }
        (true, _) => (
            ", and the folders and Markdown files that links there point at",
            "，以及其中的链接指向的文件夹和 Markdown 文件",
        ),
    };
    Text::new(format!("Read {}{links_en}", en.join(" or else ")), format!("读取{}{links_zh}", zh.join("，未指定时为")))
}
