//! The bar that shows where the highlights are, and that is dragged to seek.

use bevy::prelude::*;

use crate::drive::{Presentation, Repeat, Viewer};
use crate::replay::Highlight;
use crate::sim::{TICKS_PER_SECOND, Tick};
use crate::ui::menu::{Menu, Target};
use crate::ui::space::Space;
use crate::ui::statistics::team_colour;
use crate::ui::theme::{ACCENT, BAD, DIM, GOOD, RAISED, TEXT, clock};
use crate::ui::tree::El;

const HEIGHT: f32 = 30.0;
/// Of highlights of a kind that are nearer than this share of the bar, only one is drawn.
const MARKS_ACROSS: u32 = 400;

pub fn scrub(
    bars: Query<(&Target, &ComputedNode, &UiGlobalTransform)>,
    (menu, window): (Res<Menu>, Single<&Window>),
    mut viewer: ResMut<Viewer>,
) {
    for (target, node, &transform) in &bars {
        if let (Target::Timeline, Some((Target::Timeline, position))) = (target, menu.held())
            && let Some(from_middle) =
                node.normalize_point(transform, position * window.scale_factor())
        {
            let tick = (from_middle.x + 0.5) * viewer.end().since(viewer.start()) as f32;
            let tick = viewer.start().after(tick.round() as u32);
            viewer.seek(tick);
        }
    }
}

pub fn describe(viewer: &Viewer, presentation: &Presentation, space: Space) -> El {
    let (now, end) = (presentation.state().tick, viewer.end());
    let share = |tick: Tick| {
        100.0 * tick.since(viewer.start()) as f32 / end.since(viewer.start()).max(1) as f32
    };
    let stretch = |from: Tick, to: Tick, height: f32, colour| {
        (El::default().height(height).round(3.0).ground(colour)).with(|node| {
            (node.position_type, node.top) = (PositionType::Absolute, px((HEIGHT - height) / 2.0));
            (node.left, node.width) = (percent(share(from)), percent(share(to) - share(from)));
        })
    };
    // A pin's size, how far its middle is under the track's, and its corners.
    let pin = |tick: Tick, size: Vec2, drop: f32, radius: f32, colour| {
        let pin = El::default().width(size.x).height(size.y);
        pin.round(radius).ground(colour).with(|node| {
            (node.position_type, node.left) = (PositionType::Absolute, percent(share(tick)));
            node.top = px((HEIGHT - size.y) / 2.0 + drop);
            node.margin.left = px(-size.x / 2.0);
        })
    };

    let mut highlights = viewer.analysis.highlights.clone();
    let slot = |tick: Tick| tick.0 * MARKS_ACROSS / end.0.max(1);
    highlights.sort_by_key(|&(tick, kind)| (kind, tick));
    highlights.dedup_by_key(|&mut (tick, kind)| (kind, slot(tick)));
    let marks = highlights.into_iter().map(|(tick, kind)| match kind {
        Highlight::Goal(team) => pin(tick, Vec2::splat(16.0), 0.0, 8.0, TEXT)
            .pad(2.0, 2.0)
            .child(
                El::spring()
                    .round(6.0)
                    .ground(team_colour(presentation, team)),
            ),
        Highlight::Shot(team) => pin(
            tick,
            vec2(3.0, 9.0),
            -10.0,
            1.0,
            team_colour(presentation, team),
        ),
        Highlight::Knockout => pin(tick, Vec2::splat(7.0), 10.0, 1.0, BAD),
        Highlight::Checkpoint => pin(tick, Vec2::splat(11.0), 0.0, 6.0, GOOD),
        Highlight::Pause => pin(tick, vec2(9.0, 16.0), 0.0, 0.0, Color::NONE)
            .gap(3.0)
            .children([(); 2].map(|()| El::spring().ground(BAD))),
        Highlight::Edit => pin(tick, vec2(4.0, 26.0), 0.0, 1.0, GOOD),
    });
    let repeat = match viewer.repeat() {
        Repeat::Off => None,
        Repeat::From(from) => Some((from.min(now), from.max(now))),
        Repeat::Between(from, to) => Some((from, to)),
    };
    let looped = repeat.map(|(from, to)| stretch(from, to, HEIGHT, ACCENT.with_alpha(0.2)));
    let track = (El::spring().height(HEIGHT))
        .child(stretch(Tick(0), end, 7.0, RAISED.lighter(0.05)))
        .child(stretch(Tick(0), now, 7.0, DIM))
        .children(marks)
        .child(pin(now, vec2(4.0, HEIGHT), 0.0, 2.0, Color::WHITE))
        .children(looped);
    let bar = (El::spring().target(Target::Timeline).child(track))
        .with(|node| node.align_items = AlignItems::Center);

    let [gone, whole] = [now, end].map(|tick| clock(tick.0 / TICKS_PER_SECOND));
    let size = space.pick(15.0, 13.0);
    let [time, tick] =
        [format!("{gone} / {whole}"), format!("Tick {now}")].map(|it| El::text(it, size, TEXT));
    El::row().gap(12.0).children(match space.is_for_fingers {
        true => vec![El::column().width(80.0).children([time, tick]), bar],
        false => vec![time.width(104.0), bar, tick.width(92.0)],
    })
}
