//! After a match: its goals again, one after another.

use bevy::prelude::*;

use crate::drive::{Machine, Presentation};
use crate::sim::Event;
use crate::ui::flow::Flow;
use crate::ui::hud::{pill, scorer_name};
use crate::ui::menu::{Menu, Press, Target};
use crate::ui::theme::button;
use crate::ui::tree::{El, Layers};
use crate::view::Reel;

pub fn run(
    mut commands: Commands,
    (mut menu, mut flow, mut layers): (ResMut<Menu>, ResMut<Flow>, ResMut<Layers>),
    (machine, presentation, reel): (
        Res<Machine>,
        Option<Res<Presentation>>,
        Option<ResMut<Reel>>,
    ),
) {
    let Some(mut reel) = reel else {
        return commands.init_resource::<Reel>();
    };
    reel.goal += usize::from(menu.press() == Some(&Press::Choose));
    let goals = Vec::from_iter(
        machine
            .current()
            .into_iter()
            .flat_map(|it| it.history().goals()),
    );
    let (Some(&(_, Event::Goal { seat, team, .. })), Some(presentation), false) =
        (goals.get(reel.goal), presentation, menu.is_dismissed())
    else {
        return flow.back();
    };
    let scorer = scorer_name(&presentation, seat, team);
    let caption = format!("Goal {} of {}: {scorer}", reel.goal + 1, goals.len());
    let buttons = [("Back", Target::Escape), ("Next", Target::Item(0))];
    let buttons = buttons.map(|(words, target)| button(words, target).height(32.0));
    let screen = El::screen()
        .gap(6.0)
        .pad(12.0, 12.0)
        .justify(JustifyContent::End);
    layers.hud = Some(screen.children([
        pill(caption, menu.space()),
        El::row().gap(8.0).children(buttons),
    ]));
}

pub fn stop(mut commands: Commands) {
    commands.remove_resource::<Reel>();
}
