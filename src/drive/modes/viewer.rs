//! Playing a replay: at any speed, either way, and from any tick.

use bevy::prelude::*;

use crate::drive::{Cursor, Presentation};
use crate::replay::{Analysis, KEYFRAME_INTERVAL};
use crate::sim::{Seat, TICKS_PER_SECOND, Tick};
use crate::snapshot::Snapshot;

const SPEEDS: [f32; 8] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0];
const TRUE_SPEED: usize = 3;
/// Above this speed, sounds and sparks would only be noise.
const LOUD_SPEED: f32 = 2.0;
/// After a seek further than this, the camera cuts to the new place and does not glide there.
const CUT_TICKS: u32 = 45;

/// The A–B loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repeat {
    /// There is none.
    Off,
    /// One end is set.
    From(Tick),
    /// Play stays between these, the earlier first.
    Between(Tick, Tick),
}

/// A replay that is being watched.
#[derive(Resource)]
pub struct Viewer {
    /// The name that is shown for it.
    pub name: String,
    /// The replay, and everything that has been worked out from it.
    pub analysis: Analysis,
    /// The file's bytes, if it came from outside and the player has not kept a copy.
    pub unkept_file: Option<Vec<u8>>,
    /// Whether time runs backward.
    pub is_reversed: bool,
    /// The player whom the camera and the overlays follow.
    pub focus: Option<Seat>,
    is_playing: bool,
    /// An index into [`SPEEDS`].
    speed: usize,
    repeat: Repeat,
    /// Where playback is, in ticks. The fraction is what makes slow motion smooth.
    position: f64,
    /// The `position` on the last frame.
    shown_at: f64,
    is_cut_due: bool,
}

/// How a frame of the viewer follows from the last.
#[derive(Clone, Copy, Debug, Default)]
pub struct FrameChange {
    /// The time that has passed in the match, either way.
    pub seconds: f32,
    /// How far the picture is behind its tick, from 0 to 1.
    pub lag: f32,
    /// Whether playback has jumped, so that nothing should be eased from the last frame.
    pub is_cut: bool,
}

impl Viewer {
    /// Plays from the start, and follows the first player who is not a bot.
    pub fn new(name: String, analysis: Analysis) -> Self {
        let (replay, mut seats) = (analysis.replay(), analysis.replay().setup().seats());
        let roster = replay.roster_at(replay.end());
        let start = f64::from(replay.start().0);
        Self {
            name,
            focus: seats.find(|&seat| roster.occupant(seat).person().is_some()),
            analysis,
            unkept_file: None,
            is_reversed: false,
            is_playing: true,
            speed: TRUE_SPEED,
            repeat: Repeat::Off,
            position: start,
            shown_at: start,
            is_cut_due: false,
        }
    }

    /// The tick that is on show.
    pub fn tick(&self) -> Tick {
        Tick(self.position.ceil() as u32)
    }

    /// The same viewer on another version of its replay, at the same place.
    #[must_use]
    pub fn with(mut self, analysis: Analysis) -> Self {
        self.analysis = analysis;
        self.seek(self.tick());
        self.focus = (self.focus).filter(|&it| {
            self.analysis
                .replay()
                .setup()
                .seats()
                .any(|seat| seat == it)
        });
        if matches!(self.repeat, Repeat::From(last) | Repeat::Between(_, last) if last > self.end())
        {
            self.repeat = Repeat::Off;
        }
        self
    }

    /// Goes back to playing forward at true speed, with no loop.
    pub fn reset_playback(&mut self) {
        (self.speed, self.is_reversed, self.repeat) = (TRUE_SPEED, false, Repeat::Off);
    }

    /// The first tick, which is not 0 in an excerpt.
    pub fn start(&self) -> Tick {
        self.analysis.replay().start()
    }

    /// The last tick.
    pub fn end(&self) -> Tick {
        self.analysis.replay().end()
    }

    /// Whether time is running.
    pub fn is_playing(&self) -> bool {
        self.is_playing
    }

    /// Stops on a whole tick.
    pub fn pause(&mut self) {
        (self.is_playing, self.position) = (false, self.position.ceil());
    }

    /// Plays on, or from the other end if there is nothing left this way.
    pub fn play(&mut self) {
        self.is_playing = true;
        match self.is_reversed {
            false if self.tick() == self.end() => self.seek(Tick(0)),
            true if self.tick() == self.start() => self.seek(self.end()),
            _ => {}
        }
    }

