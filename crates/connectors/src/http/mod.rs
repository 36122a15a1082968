//! The one HTTP layer: time and size limits, pacing, retries, redirects, and errors that hold no secret.

mod address;
mod gate;
mod web;

use std::{cell::RefCell, sync::Arc};

use chrono::TimeDelta;
use domain::{
    Time,
    rules::sources::Service,
    source::{Problem, SourceError},
};
use gate::Gate;
use reqwest::{StatusCode, header::HeaderMap};
use secrecy::{ExposeSecret, SecretString};
use serde::de::DeserializeOwned;
use url::Url;
use web::Fault;
pub use web::{Reply, Web};

use crate::memo::Memo;

pub const MAX_REDIRECTS: usize = 5;
const MAX_PAGES: usize = 20;
const FIRST_BACKOFF: TimeDelta = TimeDelta::milliseconds(500);
/// How long a service is left alone once it has refused us. The SEC's block lasts this long.
const REFUSED_FOR: TimeDelta = TimeDelta::minutes(10);

tokio::task_local! {
    /// Where set, it is given each reply, with keys removed.
    pub static LAST_REPLY: RefCell<Option<Reply>>;
}

/// One service's requests.
pub struct Client {
    /// As problems name it. With no address of its own, a request is named by its host.
    name: &'static str,
    service: Service,
    web: Arc<Web>,
    headers: Vec<(&'static str, SecretString)>,
    /// The variables that its keys came from, and the keys.
    keys: Vec<(&'static str, SecretString)>,
    /// Knows a refusal by its body, whatever the status.
    refusal: fn(&[u8]) -> Option<Problem>,
    gates: Memo<String, Arc<Gate>>,
}

/// Where an address came from.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Rules,
    /// A feed or a redirect, so it may not lead into a private network.
    Outside,
}

/// What was read, and why there may be more.
pub struct Pages<T> {
    pub items: Vec<T>,
    pub incomplete: Option<Problem>,
}

impl Client {
    pub fn new(name: &'static str, service: Service, web: Arc<Web>) -> Self {
        Self { name, service, web, headers: Vec::new(), keys: Vec::new(), refusal: |_| None, gates: Memo::default() }
    }

    /// Sent only to addresses from the rules, never across a redirect to another site.
    pub fn header(mut self, name: &'static str, value: impl Into<SecretString>) -> Self {
        self.headers.push((name, value.into()));
        self
    }

    /// Keeps a key out of every reply, since some services echo it.
    pub fn key(mut self, variable: &'static str, key: &SecretString) -> Self {
        self.keys.push((variable, key.clone()));
        self
    }

    pub fn refusal(self, refusal: fn(&[u8]) -> Option<Problem>) -> Self {
        Self { refusal, ..self }
    }

    pub fn name(&self) -> &'static str {
        self.name
    }

    pub fn now(&self) -> Time {
        self.web.clock.now()
    }

    /// An address under the service's own.
    pub fn url(&self, path: &str, query: &[(&str, &str)]) -> Url {
        let mut url = under(self.service.url.as_ref().expect("the built-in rules give this service a url"), path);
        if !query.is_empty() {
            url.query_pairs_mut().extend_pairs(query);
        }
        url
    }

    pub async fn json<T: DeserializeOwned>(&self, url: Url) -> Result<T, SourceError> {
        serde_json::from_slice(&self.get(url).await?.body).map_err(|_| unreadable(self.name).into())
    }

    /// The items of every page. `open` gives a page's items, and the address of the page after it. Only that
    /// address's query is used, so a key cannot be led to another host.
    pub async fn pages<P: DeserializeOwned, T>(
        &self,
        mut url: Url,
        open: impl Fn(P) -> (Vec<T>, Option<Url>),
    ) -> Result<Pages<T>, SourceError> {
        let mut items = Vec::new();
        for page in 0..MAX_PAGES {
            let (more, next) = match self.json(url.clone()).await {
                Ok(page) => open(page),
                Err(error) if page == 0 => return Err(error),
                Err(error) => return Ok(Pages { items, incomplete: Some(error.problem().clone()) }),
            };
            items.extend(more);
            let Some(next) = next else { return Ok(Pages { items, incomplete: None }) };
            url.set_query(next.query());
        }
        let cause = format!("{} has more than {MAX_PAGES} pages", self.name);
        Ok(Pages { items, incomplete: Some(Problem::new(cause, "Run more often, or ask about a shorter time")) })
    }

    /// The successful reply from an address that the rules name.
    pub async fn get(&self, url: Url) -> Result<Reply, SourceError> {
        self.accept(self.follow(url, Origin::Rules).await?)
    }

    /// The reply at the end of any redirects, whatever its status.
    pub async fn follow(&self, first: Url, origin: Origin) -> Result<Reply, SourceError> {
        let mut url = first.clone();
        for _ in 0..=MAX_REDIRECTS {
            let reply = self.send(&url, if url.origin() == first.origin() { origin } else { Origin::Outside }).await?;
            match reply.redirect() {
                Some(next) => url = next,
                None => return Ok(reply),
            }
        }
        Err(redirect_loop(&self.who(&first)).into())
    }

