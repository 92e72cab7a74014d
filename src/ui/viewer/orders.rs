//! What the viewer can be told to do, whichever key, button or click says it.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::{Panels, seat_name};
use crate::drive::{Announcement, Repeat, Shown, Viewer};
use crate::sim::{Seat, TICKS_PER_SECOND, Tick};
use crate::ui::flow::{Flow, Screen};
use crate::view::{Angle, Framing, Map, Overlays};

const SKIP_TICKS: i32 = 5 * TICKS_PER_SECOND as i32;
/// A highlight is shown from this long before it.
const RUN_UP_TICKS: u32 = 2 * TICKS_PER_SECOND;
/// While playing, "previous" passes over a highlight whose run-up has only just begun.
const GRACE_TICKS: u32 = TICKS_PER_SECOND;

/// A sign says which way: 1 for forward or faster, and -1 for back or slower.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Play,
    Step(i8),
    Skip(i8),
    Highlight(i8),
    Contest(i8),
    /// Go to this many tenths of the way through.
    Tenths(u32),
    Speed(i8),
    Reverse,
    Loop,
    Camera,
    Zoom(i8),
    Player(Seat),
    NextPlayer,
    Reach,
    Path,
    Inputs,
    Statistics,
    Hide,
    TakeOver,
    Menu,
}

/// Everything that an order can change.
#[derive(SystemParam)]
pub struct Desk<'w> {
    pub viewer: ResMut<'w, Viewer>,
    pub shown: Res<'w, Shown>,
    pub overlays: ResMut<'w, Overlays>,
    pub framing: ResMut<'w, Framing>,
    pub(super) panels: ResMut<'w, Panels>,
    pub flow: ResMut<'w, Flow>,
    announcements: MessageWriter<'w, Announcement>,
}

impl Desk<'_> {
    /// Whether `order` is of use in this replay. A time trial has one player and no contests.
    pub fn offers(&self, order: Order) -> bool {
        let needs_match = matches!(
            order,
            Order::Contest(_) | Order::Player(_) | Order::NextPlayer
        );
        !needs_match || self.shown.setup.trial().is_none()
    }

    pub fn obey(&mut self, order: Order) {
        if !self.offers(order) {
            return;
        }
        // Not the tick on show, for several orders may come in one frame.
        let (now, viewer) = (self.viewer.tick(), &mut *self.viewer);
        match order {
            Order::Play if viewer.is_playing() => viewer.pause(),
            Order::Play => {
                (self.panels.table, self.overlays.map) = (false, None);
                viewer.play();
            }
            Order::Step(way) => {
                viewer.pause();
                viewer.skip(way.into());
            }
            Order::Skip(way) => viewer.skip(i32::from(way) * SKIP_TICKS),
            Order::Highlight(way) => {
                let starts = viewer.study.highlights.iter();
                let starts = starts.map(|(tick, _)| Tick(tick.0.saturating_sub(RUN_UP_TICKS)));
                let has_grace = way < 0 && viewer.is_playing();
                let from = Tick(now.0.saturating_sub(GRACE_TICKS * u32::from(has_grace)));
                let edge = if way < 0 { Tick(0) } else { viewer.end() };
                viewer.seek(nearest(starts, from, way).unwrap_or(edge));
            }
            Order::Contest(way) => {
                match nearest(viewer.study.contests.iter().map(|it| it.0), now, way) {
                    Some(tick) => {
                        viewer.pause();
                        viewer.seek(tick);
                    }
                    None => self.say("There is no other contested ball that way"),
                }
            }
            Order::Tenths(tenths) => viewer.seek(Tick(viewer.end().0 * tenths / 10)),
            Order::Speed(way) => viewer.change_speed(way.into()),
            Order::Reverse => {
                viewer.is_reversed ^= true;
                viewer.play();
            }
            Order::Loop => viewer.mark_loop(),
            Order::Camera => {
                self.framing.angle = match self.framing.angle {
                    Angle::Follow => Angle::Pitch,
                    Angle::Pitch => Angle::Free,
                    Angle::Free => Angle::Follow,
                }
            }
            Order::Zoom(way) => self.framing.nudge(Vec2::ZERO, f32::from(way) / 4.0),
            Order::Player(seat) => viewer.focus = Some(seat).filter(|&it| viewer.focus != Some(it)),
            Order::NextPlayer => {
                viewer.focus = (self.shown.setup.seats()).find(|&seat| Some(seat) > viewer.focus);
            }
            Order::Reach => self.overlays.reach ^= true,
            Order::Path => self.overlays.path ^= true,
            Order::Inputs => self.panels.inputs ^= true,
            Order::Statistics => {
                viewer.pause();
                let has_table = self.shown.setup.trial().is_none();
                (self.panels.table, self.overlays.map) = match self.overlays.map {
                    None if has_table && !self.panels.table => (true, None),
                    None => (false, Some(Map::Shots)),
                    Some(Map::Shots) => (false, Some(Map::Heat)),
                    Some(Map::Heat) => (false, None),
                };
            }
            Order::Hide => self.panels.is_hidden ^= true,
            Order::TakeOver if viewer.study.timeline.seek(now).is_over() => {
                self.say("It is over. Go back a little to take over");
            }
            Order::TakeOver => self.flow.open(Screen::TakeOver),
            Order::Menu if self.is_on(Order::Statistics) => {
                (self.panels.table, self.overlays.map) = (false, None);
            }
            Order::Menu => self.flow.open(Screen::ViewerMenu),
        }
    }

    /// Whether what `order` switches is on.
    pub fn is_on(&self, order: Order) -> bool {
        match order {
            Order::Reverse => self.viewer.is_reversed,
            Order::Loop => self.viewer.repeat() != Repeat::Off,
            Order::Reach => self.overlays.reach,
            Order::Path => self.overlays.path,
            Order::Inputs => self.panels.inputs,
            Order::Statistics => self.panels.table || self.overlays.map.is_some(),
            Order::Hide => self.panels.is_hidden,
            _ => false,
        }
    }

    /// Who is singled out.
    pub fn focus_name(&self) -> String {
        let name = |seat| seat_name(&self.shown, seat, 12);
        self.viewer.focus.map_or("Nobody".into(), name)
    }

    fn say(&mut self, words: &str) {
        self.announcements.write(Announcement(words.into()));
    }
}

/// The first of `ticks` that is beyond `from`, going `way`.
fn nearest(ticks: impl Iterator<Item = Tick>, from: Tick, way: i8) -> Option<Tick> {
    let beyond = ticks.filter(|tick| tick.cmp(&from) == way.cmp(&0));
    beyond.min_by_key(|tick| tick.0.abs_diff(from.0))
}
