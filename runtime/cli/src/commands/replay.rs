//! `replay`: runs the pre-step hooks over a dsh log, as if they had been there.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use serde::Serialize;
use stockade_host::steps::dsh::Item;
use stockade_host::steps::log::LogReader;
use stockade_host::steps::{Action, Happening, Verdict};
use stockade_host::{Diagnostic, Session};

use crate::invocation::Invocation;
use crate::output::{DIM, Done, Output, count, with_progress};

#[derive(Default, Serialize)]
struct Report {
    steps: usize,
    verdicts: Vec<Said>,
    diagnostics: Vec<Diagnostic>,
}

#[derive(Serialize)]
struct Said {
    turn: u32,
    step: u32,
    #[serde(flatten)]
    verdict: Verdict,
}

pub async fn run(log: &Path, Invocation { runtime, place }: &Invocation, output: Output) -> Done {
    let mut report = Report { diagnostics: runtime.diagnostics(), ..Report::default() };
    let session = runtime.session(place.clone())?;
    let replayed = async {
        replay(LogReader::new(open(log).map_err(|cause| cause.to_string())?, &runtime.limits())?, session, &mut report)
            .await
    };
    let ending = match with_progress("Replaying", replayed).await {
        Ok(None) => None,
        Ok(Some(line)) => Some(Diagnostic::warning(format!(
            "the log breaks off at line {line}, as a live or crashed session's can; the steps before are replayed"
        ))),
        Err(cause) => Some(Diagnostic::error(cause)),
    };
    report.diagnostics.extend(ending.map(|diagnostic| diagnostic.at(log)));

    output.show(&report, &report.diagnostics, |page| {
        let row = |Said { turn, step, verdict }: &Said| {
            let action = if verdict.action == Action::Stop { "stop" } else { "remind" };
            [
                turn.to_string(),
                step.to_string(),
                format!("{}/{}", verdict.plugin, verdict.rule),
                action.into(),
                verdict.text.clone(),
            ]
        };
        if !report.verdicts.is_empty() {
            page.table(["TURN", "STEP", "RULE", "ACTION", "TEXT"], report.verdicts.iter().map(row));
        }
        page.line(DIM, format!("{}, {}", count(report.steps, "step"), count(report.verdicts.len(), "verdict")));
    })
}

fn open(log: &Path) -> io::Result<Box<dyn Read + Send>> {
    if log == "-" {
        return Ok(Box::new(io::stdin()));
    }
    // Opening a FIFO would wait for a writer that may never come.
    if !log.metadata()?.is_file() {
        return Err(io::Error::other("it is not a regular file; to read a pipe, give - and use standard input"));
    }
    Ok(Box::new(File::open(log)?))
}

/// Returns the line at which the log is torn, if it is.
async fn replay(mut log: LogReader<'_>, mut session: Session, report: &mut Report) -> Result<Option<usize>, String> {
    let mut is_stopped = false;
    while let Some(items) = log.next_items()? {
        for item in items {
            match item {
                Item::Event(event) => {
                    report.steps += usize::from(matches!(event.what, Happening::Reply { .. }));
                    is_stopped &= event.what != Happening::TurnStart;
                    if !is_stopped {
                        session.record(event);
                    }
                }
                // After a stop, the rest of the turn would not have happened.
                Item::Step(_) if is_stopped => {}
                Item::Step(next) => {
                    let decision = session.rehearse(next).await;
                    is_stopped = decision.verdicts.iter().any(|verdict| verdict.action == Action::Stop);
                    report.verdicts.extend(decision.verdicts.into_iter().map(|verdict| Said {
                        turn: next.turn,
                        step: next.step,
                        verdict,
                    }));
                    Diagnostic::add_new(&mut report.diagnostics, decision.diagnostics);
                }
            }
        }
        // Reading blocks, so without this the spinner would never get its turn.
        tokio::task::coop::consume_budget().await;
    }
    Ok(log.torn_at())
}
