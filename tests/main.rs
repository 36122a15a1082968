//! The program, driven from outside.

#![allow(clippy::unwrap_used)]

mod desk;
mod formats;
mod models;
mod mornings;
mod prices;
mod support;
