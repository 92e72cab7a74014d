//! Vibration, for what happens to the player's own body and for goals.

use std::time::Duration;

use bevy::prelude::*;

use crate::drive::Presentation;
use crate::sim::{Event, Seat};
use crate::ui::{Settings, handheld};

fn length(event: &Event, own: Seat) -> Option<Duration> {
    let milliseconds = match *event {
        Event::Goal { .. } => 250,
        Event::Knockout { seat, .. } if seat == own => 180,
        Event::Hit { target, .. } | Event::Tackle { target, .. } if target == own => 70,
        _ if event.actor() != Some(own.into()) => return None,
        Event::Shot { .. } | Event::Tackle { .. } | Event::Hit { .. } => 35,
        Event::Possession { .. } | Event::Pass { .. } => 12,
        _ => return None,
    };
    Some(Duration::from_millis(milliseconds))
}

pub fn vibrate(presentation: Res<Presentation>, settings: Res<Settings>) {
    let lengths = presentation
        .events
        .iter()
        .filter_map(|event| length(event, presentation.local[0]));
    if settings.touch.vibration
        && let Some(longest) = lengths.max()
    {
        handheld::vibrate(longest);
    }
}
