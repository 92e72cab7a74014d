//! Chat: a few fixed phrases for anyone, and typed lines among friends. Both are limited in rate.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Node, Notice};
use crate::net::Rate;
use crate::net::wire::ReliableMessage;
use crate::roster::MachineId;
use crate::sim::Seat;
use crate::sim::is_plain_line;

/// How often one seat may speak. The sender and each receiver all enforce it.
const CHAT_RATE: Rate = Rate {
    interval: Duration::from_secs(3),
    burst: 2,
};

/// How often one machine may send a typed line.
const TYPING_RATE: Rate = Rate {
    interval: Duration::from_secs(1),
    burst: 4,
};

/// Something that a player can say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[allow(missing_docs, reason = "each is its words")]
pub enum Phrase {
    NiceOne,
    Sorry,
    GetBack,
    GoodGame,
}

impl Phrase {
    /// Every phrase, in the order of their keys.
    pub const ALL: [Self; 4] = [Self::NiceOne, Self::Sorry, Self::GetBack, Self::GoodGame];
}

impl fmt::Display for Phrase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NiceOne => "Nice one!",
            Self::Sorry => "Sorry!",
            Self::GetBack => "Get back!",
            Self::GoodGame => "Good game",
        })
    }
}

/// A typed message: one line that is safe to print on a screen or a terminal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct ChatLine(String);

/// Why a typed message was not sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum ChatError {
    #[error("a message has 1 to {} characters", ChatLine::MAX_CHARS)]
    Length,
    #[error("a message cannot hold control characters")]
    Control,
    #[error("that is too many messages: wait a second")]
    TooOften,
    #[error("among strangers there are only the quick phrases")]
    AmongStrangers,
}

impl ChatLine {
    /// The longest, in characters.
    pub const MAX_CHARS: usize = 140;
}

impl FromStr for ChatLine {
    type Err = ChatError;

    fn from_str(text: &str) -> Result<Self, ChatError> {
        match text.trim() {
            text if !(1..=Self::MAX_CHARS).contains(&text.chars().count()) => {
                Err(ChatError::Length)
            }
            text if !is_plain_line(text) => Err(ChatError::Control),
            text => Ok(Self(text.into())),
        }
    }
}

impl TryFrom<String> for ChatLine {
    type Error = ChatError;

    fn try_from(text: String) -> Result<Self, ChatError> {
        text.parse()
    }
}

impl fmt::Display for ChatLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

impl Node {
    /// Says `phrase` to the room, unless `seat` is not played here or has been saying too much.
    pub fn say(&mut self, seat: Seat, phrase: Phrase) {
        if self.receive_chat(self.me, seat, phrase) {
            self.broadcast(&ReliableMessage::Say(seat, phrase));
        }
    }

    pub(super) fn receive_chat(&mut self, from: MachineId, seat: Seat, phrase: Phrase) -> bool {
        let holds_seat = self.current.as_ref().is_some_and(|game| {
            let roster = game.history().roster();
            roster.seats_of(from).any(|held| held == seat)
        });
        let is_allowed = holds_seat && self.chat_limits[seat.index()].spend(CHAT_RATE, self.now);
        if is_allowed {
            self.notices.push(Notice::Said(seat, phrase));
        }
        is_allowed
    }

    /// For a room that anyone can enter: typed chat is neither sent nor shown.
    #[must_use]
    pub fn among_strangers(self) -> Self {
        Self {
            typing_limits: None,
            ..self
        }
    }

    /// Whether this room has typed chat.
    pub fn has_typed_chat(&self) -> bool {
        self.typing_limits.is_some()
    }

    /// Sends `line` to the room.
    ///
    /// # Errors
    /// If the room is open to strangers, or this machine has been sending too many.
    pub fn write(&mut self, line: ChatLine) -> Result<(), ChatError> {
        self.receive_line(self.me, line.clone())?;
        self.broadcast(&ReliableMessage::Write(line));
        Ok(())
    }

    pub(super) fn receive_line(
        &mut self,
        from: MachineId,
        line: ChatLine,
    ) -> Result<(), ChatError> {
        let limits = self
            .typing_limits
            .as_mut()
            .ok_or(ChatError::AmongStrangers)?;
        limits.retain(|_, limit| !limit.is_full(self.now));
        // Lines that were sent apart may arrive together.
        let burst = TYPING_RATE.burst * if from == self.me { 1 } else { 2 };
        let rate = Rate {
            burst,
            ..TYPING_RATE
        };
        if !limits.entry(from).or_default().spend(rate, self.now) {
            return Err(ChatError::TooOften);
        }
        self.notices.push(Notice::Wrote(from, line));
        Ok(())
    }
}
