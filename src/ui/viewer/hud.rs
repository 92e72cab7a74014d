//! Laying out what the viewer shows over the pitch.

use std::time::Duration;

use bevy::picking::pointer::PointerInput;
use bevy::prelude::*;

use super::commands::{ViewerCommand, ViewerControls};
use super::comparison::Comparison;
use super::{Filming, bar, contest, inputs, seat_name, timeline};
use crate::sim::{TICKS_PER_SECOND, Team};
use crate::trial::Bests;
use crate::ui::devices::Devices;
use crate::ui::hud::{pill, scoreboard, top_middle};
use crate::ui::menu::{Menu, Target};
use crate::ui::space::Space;
use crate::ui::theme::{BAD, DARK, DIM, PANEL, TEXT, button, capitalised};
use crate::ui::tree::{El, Layers};
use crate::ui::{statistics, trial};
use crate::view::typeface::legible;
use crate::view::{Map, heat_colour};

/// How long a contested ball's card stays up, and the notice of a pause.
const NOTICE_TICKS: u32 = 3 * TICKS_PER_SECOND / 2;
/// With the controls hidden, how long a way back is offered after the mouse moves or a touch.
const OFFER_TIME: Duration = Duration::from_secs(2);

pub fn describe(
    (controls, devices, mut layers): (ViewerControls, Res<Devices>, ResMut<Layers>),
    (mut moves, time, menu): (MessageReader<PointerInput>, Res<Time<Real>>, Res<Menu>),
    (comparison, filming): (Option<Res<Comparison>>, Option<Res<Filming>>),
    mut offered_until: Local<Duration>,
) {
    let space = menu.space();
    if moves.read().count() > 0 {
        *offered_until = time.elapsed() + OFFER_TIME;
    }
    let presentation = &controls.presentation;
    let run = presentation.state().run(&presentation.setup);
    let clock = match run {
        Some(run) => trial::timer(
            &run,
            comparison.as_ref().and_then(|it| it.target.gap(&run)),
            space,
        ),
        None => scoreboard(presentation, space),
    };
    if filming.is_some() {
        layers.hud = (!controls.panels.is_hidden).then(|| top_middle(space).child(clock));
        return;
    }
    if controls.panels.is_hidden {
        let show =
            pill("Show the controls".into(), space).target(Target::Viewer(ViewerCommand::Hide));
        let offer = El::corner(AlignItems::Start).child(show);
        layers.hud = (time.elapsed() < *offered_until).then_some(offer);
        return;
    }
    let (viewer, analysis) = (&controls.viewer, &controls.viewer.analysis);
    let now = presentation.state().tick;
    let is_play_shown = !controls.is_on(ViewerCommand::Statistics);
    let inputs = |team| {
        inputs::describe(presentation, team, space)
            .filter(|_| controls.panels.inputs && is_play_shown)
    };

    let marks = (analysis.audit.marks().map(capitalised)).chain(trial::pauses(analysis.replay()));
    let tag = |words: String, ground, ink| {
        let tag = El::text(words, 14.0, ink).pad(10.0, 6.0);
        tag.round(8.0).ground(ground)
    };
    // In a narrow window they stay on one line, above the scoreboard.
    let direction = if space.is_narrow() {
        FlexDirection::Row
    } else {
        FlexDirection::Column
    };
    let left = El::corner(AlignItems::Start)
        .with(|node| node.flex_direction = direction)
        .child(tag(
            legible(
                &viewer.name,
                if space.is_for_fingers { 14 } else { usize::MAX },
            ),
            PANEL,
            TEXT,
        ))
        .child(
            El::row()
                .gap(4.0)
                .wrapping()
                .children(marks.map(|mark| tag(mark, BAD, DARK))),
        )
        .children(inputs(Team::Home).filter(|_| !space.is_narrow()));
    let splits = run.map(|run| match &comparison {
        Some(it) => (El::column().gap(6.0)).children([
            trial::splits(&it.target, &run, space),
            it.describe(&run, space),
        ]),
        None => trial::splits(&Bests::new(run.trial().clone()), &run, space),
    });
    let away = inputs(Team::Away).filter(|_| !space.is_narrow());
    let right = El::corner(AlignItems::End)
        .children(splits.filter(|_| is_play_shown))
        .children(away.map(|it| it.with(|node| node.top = px(41))));
    let stacked_inputs = Team::ALL
        .into_iter()
        .filter(|_| space.is_narrow())
        .filter_map(inputs);

    let pause = (analysis.audit.pauses.iter())
        .rfind(|it| (it.tick.0..it.tick.0 + NOTICE_TICKS).contains(&now.0))
        .map(|it| format!("Paused here for {:.1} s", it.milliseconds as f32 / 1000.0));
    let pause = pause.filter(|_| is_play_shown);
    let contest = analysis.contest_before(now, NOTICE_TICKS);
    let contest = contest
        .filter(|_| is_play_shown && run.is_none())
        .map(|(tick, contest)| {
            contest::describe(presentation, *tick, contest)
                .with(|node| node.align_self = AlignSelf::Start)
        });
    let table = (controls.panels.table).then(|| table(&controls, space, menu.scrolled()));
    let buttons = match space.is_for_fingers {
        true => vec![bar::for_fingers(&controls)],
        false => bar::at_a_desk(&controls, devices.gamepad_in_use()).into(),
    };
    let bar = (El::column().gap(space.pick(5.0, 0.0)).round(12.0).rigid())
        .pad(space.pick(14.0, 6.0), space.pick(7.0, 4.0))
        .with(|node| node.align_self = AlignSelf::Stretch)
        .ground(DARK)
        .target(Target::Backing)
        .child(timeline::describe(viewer, presentation, space))
        .children(buttons);
    // Whoever has been sent a replay is shown at once what they can do with it.
    let offers = [
        (ViewerCommand::Race, "Race it"),
        (ViewerCommand::TakeOver, "Take over"),
    ];
    let offers = (offers.into_iter())
        .filter(|it| viewer.unkept_file.is_some() && is_play_shown && controls.offers(it.0))
        .map(|(command, words)| {
            button(words, Target::Viewer(command)).pad(12.0, space.pick(7.0, 0.0))
        });
    let middle = (top_middle(space)
        .children((is_play_shown || !space.is_for_fingers).then_some(clock)))
    .with(|node| {
        (
            node.position_type,
            node.height,
            node.flex_grow,
            node.min_height,
        ) = (PositionType::Relative, px(0), 1.0, px(0))
    })
    .child(El::row().gap(6.0).rigid().children(offers))
    .children(pause.map(|it| pill(it, space)))
    .children(
        controls
            .overlays
            .map
            .map(|map| legend(&controls, map, space)),
    )
    .child(El::spring())
    .children(table)
    .child(El::spring())
    .children(stacked_inputs)
    .children(contest);
    // The bar is the first child, so that its entities survive a drag when other panels appear or
    // go.
    let bar = bar.with(|node| node.margin = UiRect::all(px(space.pick(12, 0))).with_top(px(0)));
    let main = El::screen().with(|node| node.flex_direction = FlexDirection::ColumnReverse);
    layers.hud = Some(El::screen().children([left, right, main.children([bar, middle])]));
}

