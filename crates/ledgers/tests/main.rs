#![allow(clippy::unwrap_used)]

mod runs;