    /// Goes to `tick`, or to the nearest that the replay has.
    pub fn seek(&mut self, tick: Tick) {
        let tick = tick.clamp(self.start(), self.end());
        self.is_cut_due |= tick.0.abs_diff(self.tick().0) > CUT_TICKS;
        self.position = tick.0.into();
    }

    /// Goes this many ticks forward, or back.
    pub fn skip(&mut self, ticks: i32) {
        self.seek(Tick(self.tick().0.saturating_add_signed(ticks)));
    }

    /// As a multiple of true speed.
    pub fn speed(&self) -> f32 {
        SPEEDS[self.speed]
    }

    /// Goes this many steps faster, or slower.
    pub fn change_speed(&mut self, steps: isize) {
        self.speed = (self.speed.saturating_add_signed(steps)).min(SPEEDS.len() - 1);
    }

    /// The loop.
    pub fn repeat(&self) -> Repeat {
        self.repeat
    }

    /// Sets one end of the loop here, or the other, or clears it.
    pub fn mark_loop(&mut self) {
        self.repeat = match (self.repeat, self.tick()) {
            (Repeat::Off, now) => Repeat::From(now),
            (Repeat::From(from), now) if from != now => {
                Repeat::Between(from.min(now), from.max(now))
            }
            _ => Repeat::Off,
        };
    }

    fn advance(&mut self, seconds: f32) {
        let (from, to) = match self.repeat {
            Repeat::Between(from, to) => (from, to),
            _ => (self.start(), self.end()),
        };
        let ticks = f64::from(seconds * self.speed() * TICKS_PER_SECOND as f32);
        let (next, start, finish) = match self.is_reversed {
            true => (self.position - ticks, to, from),
            false => (self.position + ticks, from, to),
        };
        if (f64::from(from.0)..=f64::from(to.0)).contains(&next) {
            self.position = next;
        } else if let Repeat::Between(..) = self.repeat {
            self.seek(start);
        } else {
            (self.position, self.is_playing) = (finish.0.into(), false);
        }
    }

    /// The match on the tick before the one on show, from which that one can be stepped.
    fn snapshot_before(&self) -> Snapshot {
        let mut snapshot = Snapshot::new(self.analysis.replay().setup());
        snapshot.state = (self.analysis.timeline).seek(Tick(self.tick().0.saturating_sub(1)));
        snapshot
    }

    pub(super) fn presentation(&self) -> Presentation {
        let replay = self.analysis.replay();
        let roster = replay.roster_at(self.tick());
        let mut presentation =
            Presentation::detached(replay.setup().clone(), roster, self.snapshot_before());
        presentation.playback = Some(default());
        presentation
    }
}

pub(super) fn play(
    mut viewer: ResMut<Viewer>,
    mut presentation: ResMut<Presentation>,
    time: Res<Time>,
) {
    let viewer = &mut *viewer;
    if viewer.is_playing {
        viewer.advance(time.delta_secs());
    }
    let (tick, before) = (viewer.tick(), presentation.state().tick);
    let moved = viewer.position - viewer.shown_at;
    viewer.shown_at = viewer.position;
    let frame = FrameChange {
        seconds: moved.abs() as f32 / TICKS_PER_SECOND as f32,
        lag: (f64::from(tick.0) - viewer.position) as f32,
        is_cut: std::mem::take(&mut viewer.is_cut_due),
    };

    let replay = viewer.analysis.replay();
    presentation.start_frame();
    presentation.playback = Some(frame);
    presentation.local = Vec::from_iter(viewer.focus);
    if tick == before {
        return;
    }
    if tick < before || tick.0 - before.0 > KEYFRAME_INTERVAL {
        presentation.jump_to(viewer.snapshot_before());
        presentation.confirmed = *presentation.state();
    }
    Cursor(*presentation.newest()).play_to(replay, tick, |it| presentation.push_confirmed(it));
    // Sounds and sparks are dropped when going backward, jumping or fast-forwarding.
    if tick < before || frame.is_cut || viewer.is_playing && viewer.speed() > LOUD_SPEED {
        presentation.start_frame();
    }
    presentation.roster = replay.roster_at(tick);
}
