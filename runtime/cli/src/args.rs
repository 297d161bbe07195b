//! The command line as it is typed. The comments here are its help text.

use std::path::PathBuf;

use clap::{CommandFactory, Parser, Subcommand};

/// Runs an agent harness's skills, rules and guards as sandboxed WebAssembly plugins
#[derive(Parser)]
#[command(name = "stockade", version)]
pub struct Args {
    #[command(flatten)]
    pub global: Global,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Global options")]
pub struct Global {
    /// Working directory, inside the workspace [default: the current one, or the workspace's top]
    #[arg(long, global = true, value_name = "DIR")]
    pub cwd: Option<PathBuf>,
    /// A folder, ssh://[user@]host[:port]/path or exec:COMMAND [default: this machine]
    #[arg(long, global = true, value_name = "W")]
    pub workspace: Option<String>,
    /// A separate set of plugins, grants and settings
    #[arg(long, global = true, value_name = "NAME", default_value = "default")]
    pub profile: String,
    /// One setting for this run; lists are JSON
    #[arg(long, global = true, value_name = "PLUGIN.KEY=VALUE", value_parser = key_and_value)]
    pub set: Vec<(String, String)>,
    /// Print one JSON document
    #[arg(long, global = true)]
    pub json: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// The skill catalog
    #[command(subcommand)]
    Skills(Skills),
    /// Print the system-prompt sections, in order
    Prompt,
    /// Print what the pre-step plugins would have said in a dsh session log
    Replay {
        /// A .jsonl or .jsonl.zstd file, or - for standard input
        log: PathBuf,
    },
    /// Settings, as PLUGIN.KEY
    #[command(subcommand)]
    Config(Config),
    /// Speak JSON-RPC 2.0 on standard input and output, for a harness
    Serve,
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

#[derive(Subcommand)]
pub enum Skills {
    /// List the skills that the model would be offered
    List,
    /// Print one skill with its body
    Show { name: String },
    /// Show the roots searched, who won each name and why, and what was repaired or skipped
    Explain { name: Option<String> },
    /// Print a line each time the catalog changes
    Watch,
}

#[derive(Subcommand)]
pub enum Config {
    /// Print one setting's value
    Get { key: String },
    /// Check a value and store it
    Set {
        key: String,
        /// Read by the setting's type; lists are JSON
        #[arg(allow_hyphen_values = true)]
        value: String,
    },
    /// Return a setting to its default
    Unset { key: String },
    /// List the settings with their values
    List {
        /// Also the limits that are at their defaults
        #[arg(long)]
        all: bool,
    },
}

impl Args {
    /// Parses the process's arguments, or exits with the usage.
    pub fn of_process() -> Self {
        let mut args = Self::parse();
        if !args.global.set.is_empty() {
            args.global.set = every_set();
        }
        args
    }
}

/// clap keeps a global option's values from one side of a subcommand only. So `--set` is read again,
/// as an ordinary option of every level.
fn every_set() -> Vec<(String, String)> {
    fn at_every_level(command: clap::Command, set: &clap::Arg) -> clap::Command {
        command.mut_subcommands(|subcommand| at_every_level(subcommand.arg(set), set))
    }
    let command = Args::command().mut_arg("set", |set| set.global(false));
    let Some(set) = command.get_arguments().find(|arg| arg.get_id() == "set").cloned() else { return Vec::new() };
    let matches = at_every_level(command, &set).get_matches();
    let levels = std::iter::successors(Some(&matches), |level| Some(level.subcommand()?.1));
    levels.flat_map(|level| level.get_many("set").into_iter().flatten().cloned()).collect()
}

fn key_and_value(typed: &str) -> Result<(String, String), String> {
    let (key, value) = typed.split_once('=').ok_or("write it as PLUGIN.KEY=VALUE, such as guards.repeatLimit=3")?;
    Ok((key.trim().to_owned(), value.to_owned()))
}
