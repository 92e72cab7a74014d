//! Which part of the replay a link or a clip is of.

use bevy::prelude::*;

use super::clip;
use crate::drive::{Repeat, Viewer};
use crate::replay::{Analysis, Link, LinkError};
use crate::sim::Tick;
use crate::ui::sharing;

/// The loop if there is one, or else the goal that is on show, or else everything.
#[derive(Clone, Copy)]
pub enum Part {
    Loop(Tick, Tick),
    Goal(Tick),
    Run,
    Match,
}

impl Part {
    pub fn of(viewer: &Viewer) -> Self {
        match (viewer.repeat(), viewer.analysis.goal_near(viewer.tick())) {
            (Repeat::Between(from, to), _) => Self::Loop(from, to),
            (_, Some(goal)) => Self::Goal(goal),
            _ if viewer.analysis.replay().setup().trial().is_some() => Self::Run,
            _ => Self::Match,
        }
    }

    pub fn words(self) -> &'static str {
        match self {
            Self::Loop(..) => "the loop",
            Self::Goal(_) => "this goal",
            Self::Run => "this run",
            Self::Match => "this match",
        }
    }
}

pub fn copy_link(world: &mut World) {
    let (viewer, page) = (world.resource::<Viewer>(), sharing::page(world));
    let (part, replay) = (Part::of(viewer), viewer.analysis.replay());
    let link = match part {
        Part::Goal(tick) => viewer.analysis.link_to_goal(tick, page),
        // A run is sent whole, or it would have no time.
        Part::Loop(from, _) if replay.setup().trial().is_some() => Link::write(replay, from, page),
        Part::Loop(from, to) => (replay.stretch(from, to).or(Err(LinkError::Damaged)))
            .and_then(|part| Link::write(&part, from, page)),
        // Only a moment that the player has stopped on is worth opening at.
        _ if viewer.is_playing() || viewer.tick() == viewer.end() => {
            Link::write(replay, Tick(0), page)
        }
        _ => Link::write(replay, viewer.tick(), page),
    };
    sharing::copy(world, part.words(), link);
}

pub fn make_clip(world: &mut World) {
    let viewer = world.resource::<Viewer>();
    let (from, to) = match Part::of(viewer) {
        Part::Loop(from, to) => (from, to),
        Part::Goal(tick) => Analysis::around_goal(tick).into_inner(),
        Part::Run | Part::Match => (viewer.start(), viewer.end()),
    };
    let stretch = [from.max(viewer.start()), to.min(viewer.end())];
    clip::start(world, stretch);
}
