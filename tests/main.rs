//! The program, driven from outside.

#![allow(clippy::unwrap_used)]

mod desk;
mod mornings;
mod prices;
mod support;
