//! Carries messages to channels and keeps no record, so it still works when the disk or the ledgers do not.

use std::{path::Path, time::Duration};

use domain::{
    evidence::Clearance,
    rules::delivery::{Channel, Delivery, Topic},
    secrets::Secrets,
    source::Problem,
    time::Clock,
};
use futures::future::join_all;
use publisher::channels::{self, Message, Receipt, SendError, Setup};

/// Between tries at a service that is unavailable and has not said for how long.
const PAUSES: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(4)];
/// A service that asks for longer is left to a later round.
const LONGEST_PAUSE: Duration = Duration::from_secs(30);

#[derive(Clone, Copy)]
pub struct Courier<'a> {
    pub rules: &'a Delivery,
    pub secrets: &'a Secrets,
    pub desk: &'a Path,
    pub clock: &'a dyn Clock,
}

/// Something wrong, for a notice.
pub struct Fault {
    pub summary: String,
    /// May quote the desk's files, so it needs internal clearance.
    pub detail: String,
}

impl Courier<'_> {
    /// Tries again only where it is certain that nothing was posted.
    pub async fn send(&self, channel: &Channel, message: &Message) -> Result<Receipt, SendError> {
        let channel = channels::open(&channel.service, self.setup())?;
        self.patiently(async || channel.send(message).await).await
    }

    /// Each channel's name with what was tested, or with the cause and its fix. Notifies no one.
    pub async fn probe(&self) -> Vec<(&str, Result<&'static str, Problem>)> {
        let probe = async |channel: &Channel| {
            let channel = channels::open(&channel.service, self.setup())?;
            self.patiently(async || channel.probe().await).await.map_err(|error| error.problem().clone())
        };
        join_all(self.rules.channels.iter().map(async |channel| (channel.name(), probe(channel).await))).await
    }

    /// Tells the channels that take notices, and says whether any may have heard.
    pub async fn notify(&self, headline: &str, faults: &[Fault]) -> bool {
        let tell = async |channel: &Channel| {
            let is_cleared = channel.clearance == Clearance::Internal;
            let lines = faults.iter().map(|fault| if is_cleared { &fault.detail } else { &fault.summary });
            self.send(channel, &Message::notice(headline.to_owned(), lines.cloned())).await
        };
        let told = join_all(self.rules.channels.iter().filter(|channel| channel.sends(Topic::Notices)).map(tell)).await;
        told.iter().any(|outcome| matches!(outcome, Ok(_) | Err(SendError::Unknown(_))))
    }

    /// Does nothing unless the heartbeat's address is set.
    pub async fn heartbeat(&self) -> Result<(), SendError> {
        let variable = &self.rules.heartbeat;
        if self.secrets.get(variable.name()).is_none() {
            return Ok(());
        }
        self.patiently(async || channels::ping(variable, self.setup()).await).await
    }

    pub fn setup(&self) -> Setup<'_> {
        let timeout = Duration::from_secs(self.rules.timeout_seconds.get().into());
        Setup { secrets: self.secrets, desk: self.desk, timeout }
    }

    async fn patiently<T>(&self, attempt: impl AsyncFn() -> Result<T, SendError>) -> Result<T, SendError> {
        for usual in PAUSES {
            match attempt().await {
                Err(SendError::Unavailable(_, asked)) if asked.is_none_or(|pause| pause <= LONGEST_PAUSE) => {
                    self.clock.sleep_until(self.clock.now() + asked.unwrap_or(usual)).await;
                }
                outcome => return outcome,
            }
        }
        attempt().await
    }
}
