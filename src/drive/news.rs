//! Helpers for systems that react to the end of a match, or to chat.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::{Machine, Noticed};
use crate::net::{Match, Notice};
use crate::sim::Seat;

/// Tells a system of each match's end.
#[derive(SystemParam)]
pub struct Endings<'w, 's> {
    machine: Res<'w, Machine>,
    had_ended: Local<'s, bool>,
}

impl Endings<'_, '_> {
    /// The match that has ended since the last call.
    pub fn read(&mut self) -> Option<&Match> {
        let ended = (self.machine.current()).filter(|game| game.ending().is_some());
        let is_news = !std::mem::replace(&mut *self.had_ended, ended.is_some());
        ended.filter(|_| is_news)
    }
}

impl Noticed {
    /// Who spoke and their words, if this is quick chat.
    pub fn speech(&self) -> Option<(Seat, String)> {
        match self.0 {
            Notice::Said(seat, phrase) => Some((seat, phrase.to_string())),
            _ => None,
        }
    }
}
