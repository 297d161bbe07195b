//! The `stockade` command: a thin layer over `stockade-host`.

mod args;
mod commands;
mod invocation;
mod output;
mod serve;
mod table;

use std::process::ExitCode;

fn main() -> ExitCode {
    commands::run(args::Args::of_process())
}
