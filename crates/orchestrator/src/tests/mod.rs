//! The loop on scripted sources and a paused clock.

mod criteria;
mod stops;
mod world;
