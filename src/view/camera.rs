//! The camera, which leads the play, and its tilted view of the pitch.
//!
//! A point is in metres: `x` along the pitch, `y` across it and away from the viewer, `z` up.

use bevy::prelude::*;

use super::brush::ground;
use super::effects::Effects;
use super::motion::Motion;
use super::{Overlays, Preferences, Stage};
use crate::drive::Viewer;
use crate::replay::metres;
use crate::sim::Fx;

/// How much of a metre across the pitch, and of a metre upward, is left on the screen.
pub const TILT: Vec2 = Vec2::new(0.68, 0.9);
/// How much smaller things are for each metre further away.
const PERSPECTIVE: f32 = 0.011;
/// The least that is in view, in metres of the screen, at ordinary zoom.
const VIEW: Vec2 = Vec2::new(31.0, 21.0);
/// How far beyond the pitch the camera may see: behind a goal, in front, and into the far stand.
const OVERSCAN: Vec3 = Vec3::new(6.0, 3.0, 12.0);
/// The camera looks at where the ball will be in this long.
const LEAD_SECONDS: f32 = 0.35;

/// The metres in front of the pitch that the viewer's controls may cover.
const CONTROLS_M: f32 = 4.5;
/// The free camera's widest and closest zoom.
const FREE_ZOOM: [f32; 2] = [0.4, 4.0];

/// What the viewer's camera looks at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Angle {
    /// The ball, and the player who is singled out.
    #[default]
    Follow,
    /// The whole pitch.
    Pitch,
    /// Wherever it is put.
    Free,
}

/// The interface's hold on the camera.
#[derive(Resource, Clone, Copy, Debug, Default)]
pub struct Framing {
    /// What it looks at.
    pub angle: Angle,
    /// What the next frame adds to the free camera: pixels right and up, and doublings of its zoom.
    nudge: Vec3,
    /// The pixels at the left of the window that the next frame keeps the play out of.
    covered: f32,
}

impl Framing {
    /// Keeps the play clear of a panel that reaches this far from the left, for one frame.
    pub fn avoid(&mut self, pixels: f32) {
        self.covered = pixels;
    }

    /// Frees the camera, moves it by `pixels`, and doubles its zoom `doublings` times.
    pub fn nudge(&mut self, pixels: Vec2, doublings: f32) {
        if pixels.extend(doublings) != Vec3::ZERO {
            self.nudge += pixels.extend(doublings);
            self.angle = Angle::Free;
        }
    }
}

/// How the pitch is seen on this frame.
#[derive(Resource, Clone, Copy, Default)]
pub struct Lens {
    /// From the centre spot to a corner.
    pub corner: Vec2,
    /// A goal's depth, half its width, and its height.
    pub goal: Vec3,
    /// From the middle of the window to its corner, in pixels.
    pub half_window: Vec2,
    centre: Vec2,
    zoom: f32,
    pixels_per_metre: f32,
    /// How far the picture is moved, by a shake or for a panel.
    shift: Vec2,
}

impl Lens {
    /// The pixels in a metre at `point`.
    pub fn scale(&self, point: Vec3) -> f32 {
        self.pixels_per_metre / (1.0 + (point.y - self.centre.y) * PERSPECTIVE)
    }

    /// Where `point` is, in pixels from the middle of the window.
    pub fn project(&self, point: Vec3) -> Vec2 {
        let from_centre = point - self.centre.extend(0.0);
        Vec2::new(from_centre.x, from_centre.yz().dot(TILT)) * self.scale(point) + self.shift
    }

    /// Whether anything within `radius` of `point` could be in the window.
    pub fn sees(&self, point: Vec3, radius: f32) -> bool {
        let reach = self.half_window + radius * self.scale(point);
        self.project(point).abs().cmplt(reach).all()
    }
}

pub fn spawn(mut commands: Commands) {
    // The shapes smooth their own edges.
    commands.spawn((Camera2d, Msaa::Off));
}

