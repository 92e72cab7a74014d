//! What the replay viewer draws on the pitch: reach, the ball's path, a contested ball, and maps.

use bevy::prelude::*;

use super::brush::{Brush, ground};
use super::labels::Lettering;
use crate::drive::Viewer;
use crate::replay::{Heat, ShotOutcome, metres};
use crate::sim::{Actor, TICKS_PER_SECOND, Team};
use crate::view::palette::{CHALK, INK, NIGHT, STAMINA};
use crate::view::scene::motion::Motion;
use crate::view::{Stage, palette};

/// How far the ball's path is drawn, before and after the tick on show.
const PATH_TICKS: usize = 2 * TICKS_PER_SECOND as usize;
const PATH_STRIDE: usize = 3;
/// How long a contested ball stays marked on the grass.
const CONTEST_TICKS: u32 = 12;
const WINNER: Color = Color::srgb(1.0, 0.93, 0.3);

/// What the viewer adds to the picture.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub struct Overlays {
    /// A circle for how far each player and keeper reaches.
    pub reach: bool,
    /// Where the ball has been, and where it will go.
    pub path: bool,
    /// A map to show instead of the players.
    pub map: Option<Map>,
}

/// A picture of the whole match, for the player who is singled out or else for everyone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Map {
    /// Where each shot was taken, and how it ended.
    Shots,
    /// Where the player, or the ball, spent most time.
    Heat,
}

/// The colour of a heat map where it is `share` as hot as its hottest.
pub fn heat_colour(share: f32) -> Color {
    Color::hsl(230.0 * (1.0 - share).powf(1.5), 0.95, 0.55)
}

impl Overlays {
    pub(in crate::view) fn paint(
        &self,
        brush: &mut Brush,
        stage: &Stage,
        motion: &Motion,
        viewer: &Viewer,
    ) {
        if self.reach {
            paint_reach(brush, stage, motion);
        }
        if self.path {
            paint_path(brush, stage, viewer);
        }
        let contest = viewer
            .analysis
            .contest_before(stage.state.tick, CONTEST_TICKS);
        for (_, contest) in contest.iter() {
            for claimant in contest.claimants() {
                let is_winner = contest.winner == Some(claimant.actor);
                let colour = if is_winner { WINNER } else { CHALK };
                let at = motion.actor(claimant.actor);
                brush.ring(at, 0.7, 0.12, colour);
                brush.rod(at, ground(contest.ball), 0.09, colour);
            }
        }
    }
}

fn paint_reach(brush: &mut Brush, stage: &Stage, motion: &Motion) {
    let (state, tuning) = (&stage.state, &stage.setup.tuning);
    let players = stage.setup.seats().map(|seat| {
        let player = state.player(seat);
        (seat.into(), player.reach(tuning), player.can_take_ball())
    });
    let keeper_reach = tuning.keeper_reach_m * state.keeper_vigour(&stage.setup);
    let keepers = Team::ALL.map(|team| (Actor::Keeper(team), keeper_reach, true));
    for (actor, reach, is_able) in players.chain(keepers) {
        let colour = if is_able { STAMINA } else { palette::HEALTH };
        brush.patch(motion.actor(actor), metres(reach), colour.with_alpha(0.25));
        brush.ring(motion.actor(actor), metres(reach), 0.07, colour);
    }
}

/// A line for the past, and dots for what is to come.
fn paint_path(brush: &mut Brush, stage: &Stage, viewer: &Viewer) {
    let (path, now) = (&viewer.analysis.ball_path, stage.state.tick.0 as usize);
    let spot = |tick: usize| Vec3::from(path[tick]) + Vec3::Z * 0.3;
    let ticks = now.saturating_sub(PATH_TICKS)..(now + PATH_TICKS).min(path.len() - 1);
    for tick in ticks {
        let near = 1.0 - 0.8 * tick.abs_diff(now) as f32 / PATH_TICKS as f32;
        let (from, to) = (spot(tick), spot(tick + 1));
        // Skip the jump when the ball is moved for a kick-off.
        if tick < now && from.distance(to) < 2.0 {
            brush.rod(from, to, 0.14 * near, Color::WHITE);
        } else if tick >= now && tick % PATH_STRIDE == 0 {
            brush.ball(to, 0.11 * near + 0.03, INK);
            brush.ball(to, 0.11 * near, WINNER);
        }
    }
}

