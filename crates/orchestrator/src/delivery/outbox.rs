//! Sends a run to each channel that it has not reached, and records how each try ended.

use critic::Admitted;
use domain::{
    rules::{
        Rules,
        delivery::{Channel, Topic},
    },
    run::{RunKind, is_correction},
    secrets::Secrets,
    time::{self, Clock},
};
use futures::{
    FutureExt,
    future::{join, join_all},
};
use ledgers::{Dispatch, DispatchState, Ledgers};
use publisher::{
    Page,
    channels::{Message, Receipt, SendError},
};
use tokio::{sync::oneshot, time::timeout};

use super::Courier;
use crate::{Desk, Error, lock::Lock};

const RESEND: &str = "Resend, in case the first did not arrive";

pub struct Outbox<'a> {
    pub courier: Courier<'a>,
    rules: &'a Rules,
    ledgers: &'a Ledgers,
}

/// What to do about a message that may already have arrived.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Resend {
    /// Unattended: a channel that posts and never answers must not be flooded.
    Once,
    Always,
}

type Sent = Result<Dispatch, Error>;

impl<'a> Outbox<'a> {
    pub fn new(desk: &'a Desk, rules: &'a Rules, secrets: &'a Secrets, clock: &'a dyn Clock) -> Self {
        Self {
            courier: Courier { rules: &rules.delivery, secrets, desk: &desk.path, clock },
            rules,
            ledgers: &desk.ledgers,
        }
    }

    /// Sends the brief and its escalation wherever they are still owed, or only to the channel called `only`.
    /// Returns how each now stands.
    pub async fn deliver(
        &self,
        admitted: &Admitted,
        only: Option<&str>,
        resend: Resend,
    ) -> Result<Vec<Dispatch>, Error> {
        let (stores, others): (Vec<_>, Vec<_>) =
            self.channels(only)?.into_iter().partition(|channel| channel.is_store());
        let _turn = Lock::OUTBOX.wait(self.courier.desk).await?;
        let serve = |channel| self.serve(channel, admitted, resend);
        let (done, stored) = oneshot::channel::<()>();
        let store = join_all(stores.into_iter().map(serve)).inspect(|_| drop(done));
        // The others carry the document's link, but wait for it only so long.
        let notify = timeout(self.courier.setup().timeout, stored).then(|_| join_all(others.into_iter().map(serve)));
        let (stored, notified) = join(store, notify).await;
        stored.into_iter().chain(notified).flatten().collect()
    }

    /// Sends a real message, afresh each time.
    pub async fn test(&self, only: Option<&str>) -> Result<Vec<Dispatch>, Error> {
        let message =
            Message::notice(format!("dawnbrief test: this channel works for {}.", self.rules.universe.name), []);
        let tests = self.channels(only)?.into_iter().map(|channel| self.attempt(channel, "test", 0, &message));
        join_all(tests).await.into_iter().collect()
    }

    fn channels(&self, only: Option<&str>) -> Result<Vec<&'a Channel>, Error> {
        let channels = self.rules.delivery.channels.iter();
        let chosen: Vec<_> =
            channels.filter(|channel| only.is_none_or(|name| name.eq_ignore_ascii_case(channel.name()))).collect();
        match only {
            Some(name) if chosen.is_empty() => {
                Err(Error::input(format!("there is no channel {name:?}"), "Give one that `dawnbrief status` lists"))
            }
            _ => Ok(chosen),
        }
    }

    async fn serve(&self, channel: &Channel, admitted: &Admitted, resend: Resend) -> Vec<Sent> {
        let (id, mut sent) = (&admitted.run().id, Vec::new());
        if channel.sends(Topic::Briefs) {
            sent.push(self.post(channel, id, resend, || self.brief(channel, admitted)).await);
        }
        let from = self.rules.standard.escalation.notify_from;
        if channel.sends(Topic::Escalations)
            && !is_correction(id)
            && let Some(escalation) = Message::escalation(admitted, channel.clearance, from)
        {
            sent.push(self.post(channel, &format!("{id} escalation"), resend, || Ok(escalation)).await);
        }
        sent
    }

    fn brief(&self, channel: &Channel, admitted: &Admitted) -> Result<Message, Error> {
        let run = admitted.run();
        let page = Page::new(admitted, channel.clearance);
        let mut message = Message::brief(run, &page);
        if channel.is_store() {
            return Ok(message);
        }
        let due = time::at(time::date_of(run.as_of), self.rules.standard.schedule.deliver_by);
        if is_correction(&run.id) {
            message.labels.push("Corrected");
        } else if run.kind == RunKind::Daily && self.courier.clock.now() > due {
            message.labels.push("Late");
        }
        let stores = self.rules.delivery.channels.iter().filter(|store| store.is_store() && store.sends(Topic::Briefs));
        for store in stores {
            match self.ledgers.dispatch(&run.id, store.name())?.filter(Dispatch::is_delivered) {
                Some(document) => message.link = message.link.or(document.detail.parse().ok()),
                None => message.notes.push(format!("Not saved to Google Drive ({}); the text follows.", store.name())),
            }
        }
        Ok(message)
    }

    async fn post(
        &self,
        channel: &Channel,
        name: &str,
        resend: Resend,
        compose: impl FnOnce() -> Result<Message, Error>,
    ) -> Sent {
        let earlier = self.ledgers.dispatch(name, channel.name())?;
        // A document is updated in place, so sending it twice does no harm.
        let doubts = earlier.as_ref().filter(|_| !channel.is_store()).map_or(0, |earlier| earlier.doubts);
        if let Some(earlier) =
            earlier.filter(|earlier| earlier.is_delivered() || (resend == Resend::Once && doubts > 1))
        {
            return Ok(earlier);
        }
        let mut message = compose()?;
        message.labels.extend((doubts > 0).then_some(RESEND));
        self.attempt(channel, name, doubts, &message).await
    }

    async fn attempt(&self, channel: &Channel, name: &str, doubts: u32, message: &Message) -> Sent {
        let begun = Dispatch {
            message: name.to_owned(),
            channel: channel.name().to_owned(),
            state: DispatchState::Unknown,
            at: self.courier.clock.now(),
            doubts: doubts + 1,
            detail: "The send has not ended, or was cut short.".to_owned(),
        };
        self.ledgers.record_dispatch(&begun)?;
        let (state, detail) = match self.courier.send(channel, message).await {
            Ok(Receipt::Confirmed(link)) => (DispatchState::Confirmed, link.map(String::from).unwrap_or_default()),
            Ok(Receipt::Accepted) => (DispatchState::Accepted, String::new()),
            Err(SendError::Unknown(problem)) => (DispatchState::Unknown, problem.to_string()),
            Err(error) => (DispatchState::Failed, error.to_string()),
        };
        let ended = Dispatch { state, detail, doubts: doubts + u32::from(state == DispatchState::Unknown), ..begun };
        self.ledgers.record_dispatch(&ended)?;
        Ok(ended)
    }
}
