//! What the viewer can be told to do, whichever key, button or click says it.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::{Panels, comparison, seat_name, share};
use crate::drive::{Announcement, Presentation, Repeat, Viewer};
use crate::sim::{Seat, TICKS_PER_SECOND, Tick};
use crate::ui::flow::{Flow, Screen};
use crate::ui::trial::race;
use crate::view::{Angle, Framing, Map, Overlays};

const SKIP_TICKS: i32 = 5 * TICKS_PER_SECOND as i32;
/// A highlight is shown from this long before it.
const RUN_UP_TICKS: u32 = 2 * TICKS_PER_SECOND;
/// While playing, "previous" passes over a highlight whose run-up has only just begun.
const GRACE_TICKS: u32 = TICKS_PER_SECOND;

/// A sign says which way: 1 for forward or faster, and -1 for back or slower.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ViewerCommand {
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
    Race,
    Compare,
    Link,
    Clip,
    Menu,
}

/// Everything that a [`ViewerCommand`] can change.
#[derive(SystemParam)]
pub struct ViewerControls<'w, 's> {
    commands: Commands<'w, 's>,
    pub viewer: ResMut<'w, Viewer>,
    pub presentation: Res<'w, Presentation>,
    pub overlays: ResMut<'w, Overlays>,
    pub framing: ResMut<'w, Framing>,
    pub(super) panels: ResMut<'w, Panels>,
    pub flow: ResMut<'w, Flow>,
    announcements: MessageWriter<'w, Announcement>,
}

impl ViewerControls<'_, '_> {
    /// Whether `command` is of use in this replay. A time trial has one player and no contests.
    pub fn offers(&self, command: ViewerCommand) -> bool {
        let needs_match = matches!(
            command,
            ViewerCommand::Contest(_) | ViewerCommand::Player(_) | ViewerCommand::NextPlayer
        );
        let needs_run = matches!(command, ViewerCommand::Race | ViewerCommand::Compare);
        match self.presentation.setup.trial() {
            Some(_) => !needs_match,
            None => !needs_run,
        }
    }

    pub fn run_command(&mut self, command: ViewerCommand) {
        if !self.offers(command) {
            return;
        }
        // Use the viewer's tick and not the one on screen, because several commands may come in one
        // frame.
        let (now, viewer) = (self.viewer.tick(), &mut *self.viewer);
        match command {
            ViewerCommand::Play if viewer.is_playing() => viewer.pause(),
            ViewerCommand::Play => {
                (self.panels.table, self.overlays.map) = (false, None);
                viewer.play();
            }
            ViewerCommand::Step(way) => {
                viewer.pause();
                viewer.skip(way.into());
            }
            ViewerCommand::Skip(way) => viewer.skip(i32::from(way) * SKIP_TICKS),
            ViewerCommand::Highlight(way) => {
                let starts = viewer.analysis.highlights.iter();
                let starts = starts.map(|(tick, _)| Tick(tick.0.saturating_sub(RUN_UP_TICKS)));
                let has_grace = way < 0 && viewer.is_playing();
                let from = Tick(now.0.saturating_sub(GRACE_TICKS * u32::from(has_grace)));
                let edge = if way < 0 { Tick(0) } else { viewer.end() };
                viewer.seek(nearest(starts, from, way).unwrap_or(edge));
            }
            ViewerCommand::Contest(way) => {
                match nearest(viewer.analysis.contests.iter().map(|it| it.0), now, way) {
                    Some(tick) => {
                        viewer.pause();
                        viewer.seek(tick);
                    }
                    None => self.say("There is no other contested ball that way"),
                }
            }
            ViewerCommand::Tenths(tenths) => viewer.seek(
                viewer
                    .start()
                    .after(viewer.end().since(viewer.start()) * tenths / 10),
            ),
            ViewerCommand::Speed(way) => viewer.change_speed(way.into()),
            ViewerCommand::Reverse => {
                viewer.is_reversed ^= true;
                viewer.play();
            }
            ViewerCommand::Loop => viewer.mark_loop(),
            ViewerCommand::Camera => {
                self.framing.angle = match self.framing.angle {
                    Angle::Follow => Angle::Pitch,
                    Angle::Pitch => Angle::Free,
                    Angle::Free => Angle::Follow,
                }
            }
            ViewerCommand::Zoom(way) => self.framing.nudge(Vec2::ZERO, f32::from(way) / 4.0),
            ViewerCommand::Player(seat) => {
                viewer.focus = Some(seat).filter(|&it| viewer.focus != Some(it))
            }
            ViewerCommand::NextPlayer => {
                viewer.focus =
                    (self.presentation.setup.seats()).find(|&seat| Some(seat) > viewer.focus);
            }
            ViewerCommand::Reach => self.overlays.reach ^= true,
            ViewerCommand::Path => self.overlays.path ^= true,
            ViewerCommand::Inputs => self.panels.inputs ^= true,
            ViewerCommand::Statistics => {
                viewer.pause();
                let has_table = self.presentation.setup.trial().is_none();
                (self.panels.table, self.overlays.map) = match self.overlays.map {
                    None if has_table && !self.panels.table => (true, None),
                    None => (false, Some(Map::Shots)),
                    Some(Map::Shots) => (false, Some(Map::Heat)),
                    Some(Map::Heat) => (false, None),
                };
            }
            ViewerCommand::Hide => self.panels.is_hidden ^= true,
            ViewerCommand::TakeOver if viewer.analysis.timeline.seek(now).is_over() => {
                self.say("It is over. Go back a little to take over");
            }
            ViewerCommand::TakeOver => self.flow.open(Screen::TakeOver),
            ViewerCommand::Race => {
                let replay = viewer.analysis.replay().clone();
                self.commands.queue(|world: &mut World| race(world, replay));
            }
            ViewerCommand::Compare => self.commands.queue(comparison::compare_with_records),
            ViewerCommand::Link => self.commands.queue(share::copy_link),
            ViewerCommand::Clip => {
                (self.panels.table, self.overlays.map) = (false, None);
                self.commands.queue(share::make_clip);
            }
            ViewerCommand::Menu if self.is_on(ViewerCommand::Statistics) => {
                (self.panels.table, self.overlays.map) = (false, None);
            }
            ViewerCommand::Menu => self.flow.open(Screen::ViewerMenu),
        }
    }

    /// Whether what `command` switches is on.
    pub fn is_on(&self, command: ViewerCommand) -> bool {
        match command {
            ViewerCommand::Reverse => self.viewer.is_reversed,
            ViewerCommand::Loop => self.viewer.repeat() != Repeat::Off,
            ViewerCommand::Reach => self.overlays.reach,
            ViewerCommand::Path => self.overlays.path,
            ViewerCommand::Inputs => self.panels.inputs,
            ViewerCommand::Statistics => self.panels.table || self.overlays.map.is_some(),
            ViewerCommand::Hide => self.panels.is_hidden,
            _ => false,
        }
    }

    /// Who is singled out.
    pub fn focus_name(&self) -> String {
        let name = |seat| seat_name(&self.presentation, seat, 12);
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
