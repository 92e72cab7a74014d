//! What a sync-test plays: which match, and with whose buttons.

use crate::net::RoomSettings;
use crate::pilot::{self, Decide};
use crate::replay::Replay;
use crate::sim::{Input, Level, Seat, Setup, State, Tick};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Buttons {
    /// An autopilot in one seat, and bots in the rest
    Autopilot,
    /// Bots in every seat
    Bots,
    /// Any pattern of bits in every seat, the one that calls in a bot included
    Random,
}

pub enum Subject {
    /// A new match. With `None`, the buttons come from the keyboard or, with no window, an autopilot.
    Match(RoomSettings, Option<Buttons>),
    /// A replay's inputs. The flag says whether its bots decide again instead of repeating their
    /// buttons.
    Replay(Replay, bool),
}

impl Subject {
    pub fn setup(&self) -> anyhow::Result<Setup> {
        Ok(match self {
            Self::Match(settings, _) => settings.setup(0)?,
            Self::Replay(replay, _) => replay.setup().clone(),
        })
    }

    /// A replay may stop before the whistle, and the test stops with it.
    pub fn last_tick(&self) -> Option<Tick> {
        match self {
            Self::Match(..) => None,
            Self::Replay(replay, _) => Some(replay.end()),
        }
    }

    /// Whether its pilot plays every seat, and not only the first.
    pub fn holds_every_seat(&self) -> bool {
        matches!(
            self,
            Self::Replay(..) | Self::Match(_, Some(Buttons::Random))
        )
    }

    pub fn pilot(self) -> Box<dyn Decide> {
        match self {
            Self::Match(_, None | Some(Buttons::Autopilot)) => {
                Box::new(pilot::autopilot(Level::Normal))
            }
            Self::Match(_, Some(Buttons::Bots)) => {
                Box::new(|_: Seat, _: &State, _: &Setup| Input::BOT)
            }
            Self::Match(settings, Some(Buttons::Random)) => Box::new(pilot::random(settings.seed)),
            Self::Replay(replay, live_bots) => {
                Box::new(pilot::playing(replay.rows().to_vec(), live_bots))
            }
        }
    }
}