fn table(controls: &ViewerControls, space: Space, scrolled: f32) -> El {
    let (presentation, stats) = (&controls.presentation, &controls.viewer.analysis.stats);
    let (both, width) = match space.is_narrow() {
        true => (El::column(), space.size.x - 52.0),
        false => (El::default(), ((space.size.x - 68.0) / 2.0).min(455.0)),
    };
    let both = both.gap(16.0).pad(14.0, 14.0).children([
        statistics::teams(presentation, stats, width),
        statistics::players(presentation, stats, (usize::MAX, width), seat_name),
    ]);
    El::scrolling(both, scrolled).round(14.0).ground(PANEL)
}

fn legend(controls: &ViewerControls, map: Map, space: Space) -> El {
    let whose = controls.viewer.focus.map(|_| controls.focus_name());
    let everyone = controls
        .presentation
        .setup
        .trial()
        .map_or("everyone", |_| "the runner");
    let (title, key) = match map {
        Map::Shots => (
            format!("Shots by {}", whose.as_deref().unwrap_or(everyone)),
            El::text("G goal    S saved    B blocked    × missed", 14.0, DIM),
        ),
        Map::Heat => {
            let swatch = |step: u8| {
                let swatch = El::default().width(10.0).height(12.0);
                swatch.ground(heat_colour(f32::from(step) / 10.0))
            };
            (
                format!("Where {} was", whose.as_deref().unwrap_or("the ball")),
                El::row().gap(6.0).children([
                    El::text("Seldom", 14.0, DIM),
                    El::row().children((1..=10).map(swatch)),
                    El::text("Often", 14.0, DIM),
                ]),
            )
        }
    };
    let legend = if space.is_narrow() {
        El::column()
    } else {
        El::row().gap(18.0)
    };
    let legend = legend.pad(14.0, 5.0).round(8.0).ground(PANEL);
    legend.children([El::text(title, 18.0, TEXT), key])
}
