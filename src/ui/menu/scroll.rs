//! Scrolling by finger, and telling a drag from a tap.

use std::ops::Range;

use bevy::input::touch::TouchPhase;
use bevy::prelude::*;

use super::{Menu, Target};

/// A finger that has moved further than this, in pixels, is not tapping.
const TAP_REACH: f32 = 10.0;
/// How quickly a list that was flicked slows down: by a factor of e this many times a second.
const FRICTION: f32 = 3.0;
/// A touch on a list that moves faster than this, in units a second, only stops it.
const CATCHING_SPEED: f32 = 150.0;

#[derive(Default)]
pub(super) struct Scroll {
    pub offset: f32,
    /// The height that is in view, and the furthest that it can scroll.
    window: f32,
    limit: f32,
    speed: f32,
    finger: Option<Finger>,
}

struct Finger {
    id: u64,
    /// What it came down on, for as long as this may be a tap.
    tapping: Option<Target>,
    /// Where it came down, and where it is now.
    path: Option<[Vec2; 2]>,
}

impl Scroll {
    pub fn at(offset: f32) -> Self {
        Self {
            offset,
            ..default()
        }
    }

    /// The part of the whole that is in view, from 0 to 1, unless that is all of it.
    pub fn part_in_view(&self) -> Option<Range<f32>> {
        let whole = self.limit + self.window;
        (self.limit >= 1.0).then(|| self.offset / whole..(self.offset + self.window) / whole)
    }

    /// Brings the row that starts at `top` into view.
    pub fn reveal(&mut self, top: f32) {
        self.offset = (top - 0.3 * self.window).clamp(0.0, self.limit);
    }

    pub fn put_finger_on(&mut self, id: u64, target: Target) {
        let tapping = (self.speed.abs() < CATCHING_SPEED).then_some(target);
        (self.speed, self.finger) = (
            0.0,
            Some(Finger {
                id,
                tapping,
                path: None,
            }),
        );
    }

    /// Follows the finger through a frame that lasted `seconds`. Returns what it tapped and where,
    /// if it has lifted without dragging.
    pub fn follow(
        &mut self,
        touches: &[TouchInput],
        scale: f32,
        seconds: f32,
    ) -> Option<(Target, Vec2)> {
        let finger = self.finger.as_mut()?;
        let (before, mut last_phase) = (self.offset, TouchPhase::Moved);
        for touch in touches.iter().filter(|touch| touch.id == finger.id) {
            let [start, last] = finger.path.unwrap_or([touch.position; 2]);
            finger
                .tapping
                .take_if(|_| start.distance(touch.position) > TAP_REACH);
            if finger.tapping.is_none() {
                self.offset += (last.y - touch.position.y) / scale;
            }
            (finger.path, last_phase) = (Some([start, touch.position]), touch.phase);
        }
        // Smoothed, because a finger reports nothing on some frames.
        self.speed.smooth_nudge(
            &((self.offset - before) / seconds.max(0.001)),
            25.0,
            seconds,
        );
        let finger = self
            .finger
            .take_if(|_| matches!(last_phase, TouchPhase::Ended | TouchPhase::Canceled))?;
        let tapped = finger.tapping.filter(|_| last_phase == TouchPhase::Ended);
        Some((tapped?, finger.path?[0]))
    }
}

/// Lets a flicked list run on, and stops it at its ends.
pub(super) fn glide(
    mut menu: ResMut<Menu>,
    nodes: Query<(&Target, &ComputedNode)>,
    time: Res<Time<Real>>,
) {
    let scroll = &mut menu.scroll;
    let Some((_, node)) = nodes.iter().find(|it| *it.0 == Target::Scrolling) else {
        return;
    };
    scroll.window = node.size.y * node.inverse_scale_factor;
    scroll.limit = (node.content_size.y - node.size.y).max(0.0) * node.inverse_scale_factor;
    if scroll.finger.is_none() {
        let slowed = scroll.speed * (-FRICTION * time.delta_secs()).exp();
        scroll.offset += (scroll.speed - slowed) / FRICTION;
        scroll.speed = slowed;
    }
    let stopped = scroll.offset.clamp(0.0, scroll.limit);
    if stopped != scroll.offset {
        (scroll.offset, scroll.speed) = (stopped, 0.0);
    }
}
