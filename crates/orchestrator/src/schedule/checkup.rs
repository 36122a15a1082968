//! The checks that `doctor` makes on request, and the daemon each evening.

use std::{path::Path, sync::Arc};

use connectors::doctor::{self, Finding};
use domain::time::Clock;
use futures::future::join;

use crate::{Desk, Error, delivery::Courier};

impl Desk {
    /// Tries every source, model and channel, and notifies no one. A `data` folder replaces the live sources.
    pub async fn examine(&self, data: Option<&Path>, clock: Arc<dyn Clock>) -> Result<Vec<Finding>, Error> {
        let (rules, secrets) = (self.handbook()?.rules, self.secrets()?);
        let sources = self.sources(&rules, data, clock.clone())?;
        let courier = Courier { rules: &rules.delivery, secrets: &secrets, desk: &self.path, clock: &*clock };
        let (mut findings, channels) =
            join(doctor::examine(&sources, &rules, &secrets, clock.now()), courier.probe()).await;
        findings.extend(channels.into_iter().map(|(name, outcome)| Finding::required(name, "channel", outcome)));
        Ok(findings)
    }
}
