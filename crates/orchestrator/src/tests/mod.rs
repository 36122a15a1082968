//! The loop on scripted sources and a paused clock.

mod chaos;
mod criteria;
mod focus;
mod stops;
mod world;
