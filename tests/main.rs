//! The program, driven from outside.

#![allow(clippy::unwrap_used)]

mod desk;
mod formats;
mod mornings;
mod prices;
mod support;
