#![allow(clippy::unwrap_used)]

mod notes;
mod runs;
