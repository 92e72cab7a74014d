//! Playing by touch: a stick that appears under one thumb, and buttons for the other.

mod feedback;
mod look;

use std::collections::BTreeMap;

use bevy::input::touch::TouchPhase;
use bevy::prelude::*;

use super::devices::Devices;
use super::flow::{Flow, Screen, showing};
use super::settings::Control;
use super::space::Space;
use super::{Settings, UiSystems};
use crate::drive::Presentation;

/// How far the stick leans. Beyond that, its base follows the thumb, so turning back is always quick.
const STICK_REACH: f32 = 40.0;
/// Each button's centre, measured in from the bottom corner, and its radius.
const BUTTONS: [(Control, Vec2, f32); 5] = [
    (Control::Sprint, vec2(56.0, 56.0), 40.0),
    (Control::Pass, vec2(152.0, 50.0), 38.0),
    (Control::Shoot, vec2(134.0, 138.0), 39.0),
    (Control::Skill, vec2(48.0, 150.0), 34.0),
    (Control::Call, vec2(48.0, 224.0), 26.0),
];
/// A thumb that misses a button by less than this still presses it.
const SLACK: f32 = 14.0;
/// The stick does not start this near the top, where the menu's button is, or this near the buttons'
/// side.
const STICK_CLEARANCE: Vec2 = vec2(200.0, 108.0);

/// What each finger on the glass is holding.
#[derive(Resource, Default)]
pub struct Thumbs {
    grips: BTreeMap<u64, Grip>,
    /// Fingers that came and went within this frame. They count until the next.
    tapped: Vec<u64>,
}

#[derive(Clone, Copy)]
enum Grip {
    Stick {
        base: Vec2,
        tip: Vec2,
    },
    /// A button stays held wherever its finger strays. A finger that holds Sprint also presses
    /// whichever button it slides `onto`, so that one thumb can do both.
    Button {
        first: Control,
        onto: Option<Control>,
    },
}

impl Thumbs {
    pub fn holds(&self, control: Control) -> bool {
        self.grips.values().any(|grip| match *grip {
            Grip::Button { first, onto } => first == control || onto == Some(control),
            Grip::Stick { .. } => false,
        })
    }

    /// How the stick leans, as a gamepad's would.
    pub fn steering(&self) -> Vec2 {
        let lean = self.stick().map(|[base, tip]| (tip - base) / STICK_REACH);
        lean.unwrap_or_default() * vec2(1.0, -1.0)
    }

    fn stick(&self) -> Option<[Vec2; 2]> {
        self.grips.values().find_map(|grip| match *grip {
            Grip::Stick { base, tip } => Some([base, tip]),
            Grip::Button { .. } => None,
        })
    }

    fn put_down(&mut self, id: u64, at: Vec2, layout: Layout) {
        let is_clear = layout.mirrored(at).x > STICK_CLEARANCE.x && at.y > STICK_CLEARANCE.y;
        let grip = match layout.button_at(at) {
            Some(first) => Grip::Button { first, onto: None },
            None if is_clear && self.stick().is_none() => Grip::Stick { base: at, tip: at },
            None => return,
        };
        self.grips.insert(id, grip);
    }

    fn slide(&mut self, id: u64, to: Vec2, layout: Layout) {
        match self.grips.get_mut(&id) {
            Some(Grip::Stick { base, tip }) => {
                (*base, *tip) = (to + (*base - to).clamp_length_max(STICK_REACH), to);
            }
            Some(Grip::Button {
                first: Control::Sprint,
                onto,
            }) => *onto = layout.button_at(to),
            _ => {}
        }
    }
}

/// Where the controls are on this screen.
#[derive(Clone, Copy)]
struct Layout {
    size: Vec2,
    is_left_handed: bool,
}

impl Layout {
    fn new(space: Space, settings: &Settings) -> Self {
        Self {
            size: space.size,
            is_left_handed: settings.touch.left_handed,
        }
    }

    /// Turns a place on the screen into one that is measured from the buttons' corner, or back.
    fn mirrored(self, place: Vec2) -> Vec2 {
        let across = if self.is_left_handed {
            place.x
        } else {
            self.size.x - place.x
        };
        vec2(across, self.size.y - place.y)
    }

    fn button_at(self, place: Vec2) -> Option<Control> {
        let misses = BUTTONS.map(|(control, centre, radius)| {
            (control, self.mirrored(place).distance(centre) - radius)
        });
        let near = misses.into_iter().filter(|it| it.1 < SLACK);
        near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0)
    }
}

pub fn plugin(app: &mut App) {
    let is_played = |devices: Res<Devices>, presentation: Option<Res<Presentation>>| {
        devices.is_touch_in_use && presentation.is_some_and(|it| !it.local.is_empty())
    };
    let systems =
        (look::describe, feedback::vibrate).run_if(showing(Screen::Match).and_then(is_played));
    app.init_resource::<Thumbs>()
        .add_systems(Update, systems.in_set(UiSystems::Describe));
}

pub fn follow(
    (mut thumbs, mut touches): (ResMut<Thumbs>, MessageReader<TouchInput>),
    (flow, space, scale, settings): (Res<Flow>, Res<Space>, Res<UiScale>, Res<Settings>),
) {
    if flow.screen != Screen::Match {
        touches.clear();
        return *thumbs = default();
    }
    for id in std::mem::take(&mut thumbs.tapped) {
        thumbs.grips.remove(&id);
    }
    let (layout, mut new) = (Layout::new(*space, &settings), Vec::new());
    for &TouchInput {
        id,
        phase,
        position,
        ..
    } in touches.read()
    {
        match phase {
            TouchPhase::Started => {
                new.push(id);
                // A system may give the next finger the number of the last.
                thumbs.tapped.retain(|&tapped| tapped != id);
                thumbs.put_down(id, position / scale.0, layout);
            }
            TouchPhase::Moved => thumbs.slide(id, position / scale.0, layout),
            TouchPhase::Ended if new.contains(&id) => thumbs.tapped.push(id),
            TouchPhase::Ended | TouchPhase::Canceled => _ = thumbs.grips.remove(&id),
        }
    }
}
