//! Live progress on a terminal. In a pipe or a log it prints nothing.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish};

/// Clears its line when it is dropped.
pub struct Spinner(ProgressBar);

impl Spinner {
    pub fn start() -> Self {
        let bar = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(100));
        }
        Self(bar)
    }

    pub fn show(&self, step: &str) {
        self.0.set_message(step.to_owned());
    }
}
