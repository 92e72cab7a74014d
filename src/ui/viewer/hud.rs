//! Laying out what the viewer shows over the pitch.

use std::time::Duration;

use bevy::picking::pointer::PointerInput;
use bevy::prelude::*;

use super::commands::{ViewerCommand, ViewerControls};
use super::{contest, controls, inputs, seat_name, timeline};
use crate::sim::{TICKS_PER_SECOND, Team};
use crate::trial::Bests;
use crate::ui::devices::Devices;
use crate::ui::hud::{pill, scoreboard};
use crate::ui::menu::Target;
use crate::ui::theme::{BAD, DARK, DIM, PANEL, TEXT, capitalised};
use crate::ui::tree::{El, Layers};
use crate::ui::{statistics, trial};
use crate::view::{Map, heat_colour};

/// How long a contested ball's card stays up, and the notice of a pause.
const NOTICE_TICKS: u32 = 3 * TICKS_PER_SECOND / 2;
/// With the controls hidden, how long a way back is offered after the mouse moves or a touch.
const OFFER_TIME: Duration = Duration::from_secs(2);
/// The height that is left for the bar.
const BAR_ROOM: f32 = 128.0;

pub fn describe(
    (controls, devices, mut layers): (ViewerControls, Res<Devices>, ResMut<Layers>),
    (mut moves, time): (MessageReader<PointerInput>, Res<Time<Real>>),
    mut offered_until: Local<Duration>,
) {
    if moves.read().count() > 0 {
        *offered_until = time.elapsed() + OFFER_TIME;
    }
    if controls.panels.is_hidden {
        let show = pill("Show the controls".into()).target(Target::Viewer(ViewerCommand::Hide));
        let offer = El::corner(AlignItems::Start).child(show);
        layers.hud = (time.elapsed() < *offered_until).then_some(offer);
        return;
    }
    let (viewer, presentation, analysis) = (
        &controls.viewer,
        &controls.presentation,
        &controls.viewer.analysis,
    );
    let (now, run) = (
        presentation.state().tick,
        presentation.state().run(&presentation.setup),
    );
    let is_play_shown = !controls.is_on(ViewerCommand::Statistics);
    let inputs = |team| {
        inputs::describe(presentation, team).filter(|_| controls.panels.inputs && is_play_shown)
    };

    let marks = (analysis.audit.marks().map(capitalised)).chain(trial::pauses(analysis.replay()));
    let tag = |words: String, ground, ink| {
        let tag = El::text(words, 14.0, ink).pad(10.0, 6.0);
        tag.round(8.0).ground(ground)
    };
    let left = El::corner(AlignItems::Start)
        .child(tag(viewer.name.clone(), PANEL, TEXT))
        .child(
            El::row()
                .gap(4.0)
                .children(marks.map(|mark| tag(mark, BAD, DARK))),
        )
        .children(inputs(Team::Home));
    let splits = run.map(|run| trial::splits(&Bests::new(run.trial()), &run));
    let right = El::corner(AlignItems::End)
        .children(splits.filter(|_| is_play_shown))
        .children(inputs(Team::Away).map(|it| it.with(|node| node.top = px(41))));

    let pause = (analysis.audit.pauses.iter())
        .rfind(|it| (it.tick.0..it.tick.0 + NOTICE_TICKS).contains(&now.0))
        .map(|it| format!("Paused here for {:.1} s", it.milliseconds as f32 / 1000.0));
    let contest = analysis.contest_before(now, NOTICE_TICKS);
    let contest = contest
        .filter(|_| is_play_shown && run.is_none())
        .map(|(tick, contest)| {
            contest::describe(presentation, *tick, contest)
                .with(|node| node.align_self = AlignSelf::Start)
        });
    let table = controls.panels.table.then(|| {
        let panel = El::default().gap(16.0).pad(14.0, 14.0).round(14.0);
        panel.ground(PANEL).children([
            statistics::teams(presentation, &analysis.stats),
            statistics::players(presentation, &analysis.stats, usize::MAX, seat_name).width(430.0),
        ])
    });
    let bar = (El::column().gap(5.0).pad(14.0, 7.0).round(12.0))
        .with(|node| node.align_self = AlignSelf::Stretch)
        .ground(DARK)
        .target(Target::Backing)
        .child(timeline::describe(viewer, presentation))
        .children(controls::bar(&controls, devices.is_gamepad_in_use()));
    let middle = (El::screen().gap(8.0))
        .with(|node| node.padding = UiRect::all(px(12)).with_bottom(px(BAR_ROOM)));
    let middle = middle
        .child(run.map_or_else(|| scoreboard(presentation), |run| trial::timer(&run, None)))
        .children(pause.map(pill))
        .children(controls.overlays.map.map(|map| legend(&controls, map)))
        .child(
            El::spring()
                .with(|node| node.align_items = AlignItems::Center)
                .children(table),
        )
        .children(contest);
    // The bar is the first child, so that its entities survive a drag when other panels appear or
    // go.
    let bottom = El::screen().pad(12.0, 12.0).justify(JustifyContent::End);
    layers.hud = Some(El::screen().children([bottom.child(bar), left, right, middle]));
}

fn legend(controls: &ViewerControls, map: Map) -> El {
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
    let legend = El::row().gap(18.0).pad(14.0, 5.0).round(8.0).ground(PANEL);
    legend.children([El::text(title, 18.0, TEXT), key])
}
