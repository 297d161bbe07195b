//! Suspends a plugin that keeps failing, for longer each time.

use std::time::{Duration, Instant};

use serde::Serialize;

const FAILURES_BEFORE_SUSPENSION: u32 = 3;
const FIRST_SUSPENSION: Duration = Duration::from_secs(10);
const LONGEST_SUSPENSION: Duration = Duration::from_secs(600);

/// How a plugin is doing, from best to worst.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum HealthState {
    /// Its latest call, if there was one, succeeded.
    #[default]
    Ok,
    /// Its latest call failed.
    Failing,
    /// It failed three times in a row in some workspace, and is not called there for a while.
    Suspended,
    /// Its package or component was refused.
    Unloadable,
}

/// A plugin's state, and why.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Health {
    /// How it is doing.
    pub state: HealthState,
    /// The latest failure.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

/// The run of failures of one plugin in one workspace.
#[derive(Default)]
pub struct Failures {
    in_a_row: u32,
    latest: String,
    suspended_until: Option<Instant>,
}

impl Failures {
    /// Counts a failure, and returns the length of the suspension if it begins one.
    pub fn add(&mut self, cause: &str, now: Instant) -> Option<Duration> {
        // Calls that were already under way do not lengthen a suspension.
        if self.suspension(now).is_some() {
            return None;
        }
        self.in_a_row = self.in_a_row.saturating_add(1);
        self.latest = cause.to_owned();
        let doublings = self.in_a_row.checked_sub(FAILURES_BEFORE_SUSPENSION)?;
        let length = (FIRST_SUSPENSION * (1 << doublings.min(16))).min(LONGEST_SUSPENSION);
        self.suspended_until = Some(now + length);
        Some(length)
    }

    /// Ends the run, unless the call was already under way when a suspension began.
    pub fn add_success(&mut self, started: Instant) {
        if self.suspended_until.is_none_or(|until| until <= started) {
            *self = Self::default();
        }
    }

    pub fn is_empty(&self) -> bool {
        self.in_a_row == 0
    }

    /// Why the plugin must not be called now, if it must not.
    pub fn suspension(&self, now: Instant) -> Option<String> {
        self.suspended_until.filter(|until| now < *until)?;
        Some(format!("suspended after {} failures in a row; the last: {}", self.in_a_row, self.latest))
    }

    pub fn health(&self, now: Instant) -> Health {
        match self.suspension(now) {
            Some(reason) => Health { state: HealthState::Suspended, reason: Some(reason) },
            None if self.in_a_row > 0 => Health { state: HealthState::Failing, reason: Some(self.latest.clone()) },
            None => Health::default(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_third_failure_suspends_and_each_further_one_doubles_the_wait() {
        let (mut failures, mut now) = (Failures::default(), Instant::now());
        assert_eq!([failures.add("a", now), failures.add("b", now)], [None, None]);
        for seconds in [10, 20, 40, 80, 160, 320, 600, 600] {
            assert_eq!(failures.add("it trapped", now), Some(Duration::from_secs(seconds)));
            assert_eq!(failures.add("late", now), None);
            now += Duration::from_secs(seconds - 1);
            assert!(failures.suspension(now).unwrap().ends_with("it trapped"));
            now += Duration::from_secs(1);
            assert_eq!(failures.health(now).state, HealthState::Failing);
        }
    }

    #[test]
    fn a_success_ends_a_run_of_failures_but_not_a_suspension() {
        let (mut failures, now) = (Failures::default(), Instant::now());
        let length = ["a", "b", "c"].map(|cause| failures.add(cause, now))[2].unwrap();
        failures.add_success(now);
        assert_eq!(failures.health(now).state, HealthState::Suspended);
        failures.add_success(now + length);
        assert_eq!(failures.health(now + length).state, HealthState::Ok);
    }
}
