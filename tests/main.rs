//! The program, driven from outside.

#![allow(clippy::unwrap_used)]

mod calendar;
mod assistant;
mod checking;
mod crashes;
mod delivery;
mod desk;
mod formats;
mod home_markets;
mod inbox;
mod live;
mod models;
mod mornings;
mod prices;
mod schedule;
mod services;
mod lessons;
mod steering;
mod support;
