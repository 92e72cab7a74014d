//! Scenarios that each read like one rule, and properties that hold for any match.

#![allow(
    clippy::disallowed_types,
    clippy::disallowed_macros,
    reason = "tests may allocate"
)]

mod abilities;
mod ball;
mod brawl;
mod courses;
mod keepers;
mod kicks;
mod laws;
mod numbers;
mod pickups;
mod possession;
mod properties;
mod referee;
mod running;
mod scene;
mod setup;
mod symmetry;
mod tackles;
mod trials;
