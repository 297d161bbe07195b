//! `silent-step`: too many steps in a row without visible text.

use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
pub struct SilentSteps {
    run: u64,
    fired: bool,
}

impl SilentSteps {
    pub fn step(&mut self, has_text: bool) {
        if has_text {
            *self = Self::default();
        } else {
            self.run += 1;
        }
    }

    /// The length of the run, once for each run that reaches `limit`.
    pub fn check(&mut self, limit: u64) -> Option<u64> {
        let due = limit > 0 && self.run >= limit && !self.fired;
        self.fired |= due;
        due.then_some(self.run)
    }
}
