//! The adapter between the protocol and ggrs, which predicts inputs and rolls back.

pub(super) mod session;
mod socket;
