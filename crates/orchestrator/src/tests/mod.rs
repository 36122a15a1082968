//! The loop on scripted sources and a paused clock.

mod chaos;
mod criteria;
mod focus;
mod models;
mod stops;
mod world;
