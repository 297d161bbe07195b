//! `plugin list`, `show`, `enable`, `disable`, `grant`, `revoke` and `remove`.

use serde_json::json;
use stockade_host::{Diagnostic, HealthState, PluginInfo, Runtime};

use super::install;
use crate::args::Plugin;
use crate::author;
use crate::output::{BOLD, DIM, Done, Output, PLAIN, Page, YELLOW};

pub async fn run(command: Plugin, runtime: &Runtime, output: Output) -> Done {
    match command {
        Plugin::Add { source, name, terms } => install::add(source, name, terms, runtime, output).await,
        Plugin::Update { name, source, terms } => install::update(name, source, terms, runtime, output).await,
        Plugin::List => list(runtime, output),
        Plugin::Show { name } => show(&name, &runtime.diagnostics(), runtime, output),
        Plugin::Enable { name } => switch(&name, true, runtime, output),
        Plugin::Disable { name } => switch(&name, false, runtime, output),
        Plugin::Grant { name, permissions } => set_granted(&name, &permissions, true, runtime, output),
        Plugin::Revoke { name, permissions } => set_granted(&name, &permissions, false, runtime, output),
        Plugin::Remove { name, delete_data } => {
            let has_data = runtime.remove(&name, delete_data)?;
            output.show(&json!({ "removed": name, "dataKept": has_data }), [], |page| {
                page.line(PLAIN, format!("Removed {name}."));
                if has_data {
                    page.line(
                        DIM,
                        format!("Its private data is kept. `stockade plugin remove {name} --delete-data` deletes it."),
                    );
                }
            })
        }
        Plugin::Author(command) => author::run(command, runtime, output).await,
    }
}

fn list(runtime: &Runtime, output: Output) -> Done {
    let (plugins, diagnostics) = (runtime.plugins(), runtime.diagnostics());
    output.show(&json!({ "plugins": plugins, "diagnostics": diagnostics }), &diagnostics, |page| {
        let row = |plugin: &PluginInfo| {
            let about = plugin.health.reason.as_ref().unwrap_or(&plugin.description.en).clone();
            [plugin.name.clone(), plugin.version.clone(), state(plugin).into(), source(plugin).into(), about]
        };
        page.table(["NAME", "VERSION", "STATE", "SOURCE", "ABOUT"], plugins.iter().map(row));
    })
}

fn show(name: &str, diagnostics: &[Diagnostic], runtime: &Runtime, output: Output) -> Done {
    let plugin = runtime.plugin(name)?;
    output.show(&plugin, diagnostics, |page| {
        page.put(BOLD, format!("{name} {}", plugin.version)).line(PLAIN, format!("  {}", plugin.description.en));
        let reason = plugin.health.reason.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default();
        field(page, "State", &format!("{}{reason}", state(&plugin)));
        field(page, "Source", source(&plugin));
        plugin.sha256.iter().for_each(|sha256| field(page, "SHA-256", sha256));
        field(page, "Log", &runtime.log_file(name).display().to_string());
        page.end_line();
        page.line(BOLD, "Permissions");
        let width = plugin.permissions.iter().map(|grant| grant.request.id.to_string().len()).max().unwrap_or(0);
        for grant in &plugin.permissions {
            page.put(DIM, format!("  {:width$}  ", grant.request.id.to_string()));
            page.put(YELLOW, if grant.granted { "" } else { "(revoked) " }).line(PLAIN, &grant.request.text.en);
        }
        if !plugin.settings.is_empty() {
            page.end_line();
            page.table(["SETTING", "VALUE", "MEANING"], plugin.settings.iter().map(super::config::row));
        }
    })
}

fn switch(name: &str, enabled: bool, runtime: &Runtime, output: Output) -> Done {
    runtime.plugin(name)?;
    runtime.set_typed(&format!("{name}.enabled"), &enabled.to_string())?;
    let plugin = runtime.plugin(name)?;
    output.show(&plugin, [], |page| {
        page.line(PLAIN, format!("{name} is {}.", if enabled { "enabled" } else { "disabled" }))
    })
}

fn set_granted(name: &str, permissions: &[String], granted: bool, runtime: &Runtime, output: Output) -> Done {
    permissions.iter().try_for_each(|permission| runtime.set_granted(name, permission, granted))?;
    show(name, &[], runtime, output)
}

fn field(page: &mut Page, label: &str, value: &str) {
    page.put(DIM, format!("  {label:8} ")).line(PLAIN, value);
}

fn source(plugin: &PluginInfo) -> &str {
    plugin.source.as_deref().unwrap_or("built in")
}

fn state(plugin: &PluginInfo) -> &'static str {
    match plugin.health.state {
        _ if !plugin.enabled => "disabled",
        HealthState::Ok => "enabled",
        HealthState::Failing => "failing",
        HealthState::Suspended => "suspended",
        HealthState::Unloadable => "unloadable",
    }
}
