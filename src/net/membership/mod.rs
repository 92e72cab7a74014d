//! What the machines of a match have agreed: the fixture, each tick's row, and who holds the seats.

pub(super) mod fixture;
pub(super) mod history;
pub(super) mod ledger;
pub(super) mod seating;
