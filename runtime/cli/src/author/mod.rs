//! The commands for plugin authors: `plugin new`, `build`, `test`, `dev` and `pack`.

mod build;
mod dev;
mod expect;
mod new;
mod scenario;
mod sources;
mod test;

use std::path::Path;

use serde_json::json;
use stockade_host::{Candidate, Fetch, Runtime};

use crate::args::Author;
use crate::invocation::options;
use crate::output::{Done, Failure, Output, PLAIN, with_progress};

pub async fn run(command: Author, runtime: &Runtime, output: Output) -> Done {
    match command {
        Author::New { dir, kind, lang } => new::run(&dir, kind, lang, runtime, output),
        Author::Build { dir } => {
            let consent = build::run(&dir).await?.consent;
            let component = dir.join(stockade_host::install::COMPONENT_FILE).display().to_string();
            output.show(&json!({ "component": component, "consent": consent }), [], |page| {
                page.line(PLAIN, format!("Built {component}."))
            })
        }
        Author::Test { dir } => test::run(&dir, runtime, output).await,
        Author::Dev { dir, yes } => dev::run(&dir, yes, runtime, output).await,
        Author::Pack { dir } => {
            let candidate = build::if_stale(&dir).await?;
            let archive = dir.join(format!("{}-{}.tgz", candidate.consent.name, candidate.consent.version));
            std::fs::write(&archive, candidate.to_tgz()?).map_err(stockade_host::Error::on(&archive))?;
            let (archive, sha256) = (archive.display().to_string(), check(&archive).await?.consent.sha256);
            output.show(&json!({ "archive": archive, "sha256": sha256 }), [], |page| {
                page.line(PLAIN, format!("Wrote {archive}, SHA-256 {sha256}."))
            })
        }
    }
}

/// Checks a package exactly as `add` would, by installing it into a scratch profile. That also caches its code.
async fn check(package: &Path) -> Result<Candidate, Failure> {
    let scratch = tempfile::tempdir()?;
    let runtime = Runtime::new(stockade_host::Options { scratch: Some(scratch.path().into()), ..options() })?;
    let candidate = with_progress("Compiling", runtime.prepare(&fetch(package))).await?;
    runtime.install(&candidate).await?;
    Ok(candidate)
}

/// A path is never taken for another kind of source, whatever it is called.
fn fetch(package: &Path) -> Fetch {
    Fetch {
        source: std::path::absolute(package).unwrap_or_else(|_| package.into()).display().to_string(),
        ..Fetch::default()
    }
}
