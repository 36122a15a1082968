//! One request and its reply, within the limits of time and size.

use std::{
    error::Error,
    sync::{Arc, OnceLock},
    time::Duration,
};

use chrono::{DateTime, TimeDelta};
use domain::{Time, rules::sources::Http, source::Problem, time::Clock};
use reqwest::{
    StatusCode,
    header::{HeaderMap, LOCATION, RETRY_AFTER},
    redirect::Policy,
};
use url::Url;

use super::{DOCTOR, Origin, address};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);

/// What all services share.
pub struct Web {
    pub limits: Http,
    pub clock: Arc<dyn Clock>,
    /// Built on first use, as loading the system's certificates takes a while.
    open: OnceLock<Option<reqwest::Client>>,
    guarded: OnceLock<Option<reqwest::Client>>,
}

#[derive(Clone)]
pub struct Reply {
    pub url: Url,
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

#[derive(Clone, Copy)]
pub enum Fault {
    Unreachable,
    TimedOut,
    CutOff,
    TooLarge,
    Private,
    BadHeader,
    Empty,
    Server(StatusCode),
    /// It asked us to wait, perhaps until a given time.
    Busy(StatusCode, Option<Time>),
}

impl Web {
    pub fn new(limits: Http, clock: Arc<dyn Clock>) -> Self {
        Self { limits, clock, open: OnceLock::new(), guarded: OnceLock::new() }
    }

    pub fn timeout(&self) -> Duration {
        Duration::from_secs(self.limits.timeout_seconds.get().into())
    }

    pub fn max_bytes(&self) -> usize {
        (self.limits.max_megabytes.get() as usize).saturating_mul(1 << 20)
    }

    /// It follows no redirect. A guarded one connects only to public addresses.
    pub fn client(&self, guarded: bool) -> Option<&reqwest::Client> {
        let build = || {
            let builder = reqwest::Client::builder().user_agent(&self.limits.user_agent).redirect(Policy::none());
            let builder = if guarded { builder.dns_resolver(address::PublicOnly) } else { builder };
            builder.connect_timeout(CONNECT_TIMEOUT).build().ok()
        };
        if guarded { &self.guarded } else { &self.open }.get_or_init(build).as_ref()
    }

    pub async fn get(&self, url: &Url, headers: HeaderMap, origin: Origin) -> Result<Reply, Fault> {
        let guarded = origin == Origin::Outside && !address::is_listed(url, &self.limits.private_hosts);
        if guarded && !address::may_be_public(url) {
            return Err(Fault::Private);
        }
        let request = self.client(guarded).ok_or(Fault::BadHeader)?.get(url.clone());
        let mut response = request.headers(headers).timeout(self.timeout()).send().await?;
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await? {
            if body.len() + chunk.len() > self.max_bytes() {
                return Err(Fault::TooLarge);
            }
            body.extend_from_slice(&chunk);
        }
        Ok(Reply { url: url.clone(), status: response.status(), headers: std::mem::take(response.headers_mut()), body })
    }
}

impl Reply {
    pub fn redirect(&self) -> Option<Url> {
        self.url.join(self.header(LOCATION.as_str()).filter(|_| self.status.is_redirection())?).ok()
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// What is wrong with it that asking again might cure.
    pub(super) fn passing_fault(&self, now: Time) -> Option<Fault> {
        let (status, until) = (self.status, self.retry_at(now));
        if status == StatusCode::TOO_MANY_REQUESTS || (status.is_server_error() && until.is_some()) {
            let reset = || DateTime::from_timestamp(self.header("x-ratelimit-reset")?.parse().ok()?, 0);
            Some(Fault::Busy(status, until.or_else(reset)))
        } else if status.is_server_error() {
            Some(Fault::Server(status))
        } else {
            // An empty robots.txt is a real answer: it forbids nothing.
            (status.is_success() && self.body.is_empty() && self.url.path() != "/robots.txt").then_some(Fault::Empty)
        }
    }

    fn retry_at(&self, now: Time) -> Option<Time> {
        let value = self.header(RETRY_AFTER.as_str())?;
        let seconds = value.parse::<u32>().ok().map(|seconds| now + TimeDelta::seconds(seconds.into()));
        seconds.or_else(|| Some(DateTime::parse_from_rfc2822(value).ok()?.to_utc()))
    }
}

/// The error's own text is never kept: it holds the address, and so may hold a key.
impl From<reqwest::Error> for Fault {
    fn from(error: reqwest::Error) -> Self {
        let mut causes = std::iter::successors(error.source(), |&cause| cause.source());
        if causes.any(|cause| cause.is::<address::Private>()) {
            Self::Private
        } else if error.is_connect() || error.is_builder() {
            Self::Unreachable
        } else if error.is_timeout() {
            Self::TimedOut
        } else {
            Self::CutOff
        }
    }
}

impl Fault {
    pub fn may_pass(self) -> bool {
        matches!(self, Self::Unreachable | Self::CutOff | Self::Empty | Self::Server(_) | Self::Busy(..))
    }

    pub fn problem(self, who: &str, limits: &Http) -> Problem {
        let (cause, fix) = match self {
            Self::Unreachable => ("could not be reached".into(), "Check the network, and its address in the rules"),
            Self::TimedOut => (
                format!("did not answer within {} seconds", limits.timeout_seconds),
                "Try again later, or raise timeout_seconds in rules/sources.toml",
            ),
            Self::CutOff => ("broke off its reply".into(), DOCTOR),
            Self::Empty => ("sent an empty reply".into(), DOCTOR),
            Self::TooLarge => {
                (format!("sent more than {} MB", limits.max_megabytes), "Raise max_megabytes in rules/sources.toml")
            }
            Self::Private => (
                "led to an address that is not on the public web".into(),
                "If you trust it, add it to private_hosts in rules/sources.toml",
            ),
            Self::BadHeader => (
                "could not be asked".into(),
                "Check its key and user_agent for stray characters, and that the system has CA certificates",
            ),
            Self::Server(status) => (format!("had a fault (HTTP {})", status.as_u16()), "Try again later"),
            Self::Busy(status, _) => (
                format!("is limiting requests (HTTP {})", status.as_u16()),
                "Try again later, or lower its per_minute in rules/sources.toml",
            ),
        };
        Problem::new(format!("{who} {cause}"), fix)
    }
}