impl Map {
    pub(in crate::view) fn paint(self, brush: &mut Brush, stage: &Stage, viewer: &Viewer) {
        let corner = brush.projection.corner;
        brush.floor((-corner).extend(0.0), corner, NIGHT.with_alpha(0.6));
        match self {
            Self::Shots => paint_shots(brush, stage, viewer),
            Self::Heat => paint_heat(brush, viewer.analysis.maps.heat(viewer.focus)),
        }
    }
}

fn paint_shots(brush: &mut Brush, stage: &Stage, viewer: &Viewer) {
    let mut shots = viewer.analysis.maps.shots().to_vec();
    shots.retain(|shot| viewer.focus.is_none_or(|seat| seat == shot.seat));
    shots.sort_by_key(|shot| shot.outcome == ShotOutcome::Goal);
    for shot in shots {
        let (at, team) = (vec3(shot.x, shot.y, 0.0), stage.setup.team(shot.seat));
        let strip = stage.strip(team);
        let (radius, letter) = match shot.outcome {
            ShotOutcome::Goal => (0.95, "G"),
            ShotOutcome::Saved => (0.6, "S"),
            ShotOutcome::Blocked => (0.6, "B"),
            ShotOutcome::Missed => (0.6, "×"),
        };
        if shot.outcome == ShotOutcome::Goal {
            let goal = ground(stage.setup.pitch().goal_of(team.other()));
            brush.rod(at, goal, 0.1, Color::WHITE);
        }
        brush.ball(at, radius + 0.1, Color::WHITE);
        brush.ball(at, radius, strip.shirt);
        brush.words(letter, at, 1.3 * radius, strip.ink, Lettering::Plain);
    }
}

fn paint_heat(brush: &mut Brush, heat: &Heat) {
    /// How many tiles are drawn for each cell, each way, and how far each cell's time is spread.
    const FINE: usize = 2;
    const SPREAD_CELLS: f32 = 1.1;
    let cells = vec2(Heat::COLUMNS as f32, Heat::ROWS as f32);
    let blurred = |at: Vec2| {
        let near = |at: f32, cells| (at as usize).saturating_sub(3)..(at as usize + 4).min(cells);
        let around = near(at.y, Heat::ROWS)
            .flat_map(|row| near(at.x, Heat::COLUMNS).map(move |column| (row, column)));
        let weighed = around.map(|(row, column)| {
            let away = (vec2(column as f32, row as f32) + 0.5 - at) / SPREAD_CELLS;
            heat.0[row][column] as f32 * (-away.length_squared() / 2.0).exp()
        });
        weighed.sum::<f32>()
    };
    let tiles = (0..Heat::ROWS * FINE).flat_map(|row| {
        (0..Heat::COLUMNS * FINE).map(move |column| vec2(column as f32, row as f32) / FINE as f32)
    });
    let size = Vec2::splat(1.0 / FINE as f32);
    let tiles = Vec::from_iter(tiles.map(|low| (low, blurred(low + size / 2.0))));
    let hottest = tiles.iter().map(|tile| tile.1).fold(1.0, f32::max);
    let corner = brush.projection.corner;
    for (low, time) in tiles {
        let share = (time / hottest).sqrt();
        let [from, to] = [low, low + size].map(|at| (2.0 * at / cells - 1.0) * corner);
        if share > 0.1 {
            let colour = heat_colour(share).with_alpha((2.0 * share - 0.2).min(0.85));
            brush.floor(from.extend(0.0), to, colour);
        }
    }
}
