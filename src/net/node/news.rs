//! What a node has to tell whoever runs it.

use crate::net::chat::Phrase;
use crate::net::matchplay::Ending;
use crate::net::transport::{Hindrance, TransportError};
use crate::net::wire::Offence;
use crate::replay::{MachineId, Name, Replay};
use crate::sim::{Seat, Tuning};

/// Something to tell the people at this machine.
#[derive(Clone, Debug)]
pub enum Notice {
    /// The server has let us into the room.
    Admitted,
    /// Someone in the room cannot be reached.
    Hindered(Hindrance),
    /// The server has gone, so nobody else can come in.
    ServerLost,
    /// This person took a seat in mid-match.
    Joined(Name),
    /// A bot took this person's seat.
    Left(Name),
    /// This machine is ignored from now on.
    Dropped(MachineId, Offence),
    /// Most players voted to remove this machine.
    VotedOut(MachineId),
    /// The player in this seat said this.
    Said(Seat, Phrase),
    /// The room now plays with this tuning, where it had another or we knew only the standard one.
    Tuned(Box<Tuning>),
    /// Checksums differed. The report is our log, with a note of the state that it gave us.
    Desync(Box<Replay>),
}

/// Why this machine is not in the room.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Failure {
    #[error(transparent)]
    Transport(TransportError),
    #[error("found the room, but could not connect to anyone in it: {0}")]
    NobodyAnswers(Hindrance),
    #[error("found a match, but some of its players cannot connect to each other")]
    Disjointed,
    #[error("cannot keep this machine's key in {0}")]
    NoKey(String),
    #[error("{}", Ending::NoSeat)]
    Full,
    #[error("the other players voted to remove you from the room")]
    VotedOut,
    #[error("every player left the room before a match began")]
    Deserted,
}
