//! Laying the overlay out, with only the parts that are of use in what is being played.

use bevy::prelude::*;

use super::graph::Graph;
use super::state_tree::StateTree;
use super::{Order, Overlay, dials};
use crate::drive::{Freeze, Lag, Machine, Room, Shown, Sideshow, Solo, Viewer};
use crate::sim::{State, TICKS_PER_SECOND, Tick};
use crate::ui::menu::Target;
use crate::ui::theme::{ACCENT, DARK, DIM, PANEL, RAISED, TEXT};
use crate::ui::tree::{El, Layers};
use crate::view::Framing;

const LEFT: f32 = 12.0;
const WIDTH: f32 = 284.0;
/// The room that is left for the menu's button above, and for the hints or the viewer's bar below.
const ABOVE: f32 = 46.0;
const BELOW: f32 = 132.0;
const PADDING: f32 = 9.0;
const GAP: f32 = 4.0;
const CHIP_HEIGHT: f32 = 24.0;
const DIAL_HEIGHT: f32 = 18.0;
const NOTE_HEIGHT: f32 = 15.0;
const FEWEST_LINES: usize = 3;

/// A part of the panel, and its height. The tree gets what the others leave.
type Part = (f32, El);

pub(super) fn describe(world: &mut World, window: &mut QueryState<&Window>) {
    let scale = world.resource::<UiScale>().0;
    let height = window.single(world).map_or(0.0, Window::height) / scale;
    world
        .resource_mut::<Framing>()
        .avoid((LEFT + WIDTH) * scale);
    world.resource_scope(|world, mut overlay: Mut<Overlay>| {
        let shown = world.get_resource::<Shown>();
        let panel = shown.map(|shown| overlay.describe(world, shown, height - ABOVE - BELOW));
        world.resource_mut::<Layers>().overlay = panel;
    });
}

impl Overlay {
    fn describe(&mut self, world: &World, shown: &Shown, height: f32) -> El {
        let mut parts = vec![heading(shown)];
        parts.extend(time_controls(world, shown));
        if !world.contains_resource::<Sideshow>() {
            let time = world.resource();
            self.graph.record(shown, world.resource(), time);
            parts.push((Graph::HEIGHT, self.graph.describe(time.elapsed())));
        }
        let dials = dials(world).len();
        parts.extend((dials > 0).then(|| lag_switch(world)).into_iter().flatten());
        for index in 0..dials {
            let is_chosen = index == self.cursor;
            let row = self.dials.describe(index, world);
            let row = row.ground(if is_chosen { RAISED } else { Color::NONE });
            parts.push((DIAL_HEIGHT, row));
        }

        let keys = note("PgUp, PgDn: choose.  Home, End: change.");
        let taken: f32 = parts.iter().chain([&keys]).map(|it| it.0 + GAP).sum();
        let room = (height - taken - 2.0 * PADDING) / StateTree::LINE_HEIGHT;
        (self.tree).update(states(world, shown), (room as usize).max(FEWEST_LINES));
        self.cursor = self.cursor.min(dials + self.tree.len() - 1);
        let sized = |(height, el): Part| el.height(height);
        (El::column().width(WIDTH).gap(GAP).pad(PADDING, PADDING))
            .with(|node| {
                (node.position_type, node.left, node.top) =
                    (PositionType::Absolute, px(LEFT), px(ABOVE))
            })
            .round(9.0)
            .ground(PANEL)
            .target(Target::Backing)
            .children(parts.into_iter().map(sized))
            .child(self.tree.describe(self.cursor.checked_sub(dials)))
            .child(sized(keys))
    }
}

/// Whether the people here are playing against people elsewhere.
fn has_rivals(world: &World, shown: &Shown) -> bool {
    world.contains_resource::<Room>()
        && !world.contains_resource::<Sideshow>()
        && !shown.local.is_empty()
}

/// What the tree shows, and what it compares that with. It must not tell anyone what a rival is
/// doing now.
fn states<'a>(world: &World, shown: &'a Shown) -> [&'a State; 2] {
    if !has_rivals(world, shown) {
        return [shown.state(), &shown.confirmed];
    }
    let now = shown.state().tick.0;
    let oldest = (now.saturating_sub(TICKS_PER_SECOND)..now).find_map(|it| shown.stepped(Tick(it)));
    [oldest.map_or(&shown.confirmed, |it| &it.after.state); 2]
}

fn heading(shown: &Shown) -> Part {
    let (tick, confirmed) = (shown.state().tick.0, shown.confirmed.tick.0);
    let predicted = match tick.saturating_sub(confirmed) {
        0 => String::new(),
        ticks => format!("{ticks} predicted"),
    };
    let row = El::row().gap(8.0).children([
        El::text(format!("Tick {tick}"), 15.0, TEXT).width(84.0),
        El::text(predicted, 12.0, DIM),
        El::spring(),
        chip(Order::Toggle, "Close", false),
    ]);
    (CHIP_HEIGHT, row)
}

fn time_controls(world: &World, shown: &Shown) -> Vec<Part> {
    let is_paused = match world.get_resource::<Viewer>() {
        Some(viewer) => !viewer.is_playing(),
        None if has_rivals(world, shown) => {
            return vec![note("Online: no pausing, and the state is 1 s old.")];
        }
        None if !Freeze::is_possible(world) => return Vec::new(),
        None => world.contains_resource::<Freeze>(),
    };
    let chips = El::row().gap(6.0).children([
        chip(Order::Pause, "Pause", is_paused),
        chip(Order::Step, "Step one tick", false),
    ]);
    let is_run = world.contains_resource::<Solo>() && shown.setup.trial().is_some();
    let warning = is_run.then(|| note("A run that is paused here is no record."));
    [(CHIP_HEIGHT, chips)].into_iter().chain(warning).collect()
}

fn lag_switch(world: &World) -> Vec<Part> {
    let is_on = world.contains_resource::<Lag>();
    let switch = El::row().gap(8.0).children([
        chip(Order::Lag, "Add lag", is_on),
        El::text("This restarts the match.", 12.0, DIM),
    ]);
    let game = world.resource::<Machine>().current().filter(|_| is_on);
    let delay = game.map(|game| match game.history().standing().delay.ticks() {
        1 => note("Input delay: 1 tick, from the ping at kick-off."),
        ticks => note(format!(
            "Input delay: {ticks} ticks, from the ping at kick-off."
        )),
    });
    [(CHIP_HEIGHT, switch)].into_iter().chain(delay).collect()
}

fn note(words: impl Into<String>) -> Part {
    (NOTE_HEIGHT, El::text(words, 11.5, DIM))
}

/// A button, with its key.
fn chip(order: Order, words: &str, is_on: bool) -> El {
    let (ground, ink) = if is_on {
        (ACCENT, DARK)
    } else {
        (RAISED, TEXT)
    };
    let cap = |cap| El::text(cap, 11.0, DARK).pad(4.0, 1.0).round(4.0);
    (El::row().height(CHIP_HEIGHT).gap(5.0).pad(6.0, 0.0))
        .round(6.0)
        .ground(ground)
        .target(Target::Overlay(order))
        .children(order.cap().map(|it| cap(it).ground(TEXT)))
        .child(El::text(words, 13.0, ink))
}
