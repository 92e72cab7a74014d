//! Taking over a seat in a replay: choosing it, and the menu while playing on.

use bevy::prelude::*;

use super::{seat_name, watch_file};
use crate::drive::{self, AppMode, DataDir, OtherSeats, Presentation, Solo, Viewer};
use crate::sim::{Seat, Tick, Trial};
use crate::ui::Settings;
use crate::ui::flow::Flow;
use crate::ui::menu::Menu;
use crate::ui::page::Page;

/// The replay that is being played on from, and where.
#[derive(Resource)]
pub struct TakenOver {
    original: Viewer,
    choice: (Tick, Seat, OtherSeats),
}

pub fn choose(
    mut commands: Commands,
    (mut menu, mut flow): (ResMut<Menu>, ResMut<Flow>),
    (mut viewer, presentation): (ResMut<Viewer>, Res<Presentation>),
    mut others: Local<OtherSeats>,
) {
    viewer.pause();
    let note = "What you play is saved as a new replay, marked as edited.";
    menu.open(Page::new("Take over", note));
    let carrier = presentation
        .state()
        .carrier()
        .and_then(|actor| actor.seat());
    let mut seat = viewer.focus.or(carrier).unwrap_or(Trial::RUNNER);
    let choice = (viewer.tick(), seat, *others);
    if menu.button(format!("Play on from tick {}", choice.0)) {
        commands.queue(move |world: &mut World| play_on(world, choice));
    }
    if presentation.setup.trial().is_none() {
        menu.choice(
            "As",
            &mut seat,
            &Vec::from_iter(presentation.setup.seats()),
            |seat| {
                format!(
                    "{}, {}",
                    seat_name(&presentation, seat, 16),
                    presentation.setup.team(seat)
                )
            },
        );
        let choices = [OtherSeats::Recording, OtherSeats::Bots];
        menu.choice("Everyone else", &mut *others, &choices, |others| {
            match others {
                OtherSeats::Recording => "As recorded",
                OtherSeats::Bots => "Bots",
            }
            .into()
        });
    }
    viewer.focus = Some(seat);
    if menu.exit("Back") {
        flow.back();
    }
}

/// Takes over the replay that is being watched.
pub fn play_on(world: &mut World, choice: (Tick, Seat, OtherSeats)) {
    if let Some(original) = world.remove_resource::<Viewer>() {
        begin(world, TakenOver { original, choice });
    }
}

fn begin(world: &mut World, taken: TakenOver) {
    let name = world.resource::<Settings>().name.clone();
    let folder = world.resource::<DataDir>().join("replays");
    let solo = Solo::take_over(
        &taken.original.analysis.timeline,
        taken.choice,
        name,
        folder,
    );
    drive::start_solo(world, AppMode::TakeOver, solo);
    world.insert_resource(taken);
}

/// The menu in mid-play, and at the end.
pub fn pause(
    mut commands: Commands,
    (mut menu, mut flow): (ResMut<Menu>, ResMut<Flow>),
    (solo, taken): (Res<Solo>, Res<TakenOver>),
) {
    let (tick, ..) = taken.choice;
    let note = format!("You took over {} at tick {tick}.", taken.original.name);
    let is_over = solo.state().is_over();
    menu.open(Page::new(if is_over { "The end" } else { "Paused" }, note));
    if !is_over && menu.exit("Play on") {
        flow.back();
    }
    if solo.path().is_some() && menu.button("Save it, and watch it") {
        commands.queue(move |world: &mut World| {
            Solo::save(world);
            if let Some(path) = world.resource::<Solo>().path().map(ToOwned::to_owned) {
                watch_file(world, &path);
            }
            if let Some(mut viewer) = world.get_resource_mut::<Viewer>() {
                viewer.seek(tick);
            }
        });
    }
    let mut discard_and = |then: fn(&mut World, TakenOver)| {
        commands.queue(move |world: &mut World| {
            world.resource_mut::<Solo>().discard();
            if let Some(taken) = world.remove_resource::<TakenOver>() {
                then(world, taken);
            }
        });
    };
    if menu.button("Discard it, and try again") {
        discard_and(begin);
    }
    if menu.button("Discard it, and go back to the replay") {
        discard_and(|world, taken| drive::start_replay(world, taken.original));
    }
}
