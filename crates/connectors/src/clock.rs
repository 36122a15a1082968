use std::time::Duration;

use async_trait::async_trait;
use chrono::Utc;
use domain::{Time, time::Clock};

/// A timer stops while the machine sleeps, so a long wait is many short ones against the wall clock.
const STEP: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, Default)]
pub struct SystemClock;

#[async_trait]
impl Clock for SystemClock {
    fn now(&self) -> Time {
        Utc::now()
    }

    async fn sleep_until(&self, time: Time) {
        while let Ok(left) = (time - self.now()).to_std() {
            tokio::time::sleep(left.min(STEP)).await;
        }
    }
}
