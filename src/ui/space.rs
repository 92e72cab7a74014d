//! How much room the interface has, and whether it is laid out for a desk or for fingers.

use bevy::prelude::*;

use super::devices::Devices;
use super::{Settings, UiSystems, handheld};

/// Nothing that is laid out for a finger to press is smaller than this.
pub const FINGERTIP: f32 = 44.0;

/// At a desk: the window height that sizes are given for, and the least room that is needed.
const DESK_HEIGHT: f32 = 720.0;
const DESK_ROOM: Vec2 = Vec2::new(980.0, 575.0);
/// For fingers: the shorter side of the smallest phone, and of a screen on which things start to grow.
const PHONE_SIDE: f32 = 320.0;
const TABLET_SIDE: f32 = 600.0;
const TABLET_GROWTH: f32 = 1.3;

#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub struct Space {
    /// The window's size, in the interface's units.
    pub size: Vec2,
    pub is_for_fingers: bool,
}

impl Space {
    /// Whether it is too narrow for two panels side by side.
    pub fn is_narrow(self) -> bool {
        self.size.x < 660.0
    }

    pub fn pick<T>(self, at_a_desk: T, for_fingers: T) -> T {
        if self.is_for_fingers {
            for_fingers
        } else {
            at_a_desk
        }
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Space>()
        .add_systems(Update, measure.before(UiSystems::Read));
}

fn measure(
    (window, settings, devices): (Single<&Window>, Res<Settings>, Res<Devices>),
    (mut space, scale): (ResMut<Space>, ResMut<UiScale>),
) {
    let (pixels, chosen) = (window.size(), f32::from(settings.interface_percent) / 100.0);
    let is_for_fingers = devices.is_touch_in_use || handheld::is_one() || pixels.x < pixels.y;
    let fitted = if is_for_fingers {
        let side = pixels.min_element();
        let wanted = chosen * (side / TABLET_SIDE).clamp(1.0, TABLET_GROWTH);
        // Never below 1, because a finger does not shrink with the screen.
        wanted.min(side / PHONE_SIDE).max(1.0)
    } else {
        let wanted = chosen * pixels.y / DESK_HEIGHT;
        wanted.min((pixels / DESK_ROOM).min_element()).max(0.1)
    };
    scale.map_unchanged(|scale| &mut scale.0).set_if_neq(fitted);
    *space = Space {
        size: pixels / fitted,
        is_for_fingers,
    };
}
