//! Taking over a seat in a replay: choosing it, and the menu while playing on.

use bevy::prelude::*;

use super::drill::Drill;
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
    /// In a drill nothing is saved.
    pub(in crate::ui) drill: Option<Drill>,
}

pub fn choose(
    mut commands: Commands,
    (mut menu, mut flow): (ResMut<Menu>, ResMut<Flow>),
    (mut viewer, presentation): (ResMut<Viewer>, Res<Presentation>),
    mut others: Local<OtherSeats>,
) {
    viewer.pause();
    let note = "What you play is saved as a new replay, marked as edited. A drill saves nothing.";
    menu.open(Page::new("Take over", note));
    let carrier = presentation
        .state()
        .carrier()
        .and_then(|actor| actor.seat());
    let mut seat = viewer.focus.or(carrier).unwrap_or(Trial::RUNNER);
    let choice = (viewer.tick(), seat, *others);
    if menu.button(format!("Play on from tick {}", choice.0)) {
        commands.queue(move |world: &mut World| play_on(world, choice, false));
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
    if menu.button("Make this moment a drill") {
        commands.queue(move |world: &mut World| play_on(world, choice, true));
    }
    viewer.focus = Some(seat);
    if menu.exit("Back") {
        flow.back();
    }
}

/// Takes over the replay that is being watched.
pub fn play_on(world: &mut World, choice: (Tick, Seat, OtherSeats), is_drill: bool) {
    if let Some(original) = world.remove_resource::<Viewer>() {
        let (timeline, (tick, seat, _)) = (&original.analysis.timeline, choice);
        let drill =
            is_drill.then(|| Drill::new(timeline.seek(tick), timeline.replay().setup(), seat));
        begin(
            world,
            TakenOver {
                original,
                choice,
                drill,
            },
        );
    }
}

/// Discards what has been played, and goes back to the tick of the take-over.
pub fn try_again(world: &mut World) {
    discard(world)
        .into_iter()
        .for_each(|taken| begin(world, taken));
}

fn discard(world: &mut World) -> Option<TakenOver> {
    world.get_resource_mut::<Solo>()?.discard();
    world.remove_resource()
}

fn begin(world: &mut World, taken: TakenOver) {
    let name = world.resource::<Settings>().name.clone();
    let folder = (taken.drill.is_none()).then(|| world.resource::<DataDir>().join("replays"));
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
            super::seek(world, tick);
        });
    }
    let [again, back] = match taken.drill {
        Some(_) => ["Try again", "Go back to the replay"],
        None => [
            "Discard it, and try again",
            "Discard it, and go back to the replay",
        ],
    };
    if menu.button(again) {
        commands.queue(try_again);
    }
    if menu.button(back) {
        commands.queue(|world: &mut World| {
            discard(world)
                .into_iter()
                .for_each(|taken| drive::start_replay(world, taken.original));
        });
    }
}
