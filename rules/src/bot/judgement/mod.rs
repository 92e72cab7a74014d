//! The estimates that a bot decides by: where the ball will go, and what each move is worth.

pub(super) mod forecast;
pub(super) mod judge;
pub(super) mod rehearsal;
pub(super) mod route;
pub(super) mod shape;
pub(super) mod shoot;
