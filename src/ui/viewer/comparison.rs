//! Other runs beside the one in the viewer: as ghosts, as lines, and in a graph of time gained and lost.

use bevy::prelude::*;

use crate::drive::{Announcement, DataDir, Viewer};
use crate::sim::{Run, Ticks};
use crate::trial::{Bests, Gap, Ghost, RacingLine, Records, Shelf};
use crate::ui::space::Space;
use crate::ui::theme::{DIM, PANEL, RAISED, TEXT};
use crate::ui::tree::El;
use crate::ui::trial::{GHOST_COLOURS, figure};
use crate::view::Ghosts;
use crate::view::typeface::legible;

/// The most runs beside the one that is watched.
pub const MAX_RIVALS: usize = GHOST_COLOURS.len();
/// The points across the graph.
const SAMPLES: usize = 48;

#[derive(Resource)]
pub struct Comparison {
    own: RacingLine,
    rivals: Vec<(String, RacingLine)>,
    /// The first rival's splits.
    pub target: Bests,
}

/// Shows each of `rivals` that is of the same course, with its name.
pub fn compare_with(world: &mut World, mut rivals: Vec<(Ghost, String)>) {
    let Some(replay) = world
        .get_resource::<Viewer>()
        .map(|it| it.analysis.replay())
    else {
        return;
    };
    let (track, own) = (replay.setup().trial(), RacingLine::of(replay));
    rivals.retain(|it| track.is_some_and(|track| it.0.result().check_track(track).is_ok()));
    rivals.truncate(MAX_RIVALS);
    let Some(target) = rivals.first().map(|it| Bests::of(it.0.result())) else {
        world.write_message(Announcement("There is no other run of this course".into()));
        return;
    };
    let (mut ghosts, mut named) = (Ghosts::default(), Vec::new());
    for ((ghost, name), colour) in rivals.into_iter().zip(GHOST_COLOURS) {
        let (name, line) = (legible(name, 14), RacingLine::of(ghost.replay()));
        ghosts.add(ghost, name.clone(), colour);
        ghosts.lines.push((line.clone(), colour));
        named.push((name, line));
    }
    ghosts.lines.push((own.clone(), TEXT));
    world.insert_resource(ghosts);
    world.insert_resource(Comparison {
        own,
        rivals: named,
        target,
    });
}

/// Compares it with the player's best run and the author's.
pub fn compare_with_records(world: &mut World) {
    let (folder, viewer) = (world.resource::<DataDir>(), world.resource::<Viewer>());
    let Some(track) = viewer.analysis.replay().setup().trial() else {
        return;
    };
    let best = Records::open(folder, track.clone()).best_run().cloned();
    let rivals = [
        (best.and_then(|it| Ghost::new(it).ok()), "Your best"),
        (Shelf::in_folder(folder).author(track), "Author"),
    ];
    let rivals = (rivals
        .into_iter()
        .filter_map(|(ghost, name)| Some((ghost?, name.into()))))
    .filter(|it: &(Ghost, _)| it.0.replay().rows() != viewer.analysis.replay().rows());
    compare_with(world, rivals.collect());
}

impl Comparison {
    /// The graph. A rival's line is above the middle where the watched run is ahead of them.
    pub fn describe(&self, run: &Run, space: Space) -> El {
        let (size, ticks) = (
            space.pick(vec2(224.0, 90.0), vec2(192.0, 44.0)),
            self.own.ticks().max(1),
        );
        let leads = |line| {
            let lead_at = |sample| self.own.lead_over(line, (ticks - 1) * sample / SAMPLES);
            Vec::from_iter((0..=SAMPLES).map_while(lead_at))
        };
        let leads = Vec::from_iter(self.rivals.iter().map(|it| leads(&it.1)));
        let widest = leads
            .iter()
            .flatten()
            .fold(1, |most, it| it.abs().max(most));
        let down = |lead: i32| (1.0 - lead as f32 / widest as f32) * (size.y - 2.0) / 2.0;
        let bar = |at: Vec2, size: Vec2, colour| {
            let bar = El::default().width(size.x).height(size.y).ground(colour);
            bar.with(|node| {
                (node.position_type, node.left, node.top) =
                    (PositionType::Absolute, px(at.x), px(at.y))
            })
        };
        let step = size.x / SAMPLES as f32;
        let lines = leads.iter().zip(GHOST_COLOURS).flat_map(|(leads, colour)| {
            leads.windows(2).enumerate().map(move |(sample, pair)| {
                let [from, to] = [pair[0], pair[1]].map(down);
                bar(
                    vec2(sample as f32 * step, from.min(to)),
                    vec2(step, (to - from).abs() + 2.0),
                    colour,
                )
            })
        });
        let now = usize::from(run.elapsed().0)
            .saturating_sub(1)
            .min(ticks - 1);
        let graph = (El::default().width(size.x).height(size.y).ground(RAISED))
            .child(bar(vec2(0.0, size.y / 2.0), vec2(size.x, 1.0), DIM))
            .children(lines)
            .child(bar(
                vec2(size.x * now as f32 / ticks as f32, 0.0),
                vec2(1.0, size.y),
                TEXT,
            ));
        let keys = self
            .rivals
            .iter()
            .zip(GHOST_COLOURS)
            .map(|((name, line), colour)| {
                let gap = self.own.lead_over(line, now).map(|lead| Gap {
                    size: Ticks(lead.unsigned_abs() as u16),
                    is_ahead: lead > 0,
                });
                figure(name, gap.map_or(String::new(), |it| it.to_string()), colour)
            });
        let caption = El::text("Above the middle, this run is ahead", 12.0, DIM).pad(6.0, 2.0);
        (El::column()
            .pad(6.0, 6.0)
            .round(10.0)
            .ground(PANEL)
            .child(graph))
        .children((!space.is_for_fingers).then_some(caption))
        .children(keys.take(space.pick(MAX_RIVALS, 2)))
    }
}
