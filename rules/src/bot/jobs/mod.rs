//! What a bot does next. Who has the ball decides which of these jobs it takes.

pub(super) mod attack;
pub(super) mod chase;
pub(super) mod defend;
pub(super) mod support;