    /// One address's reply, after any retries.
    pub async fn send(&self, url: &Url, origin: Origin) -> Result<Reply, SourceError> {
        let who = self.who(url);
        let key = if self.service.url.is_some() { String::new() } else { url.origin().ascii_serialization() };
        let gate = self.gates.get(key, async { Arc::new(Gate::new(self.service.per_minute)) }).await;
        let (clock, limits) = (&*self.web.clock, &self.web.limits);
        let mut attempt = 0;
        loop {
            gate.enter(clock).await?;
            let outcome = self.attempt(url, origin).await;
            let backoff = clock.now() + FIRST_BACKOFF * (1 << attempt.min(5));
            let fault = match outcome {
                Ok(reply) => {
                    if let Some(problem) = self.refused(&reply) {
                        gate.close(clock.now() + REFUSED_FOR, &problem);
                        return Err(problem.into());
                    }
                    let Some(fault) = reply.passing_fault(clock.now()) else {
                        gate.answered();
                        return Ok(reply);
                    };
                    fault
                }
                Err(fault) => fault,
            };
            let problem = fault.problem(&who, limits);
            let longest = clock.now() + TimeDelta::seconds(limits.longest_wait_seconds.into());
            match fault {
                Fault::Busy(_, Some(until)) if until > longest => gate.close(until, &problem),
                Fault::Busy(_, until) => gate.turned_away(clock.now(), until.unwrap_or(backoff), &problem),
                Fault::Unreachable | Fault::TimedOut => gate.unanswered(clock.now(), &problem),
                _ => {}
            }
            if attempt == limits.retries || !fault.may_pass() || gate.is_closed(clock.now()) {
                return Err(problem.into());
            }
            clock.sleep_until(backoff).await;
            attempt += 1;
        }
    }

    /// Turns any status but success into an error.
    pub fn accept(&self, reply: Reply) -> Result<Reply, SourceError> {
        let (who, status) = (self.who(&reply.url), reply.status.as_u16());
        match status {
            200..=299 => Ok(reply),
            402 | 403 if !self.keys.is_empty() => Err(SourceError::Unlicensed(Problem::new(
                format!("{who} does not allow this on your plan (HTTP {status})"),
                format!("Check the plan that goes with {}", self.variables()),
            ))),
            404 | 410 => {
                let fix = "Check the ticker, CIK or address in the rules";
                Err(Problem::new(format!("{who} does not have it (HTTP {status})"), fix).into())
            }
            _ => Err(Problem::new(format!("{who} refused the request (HTTP {status})"), DOCTOR).into()),
        }
    }

    async fn attempt(&self, url: &Url, origin: Origin) -> Result<Reply, Fault> {
        let mut headers = HeaderMap::new();
        for (name, value) in self.headers.iter().filter(|_| origin == Origin::Rules) {
            headers.insert(*name, value.expose_secret().parse().map_err(|_| Fault::BadHeader)?);
        }
        let mut reply = self.web.get(url, headers, origin).await?;
        if !self.keys.is_empty() {
            reply.body = redact(&String::from_utf8_lossy(&reply.body), self.keys.iter().map(|(_, key)| key)).into();
        }
        let _ = LAST_REPLY.try_with(|last| last.replace(Some(reply.clone())));
        Ok(reply)
    }

    fn refused(&self, reply: &Reply) -> Option<Problem> {
        if reply.status == StatusCode::UNAUTHORIZED && !self.keys.is_empty() {
            let fix = format!("Check {}", self.variables());
            return Some(Problem::new(format!("{} refused the key (HTTP 401)", self.name), fix));
        }
        (self.refusal)(&reply.body)
    }

    fn variables(&self) -> String {
        self.keys.iter().map(|(variable, _)| *variable).collect::<Vec<_>>().join(" and ")
    }

    fn who(&self, url: &Url) -> String {
        url.host_str().filter(|_| self.service.url.is_none()).unwrap_or(self.name).to_owned()
    }
}

pub const DOCTOR: &str = "Run `dawnbrief doctor` to test it";

pub fn unreadable(who: &str) -> Problem {
    let fix = "Run `dawnbrief doctor --save DIR` to keep the reply for a bug report";
    Problem::new(format!("{who} sent a reply that could not be read"), fix)
}

pub fn redirect_loop(who: &str) -> Problem {
    Problem::new(format!("{who} redirects without end"), "Check its address")
}

/// `base` with `path` after its own.
pub fn under(base: &Url, path: &str) -> Url {
    let mut url = base.clone();
    if let Ok(mut segments) = url.path_segments_mut() {
        segments.pop_if_empty().extend(path.split_terminator('/'));
    }
    url
}

pub fn redact<'a>(text: &str, keys: impl Iterator<Item = &'a SecretString>) -> String {
    // Anything shorter is no real key, and would match ordinary text.
    let keys = keys.map(ExposeSecret::expose_secret).filter(|key| key.len() >= 8);
    keys.fold(text.to_owned(), |text, key| text.replace(key, "REDACTED"))
}
