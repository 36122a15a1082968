//! Getting a stored brief, or word that there is none, to the desk's channels.

mod courier;
mod outbox;

pub use courier::{Courier, Fault};
pub use outbox::{Outbox, Resend};
