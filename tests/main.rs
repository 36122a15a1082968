//! The program, driven from outside.

#![allow(clippy::unwrap_used)]

mod checking;
mod desk;
mod formats;
mod models;
mod mornings;
mod prices;
mod support;
