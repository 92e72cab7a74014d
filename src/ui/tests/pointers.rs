//! Clicks. Nothing is laid out here, so a test says which node is under the pointer.

use bevy::camera::NormalizedRenderTarget;
use bevy::picking::backend::HitData;
use bevy::picking::pointer::{Location, PointerId};

use super::*;
use crate::ui::menu::Target;

impl Couch {
    /// Puts `pointer` down on `target`, at the same place in the window every time.
    pub(super) fn put_down(&mut self, pointer: PointerId, target: Target) {
        let world = self.app.world_mut();
        let mut nodes = world.query::<(Entity, &Target)>();
        let (node, _) = nodes.iter(world).find(|it| *it.1 == target).unwrap();
        let location = Location {
            target: NormalizedRenderTarget::None {
                width: 1,
                height: 1,
            },
            position: Vec2::ZERO,
        };
        let press = Press {
            button: PointerButton::Primary,
            hit: HitData::new(node, 0.0, None, None),
            count: 1,
        };
        world.write_message(Pointer::new(pointer, location, press, node));
    }

    /// Clicks each target in turn, with `gap` frames after each.
    #[track_caller]
    fn click_each(&mut self, targets: &[Target], gap: u32, screen: Screen) {
        for &target in targets {
            self.put_down(PointerId::Mouse, target);
            self.wait(gap);
        }
        self.wait(40);
        assert_eq!(self.screen(), screen, "with {gap} frames between");
    }
}

#[test]
fn the_rest_of_a_double_click_never_reaches_the_next_screen() {
    // Play, and then Kick off, are both the first item.
    for gap in [0, 1, 2, 3, 10, 25] {
        let mut couch = Couch::new();
        couch.click_each(&[Target::Item(0); 3], gap, Screen::Lobby);
        couch.click_each(&[Target::Item(0)], 0, Screen::Match);
    }
}

#[test]
fn quick_clicks_all_count_on_an_arrow_and_on_a_letter() {
    let mut couch = Couch::new();
    couch.tap("^^!", Screen::Settings);
    couch.click_each(&[Target::Previous(2); 3], 5, Screen::Settings);
    couch.click_each(&[Target::Item(0)], 0, Screen::Typing);
    couch.click_each(&[Target::Item(12); 2], 5, Screen::Typing);
    // Done, which must not fall through to Name.
    couch.click_each(&[Target::Item(0); 2], 0, Screen::Settings);
    let settings = couch.app.world().resource::<Settings>();
    assert_eq!(settings.volume.effects, 5);
    assert_eq!(settings.name.to_string(), "Playeraa");
}

#[test]
fn a_double_click_on_a_control_waits_for_its_key_and_a_later_click_cancels() {
    let mut couch = Couch::new();
    couch.tap("^^!_!", Screen::Controls);
    couch.click_each(&[Target::Item(1); 2], 5, Screen::Controls);
    assert!(couch.reads("…"));
    couch.click_each(&[Target::Item(2)], 0, Screen::Controls);
    assert!(!couch.reads("…"));
}
