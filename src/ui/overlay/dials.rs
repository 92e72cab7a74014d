//! How bad the added lag is: its round trip, its jitter and its loss.

use std::time::Duration;

use bevy::prelude::*;

use super::OverlayCommand;
use crate::drive::{Lag, RoomKind};
use crate::net::lab::Conditions;
use crate::ui::menu::Target;
use crate::ui::theme::{DIM, RAISED, TEXT};
use crate::ui::tree::El;

#[derive(Clone, Copy)]
pub enum Dial {
    RoundTrip,
    Jitter,
    Loss,
}

impl Dial {
    pub const ALL: [Self; 3] = [Self::RoundTrip, Self::Jitter, Self::Loss];

    /// The dial's name, its unit, the size of one step, and its maximum.
    fn scale(self) -> (&'static str, &'static str, f64, f64) {
        match self {
            Self::RoundTrip => ("Round trip", " ms", 20.0, 1000.0),
            Self::Jitter => ("Jitter", " ms", 5.0, 1000.0),
            Self::Loss => ("Loss", "%", 1.0, 90.0),
        }
    }

    fn read(self, conditions: &Conditions) -> f64 {
        match self {
            Self::RoundTrip => 1000.0 * conditions.round_trip.as_secs_f64(),
            Self::Jitter => 1000.0 * conditions.jitter.as_secs_f64(),
            Self::Loss => 100.0 * conditions.loss,
        }
    }

    fn set(self, conditions: &mut Conditions, value: f64) {
        match self {
            Self::RoundTrip => conditions.round_trip = Duration::from_millis(value as u64),
            Self::Jitter => conditions.jitter = Duration::from_millis(value as u64),
            Self::Loss => conditions.loss = value / 100.0,
        }
    }
}

/// The settings for the next time that lag is turned on.
pub struct Dials(Conditions);

impl Default for Dials {
    fn default() -> Self {
        Self(Conditions {
            round_trip: Duration::from_millis(120),
            jitter: Duration::from_millis(10),
            loss: 0.02,
            ..default()
        })
    }
}

impl Dials {
    /// The dials' values. While lag is on they copy its settings, which may have come from the
    /// command line.
    pub fn conditions(&mut self, world: &World) -> &mut Conditions {
        self.0 = (world.get_resource::<Lag>()).map_or(self.0, |lag| lag.conditions);
        &mut self.0
    }

    pub fn turn(&mut self, dial: Dial, way: i8, world: &mut World) {
        let (conditions, (.., notch, most)) = (self.conditions(world), dial.scale());
        let value = dial.read(conditions).round() + f64::from(way) * notch;
        dial.set(conditions, value.clamp(0.0, most));
        if let Some(mut lag) = world.get_resource_mut::<Lag>() {
            lag.conditions = *conditions;
        }
    }

    /// The row for the dial with this index.
    pub fn describe(&mut self, index: usize, world: &World) -> El {
        let dial = Dial::ALL[index];
        let (name, unit, ..) = dial.scale();
        let is_on = RoomKind::of(world) == RoomKind::Lagged;
        let value = format!("{:.0}{unit}", dial.read(self.conditions(world)));
        let centred = |width, words: El| {
            let cell = El::row().width(width).justify(JustifyContent::Center);
            cell.child(words)
        };
        let button = |sign, way| {
            let button = centred(26.0, El::text(sign, 13.0, TEXT)).round(4.0);
            (button.ground(RAISED.lighter(0.02)))
                .target(Target::Overlay(OverlayCommand::Turn(index, way)))
        };
        El::row().pad(4.0, 0.0).children([
            El::text(name, 13.0, DIM),
            El::spring(),
            button("−", -1),
            centred(66.0, El::text(value, 13.0, if is_on { TEXT } else { DIM })),
            button("+", 1),
        ])
    }
}
