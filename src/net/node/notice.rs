//! What a node reports to the code that runs it.

use super::chat::{ChatLine, Phrase};
use crate::net::wire::Offence;
use crate::net::{ConnectFailure, Ending, TransportError};
use crate::replay::Replay;
use crate::roster::{MachineId, Name};
use crate::sim::{Seat, Tuning};

/// Something to tell the people at this machine.
#[derive(Clone, Debug)]
pub enum Notice {
    /// We are in the room, and its invite works.
    Admitted,
    /// Someone in the room cannot be reached.
    CannotConnect(ConnectFailure),
    /// The server or the Nostr relays are lost, so nobody else can join until they are back.
    MeetingPlaceLost,
    /// They are back.
    MeetingPlaceBack,
    /// This person took a seat in mid-match.
    Joined(Name),
    /// A bot took this person's seat.
    Left(Name),
    /// Most of the room has not been heard for a long time, so bots stand in for everyone else.
    CutOff,
    /// The room is heard again, and what was played against bots is dropped.
    Returned,
    /// That machine broke the protocol, and is ignored from now on.
    Dropped(MachineId, Offence),
    /// Enough players voted to remove that machine.
    VotedOut(MachineId),
    /// The player in this seat said this.
    Said(Seat, Phrase),
    /// Someone at that machine typed this.
    Wrote(MachineId, ChatLine),
    /// The room's tuning has changed to this. The first notice is for a tuning that is not
    /// standard.
    Tuned(Box<Tuning>),
    /// Checksums differed. This is the desync report: our log, with the states that it gave us.
    Desync(Box<Replay>),
}

/// Why this machine is not in the room.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Failure {
    #[error(transparent)]
    Transport(TransportError),
    #[error("found the room, but could not connect to anyone in it: {0}")]
    NobodyAnswers(ConnectFailure),
    #[error("found a match, but some of its players cannot connect to each other")]
    PartlyConnected,
    #[error("cannot keep this machine's key in {0}")]
    NoKey(String),
    #[error("{}", Ending::NoSeat)]
    Full,
    #[error("the other players voted to remove you from the room")]
    VotedOut,
    #[error("every player left the room before a match began")]
    Deserted,
}
