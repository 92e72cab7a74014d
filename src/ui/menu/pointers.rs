//! Turns what Bevy's picking says of the mouse and of touches into a menu's presses.

use std::time::Duration;

use bevy::picking::PickingSettings;
use bevy::picking::events::Press as PointerDown;
use bevy::picking::pointer::PointerInput;
use bevy::picking::pointer::{PointerId, PointerPress};
use bevy::prelude::*;

use super::{Menu, Press, Target};
use crate::ui::flow::Screen;
use crate::ui::overlay;
use crate::ui::page::Page;

/// A mouse that has moved no further than this is lying still.
const STILL_PIXELS: f32 = 2.0;

/// How far apart the halves of a double click can land, in pixels. A finger is not exact.
const DOUBLE_CLICK_REACH: f32 = 24.0;

/// One click, or several in quick succession at one place. Bevy's own count is of no use here,
/// because it starts again on each node and with each touch.
pub(super) struct ClickSeries {
    first: (Screen, Target),
    position: Vec2,
    ends_at: Duration,
}

/// A mouse acts as it goes down. So does a finger, except on a list, where it may be about to scroll.
pub(super) fn read_clicks(
    (mut commands, mut menu, targets): (Commands, ResMut<Menu>, Query<&Target>),
    (mut presses, mut touches): (
        MessageReader<Pointer<PointerDown>>,
        MessageReader<TouchInput>,
    ),
    (time, picking, scale): (Res<Time<Real>>, Res<PickingSettings>, Res<UiScale>),
    mut series: Local<Option<ClickSeries>>,
) {
    let mut clicks = Vec::new();
    for press in presses
        .read()
        .filter(|it| it.button == PointerButton::Primary)
    {
        let target = *targets.get(press.entity).unwrap_or(&Target::Backing);
        let is_on_list = point_at(target).is_some() || target == Target::Scrolling;
        match press.pointer_id {
            PointerId::Touch(id) if is_on_list => menu.scroll.put_finger_on(id, target),
            _ => clicks.push((target, press.pointer_location.position)),
        }
    }
    let touches = Vec::from_iter(touches.read().copied());
    clicks.extend(menu.scroll.follow(&touches, scale.0, time.delta_secs()));

    for (target, position) in clicks {
        let this = (menu.screen, target);
        // Allow for the length of the last frame, so that a slow frame does not split a double
        // click.
        let earliest = time.elapsed().saturating_sub(time.delta());
        let continued = series.take().filter(|series| {
            earliest < series.ends_at && series.position.distance(position) < DOUBLE_CLICK_REACH
        });
        let first = continued.map(|series| series.first);
        *series = Some(ClickSeries {
            first: first.unwrap_or(this),
            position,
            ends_at: time.elapsed() + picking.multi_click_interval,
        });
        // Later clicks of a series are ignored unless they hit the same repeatable control, such as
        // an arrow or a key on screen. Otherwise a double click would also choose whatever the
        // first click put under the pointer.
        let can_repeat = !matches!(target, Target::Item(_)) || menu.screen == Screen::Typing;
        if first.is_some_and(|first| first != this || !can_repeat) {
            menu.held = None;
            continue;
        }
        menu.held = Some((target, position));
        let press = match target {
            Target::Item(_) => Press::Choose,
            Target::Previous(_) => Press::Left,
            Target::Next(_) => Press::Right,
            Target::ScrollUp => Press::Point(menu.first_visible.saturating_sub(1)),
            Target::ScrollDown => Press::Point(menu.first_visible + Page::VISIBLE_ITEMS),
            Target::Escape => Press::Escape,
            Target::Chat => Press::Chat,
            Target::Say(phrase) => Press::Say(phrase),
            Target::Restart => Press::Restart,
            Target::Viewer(command) => Press::Viewer(command),
            Target::Editor(command) => Press::Editor(command),
            Target::Overlay(command) => {
                commands.queue(command);
                continue;
            }
            Target::Timeline | Target::Backing | Target::Scrolling => continue,
        };
        menu.pointed.extend(point_at(target));
        menu.pointed.push_back(press);
    }
}

/// Keeps [`Menu::held`] under the pointer, until the frame after it is let go.
pub(super) fn follow_drag(
    mut menu: ResMut<Menu>,
    (mut drags, pointers): (MessageReader<Pointer<Drag>>, Query<&PointerPress>),
    mut was_down: Local<bool>,
) {
    if !*was_down {
        menu.held = None;
    }
    *was_down = pointers.iter().any(PointerPress::is_primary_pressed);
    if let (Some(drag), Some((_, position))) = (drags.read().last(), &mut menu.held) {
        *position = drag.pointer_location.position;
    }
}

pub(super) fn read_hover_and_wheel(
    (mut commands, mut menu, targets): (Commands, ResMut<Menu>, Query<&Target>),
    (mut moves, mut scrolls): (MessageReader<Pointer<Move>>, MessageReader<Pointer<Scroll>>),
    (mut inputs, mut resting_at): (MessageReader<PointerInput>, Local<Option<Vec2>>),
) {
    // A browser reports a move for a mouse that lies still, as when its tab comes back. That must
    // select nothing, or Enter would choose whatever happened to be under it.
    let mut has_moved = false;
    for input in inputs.read().filter(|it| !it.pointer_id.is_touch()) {
        let place = input.location.position;
        if resting_at.get_or_insert(place).distance(place) > STILL_PIXELS {
            (has_moved, *resting_at) = (true, Some(place));
        }
    }
    let hovered = moves
        .read()
        .filter(|it| has_moved && !it.pointer_id.is_touch())
        .last()
        .and_then(|it| targets.get(it.entity).ok());
    let mut press = hovered.copied().and_then(point_at);
    if let Some(scroll) = scrolls.read().filter(|it| it.y != 0.0).last() {
        let is_up = scroll.y > 0.0;
        match targets.get(scroll.entity) {
            Ok(Target::Overlay(overlay::OverlayCommand::Fold(_))) => {
                commands.queue(overlay::OverlayCommand::Scroll(if is_up { -1 } else { 1 }));
            }
            // In the viewer the wheel zooms.
            _ if menu.screen.has_shortcuts() => {}
            _ => press = Some(if is_up { Press::Up } else { Press::Down }),
        }
    }
    if menu.waiting.is_empty() && menu.pointed.is_empty() {
        menu.pointed.extend(press);
    }
}

/// The press that selects the item that `target` is part of.
fn point_at(target: Target) -> Option<Press> {
    match target {
        Target::Item(index) | Target::Previous(index) | Target::Next(index) => {
            Some(Press::Point(index))
        }
        _ => None,
    }
}
