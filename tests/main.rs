//! The program, driven from outside.

#![allow(clippy::unwrap_used)]

mod checking;
mod crashes;
mod delivery;
mod desk;
mod formats;
mod inbox;
mod models;
mod mornings;
mod prices;
mod schedule;
mod support;
