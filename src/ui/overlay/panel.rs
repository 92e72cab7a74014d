//! Laying the overlay out, with only the parts that are of use in what is being played.

use bevy::prelude::*;

use super::graph::Graph;
use super::state_tree::StateTree;
use super::{Overlay, OverlayCommand, dials};
use crate::drive::{AppMode, Freeze, Machine, Presentation, RoomKind, Viewer};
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
type PanelSection = (f32, El);

pub(super) fn describe(world: &mut World, window: &mut QueryState<&Window>) {
    let scale = world.resource::<UiScale>().0;
    let height = window.single(world).map_or(0.0, Window::height) / scale;
    world
        .resource_mut::<Framing>()
        .avoid((LEFT + WIDTH) * scale);
    world.resource_scope(|world, mut overlay: Mut<Overlay>| {
        let presentation = world.get_resource::<Presentation>();
        let panel = presentation
            .map(|presentation| overlay.describe(world, presentation, height - ABOVE - BELOW));
        world.resource_mut::<Layers>().overlay = panel;
    });
}

impl Overlay {
    fn describe(&mut self, world: &World, presentation: &Presentation, height: f32) -> El {
        let mut parts = vec![heading(presentation)];
        parts.extend(time_controls(world, presentation));
        if AppMode::of(world) == AppMode::Match {
            let time = world.resource();
            self.graph.record(presentation, world.resource(), time);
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
        (self.tree).update(
            states(world, presentation),
            (room as usize).max(FEWEST_LINES),
        );
        self.cursor = self.cursor.min(dials + self.tree.len() - 1);
        let sized = |(height, el): PanelSection| el.height(height);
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
fn has_rivals(world: &World, presentation: &Presentation) -> bool {
    RoomKind::of(world) == RoomKind::Online
        && AppMode::of(world) == AppMode::Match
        && !presentation.local.is_empty()
}

/// The state that the tree shows, and the one that it is compared with. Against real opponents both
/// are a second old, so that the tree cannot be used to cheat.
fn states<'a>(world: &World, presentation: &'a Presentation) -> [&'a State; 2] {
    if !has_rivals(world, presentation) {
        return [presentation.state(), &presentation.confirmed];
    }
    let now = presentation.state().tick.0;
    let oldest =
        (now.saturating_sub(TICKS_PER_SECOND)..now).find_map(|it| presentation.played(Tick(it)));
    [oldest.map_or(&presentation.confirmed, |it| &it.after.state); 2]
}

fn heading(presentation: &Presentation) -> PanelSection {
    let (tick, confirmed) = (presentation.state().tick.0, presentation.confirmed.tick.0);
    let predicted = match tick.saturating_sub(confirmed) {
        0 => String::new(),
        ticks => format!("{ticks} predicted"),
    };
    let row = El::row().gap(8.0).children([
        El::text(format!("Tick {tick}"), 15.0, TEXT).width(84.0),
        El::text(predicted, 12.0, DIM),
        El::spring(),
        chip(OverlayCommand::Toggle, "Close", false),
    ]);
    (CHIP_HEIGHT, row)
}

fn time_controls(world: &World, presentation: &Presentation) -> Vec<PanelSection> {
    let is_paused = match AppMode::of(world) {
        AppMode::Replay => !world.resource::<Viewer>().is_playing(),
        _ if has_rivals(world, presentation) => {
            return vec![note("Online: no pausing, and the state is 1 s old.")];
        }
        _ if !Freeze::is_possible(world) => return Vec::new(),
        _ => world.contains_resource::<Freeze>(),
    };
    let chips = El::row().gap(6.0).children([
        chip(OverlayCommand::Pause, "Pause", is_paused),
        chip(OverlayCommand::Step, "Step one tick", false),
    ]);
    let is_run = AppMode::of(world).is_practice() && presentation.setup.trial().is_some();
    let warning = is_run.then(|| note("A run that is paused here is no record."));
    [(CHIP_HEIGHT, chips)].into_iter().chain(warning).collect()
}

fn lag_switch(world: &World) -> Vec<PanelSection> {
    let is_on = RoomKind::of(world) == RoomKind::Lagged;
    let switch = El::row().gap(8.0).children([
        chip(OverlayCommand::Lag, "Add lag", is_on),
        El::text("This restarts the match.", 12.0, DIM),
    ]);
    let game = world.resource::<Machine>().current().filter(|_| is_on);
    let delay = game.and_then(|game| game.input_delay());
    let delay = delay.map(|delay| match delay.ticks() {
        1 => note("Input delay: 1 tick, from the ping."),
        ticks => note(format!("Input delay: {ticks} ticks, from the ping.")),
    });
    [(CHIP_HEIGHT, switch)].into_iter().chain(delay).collect()
}

fn note(words: impl Into<String>) -> PanelSection {
    (NOTE_HEIGHT, El::text(words, 11.5, DIM))
}

/// A button, with its key.
fn chip(command: OverlayCommand, words: &str, is_on: bool) -> El {
    let (ground, ink) = if is_on {
        (ACCENT, DARK)
    } else {
        (RAISED, TEXT)
    };
    let cap = |cap| El::text(cap, 11.0, DARK).pad(4.0, 1.0).round(4.0);
    (El::row().height(CHIP_HEIGHT).gap(5.0).pad(6.0, 0.0))
        .round(6.0)
        .ground(ground)
        .target(Target::Overlay(command))
        .children(command.cap().map(|it| cap(it).ground(TEXT)))
        .child(El::text(words, 13.0, ink))
}