pub fn follow(
    mut lens: ResMut<Lens>,
    window: Single<&Window>,
    (stage, motion, effects, preferences): (
        Res<Stage>,
        Res<Motion>,
        Res<Effects>,
        Res<Preferences>,
    ),
    (viewer, mut framing, overlays): (Option<Res<Viewer>>, ResMut<Framing>, Res<Overlays>),
    time: Res<Time>,
) {
    let lens = &mut *lens;
    let pitch = stage.setup.pitch();
    lens.corner = Vec2::new(metres(pitch.half_length), metres(pitch.half_width));
    lens.goal =
        Vec3::from([pitch.goal_depth, pitch.goal_half_width, pitch.goal_height].map(metres));
    lens.half_window = window.size() / 2.0;
    let full_scale = (window.size() / VIEW).min_element().max(1.0);

    let angle = match (&viewer, stage.setup.trial()) {
        (Some(_), _) if overlays.map.is_some() => Angle::Pitch,
        (Some(_), _) => framing.angle,
        // A runner needs to see the whole course, and to have it hold still.
        (None, Some(_)) => Angle::Pitch,
        (None, None) => Angle::Follow,
    };
    let aside = Vec2::X * std::mem::take(&mut framing.covered) / 2.0;
    let half_clear = lens.half_window - aside;
    let (half_view, nudge) = (half_clear / full_scale, std::mem::take(&mut framing.nudge));
    let (mut centre, zoom) = match angle {
        Angle::Follow => aim(&stage, &motion, half_view),
        Angle::Pitch => whole_pitch(lens.corner, half_view, viewer.is_some()),
        Angle::Free => {
            let moved = nudge.xy() / Vec2::new(1.0, TILT.x) / lens.pixels_per_metre.max(1.0);
            lens.centre = (lens.centre + moved).clamp(-lens.corner, lens.corner);
            lens.zoom = (lens.zoom * nudge.z.exp2()).clamp(FREE_ZOOM[0], FREE_ZOOM[1]);
            (lens.centre, lens.zoom)
        }
    };
    // It keeps up with fast-forward, and still moves when the play is stopped.
    let seconds = time.delta_secs().max(stage.elapsed);
    if stage.is_cut || lens.zoom == 0.0 {
        lens.zoom = zoom;
    }
    let haste = if angle == Angle::Pitch { 6.0 } else { 2.0 };
    lens.zoom.smooth_nudge(&zoom, haste, seconds);
    lens.pixels_per_metre = full_scale * lens.zoom;

    if angle == Angle::Follow {
        // Perspective shows more of the far side than of the near.
        let half_view = half_clear / lens.pixels_per_metre;
        let [near, far] =
            [1.0, -1.0].map(|side| half_view.y / (TILT.x + side * half_view.y * PERSPECTIVE));
        let covered = if viewer.is_some() { CONTROLS_M } else { 0.0 };
        let low = Vec2::new(half_view.x - OVERSCAN.x, near - OVERSCAN.y - covered) - lens.corner;
        let high = lens.corner + Vec2::new(OVERSCAN.x - half_view.x, OVERSCAN.z - far);
        let middle = low.midpoint(high);
        centre.y -= covered / 3.0;
        centre = centre.clamp(low.min(middle), high.max(middle));
        if stage.is_backdrop {
            // The title screen covers the left of the window.
            centre.x -= 0.25 * half_view.x;
        }
    }
    if stage.is_cut {
        lens.centre = centre;
    }
    lens.centre
        .smooth_nudge(&centre, 3.5_f32.max(haste), seconds);

    let jolt = if preferences.is_calm {
        0.0
    } else {
        effects.shake.powi(2)
    };
    let wobble = Vec2::new((stage.seconds * 71.0).sin(), (stage.seconds * 93.0).cos());
    lens.shift = aside + wobble * jolt * 0.3 * lens.pixels_per_metre;
}

/// Where to look and how closely, to have the pitch and its goals in view under the scoreboard.
fn whole_pitch(corner: Vec2, half_view: Vec2, has_controls: bool) -> (Vec2, f32) {
    let centre = Vec2::Y * if has_controls { 0.0 } else { 1.8 };
    let near_side = corner.x / (1.0 - (corner.y + centre.y) * PERSPECTIVE) + 0.5;
    let needed = Vec2::new(near_side.max(corner.x + 3.5), corner.y * TILT.x * 1.75);
    (centre, (half_view / needed).min_element())
}

/// Where to look and how closely, to keep the ball and the people here in view.
fn aim(stage: &Stage, motion: &Motion, half_view: Vec2) -> (Vec2, f32) {
    let (state, ball) = (&stage.state, motion.ball().xy());
    if stage.is_replay {
        return (ball, 1.45);
    }
    let carrier = state.carrier().and_then(|actor| actor.seat());
    let velocity = carrier.map_or(state.ball.velocity, |seat| {
        state.player(seat).velocity * Fx::from_int(2)
    });
    let ahead = ball + (ground(velocity).xy() * LEAD_SECONDS).clamp_length_max(5.0);

    let people = stage.local.iter().filter(|_| stage.marks_people);
    let spots = people.map(|&seat| motion.actor(seat.into()).xy());
    let bounds = spots.fold(Rect::from_corners(ball, ball), |rect, spot| {
        rect.union_point(spot)
    });
    let needed = bounds.half_size() * Vec2::new(1.0, TILT.x) + Vec2::new(6.0, 5.0);
    let zoom = (half_view / needed).min_element().clamp(0.68, 1.0);
    // The ball draws the eye only as far as leaves everyone else in the picture.
    let slack = (half_view / zoom - needed).max(Vec2::ZERO) / Vec2::new(1.0, TILT.x);
    let centre = ahead.clamp(bounds.center() - slack, bounds.center() + slack);
    // Figures stand upward, and the scoreboard is at the top.
    (centre + Vec2::Y * 2.0, zoom)
}
