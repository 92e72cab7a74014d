//! The camera, which leads the play, and its tilted view of the pitch.
//!
//! A point is in metres: `x` along the pitch, `y` across it and away from the viewer, `z` up.

use bevy::prelude::*;

use super::effects::Effects;
use super::motion::Motion;
use crate::drive::AppMode;
use crate::replay::metres;
use crate::sim::Fx;
use crate::view::paint::brush::ground;
use crate::view::{Overlays, Preferences, Stage};

/// The share of its length that a metre has on screen: across the pitch, and upward.
pub const TILT: Vec2 = Vec2::new(0.68, 0.9);
/// How much smaller things are for each metre further away.
const PERSPECTIVE: f32 = 0.011;
/// The smallest area that the window shows at ordinary zoom, in metres.
const VIEW: Vec2 = Vec2::new(31.0, 21.0);
/// The same in an upright window, where so wide a view would make everyone tiny.
const UPRIGHT_VIEW: Vec2 = Vec2::new(21.0, 21.0);
/// The share of an upright window's height that is left clear at the bottom, for thumbs and menus.
const UPRIGHT_CONTROLS: f32 = 0.2;
/// How far beyond the pitch the camera may see: behind a goal, in front, and into the far stand.
const OVERSCAN: Vec3 = Vec3::new(6.0, 3.0, 9.5);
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

/// The interface's requests to the camera.
#[derive(Resource, Clone, Copy, Debug, Default)]
pub struct Framing {
    /// What it looks at.
    pub angle: Angle,
    /// What the next frame adds to the free camera: pixels right and up, and doublings of its zoom.
    nudge: Vec3,
    /// The pixels at one side of the window that the next frame keeps the play out of.
    covered: f32,
}

impl Framing {
    /// Keeps the play clear of something that reaches this far from the left, or if negative from the
    /// right, for one frame.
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
pub struct Projection {
    /// From the centre spot to a corner.
    pub corner: Vec2,
    /// A goal's depth, half its width, and its height.
    pub goal: Vec3,
    /// From the middle of the window to its corner, in pixels.
    pub half_window: Vec2,
    centre: Vec2,
    zoom: f32,
    pixels_per_metre: f32,
    /// Metres to pixels from the middle of the window, once divided by `w`.
    matrix: Mat4,
}

impl Projection {
    /// A view of the centre spot in a picture of `size`.
    pub fn head_on(size: Vec2, pixels_per_metre: f32) -> Self {
        let mut projection = Self {
            half_window: size / 2.0,
            pixels_per_metre,
            ..default()
        };
        projection.focus(Vec2::ZERO);
        projection
    }

    /// Works out the matrix, for a picture that is moved by `shift` pixels.
    fn focus(&mut self, shift: Vec2) {
        let (scale, away) = (self.pixels_per_metre, shift * PERSPECTIVE);
        let from_centre = Mat4::from_cols(
            vec4(scale, 0.0, 0.0, 0.0),
            vec4(away.x, away.y + scale * TILT.x, 0.0, PERSPECTIVE),
            vec4(0.0, scale * TILT.y, 0.0, 0.0),
            vec4(shift.x, shift.y, 0.0, 1.0),
        );
        self.matrix = from_centre * Mat4::from_translation(-self.centre.extend(0.0));
    }

    /// Metres to pixels from the middle of the window, once divided by `w`.
    pub fn matrix(&self) -> Mat4 {
        self.matrix
    }

    /// The pixels in a metre, as far away as the middle of the window is.
    pub fn pixels_per_metre(&self) -> f32 {
        self.pixels_per_metre
    }

    /// The pixels in a metre at `point`.
    pub fn scale(&self, point: Vec3) -> f32 {
        self.pixels_per_metre / self.matrix.row(3).dot(point.extend(1.0))
    }

    /// Where `point` is, in pixels from the middle of the window.
    pub fn project(&self, point: Vec3) -> Vec2 {
        let projected = self.matrix * point.extend(1.0);
        projected.xy() / projected.w
    }

    /// A point that is drawn at `pixel`, and at [`Self::pixels_per_metre`].
    pub fn at_pixel(&self, pixel: Vec2) -> Vec3 {
        let centre = self.centre.extend(0.0);
        let offset = (pixel - self.project(centre)) / self.pixels_per_metre;
        centre + vec3(offset.x, 0.0, offset.y / TILT.y)
    }

    /// The place on the grass that is drawn at `pixel`.
    pub fn on_grass(&self, pixel: Vec2) -> Vec2 {
        let [x, y, origin] = [0, 1, 3].map(|column| self.matrix.col(column).xyw());
        let place = Mat3::from_cols(x, y, origin).inverse() * pixel.extend(1.0);
        place.xy() / place.z
    }

    /// Whether anything within `radius` of `point` could be in the window.
    pub fn sees(&self, point: Vec3, radius: f32) -> bool {
        let reach = self.half_window + radius * self.scale(point);
        self.project(point).abs().cmplt(reach).all()
    }
}

pub fn follow(
    mut projection: ResMut<Projection>,
    window: Single<&Window>,
    (stage, motion, effects, preferences): (
        Res<Stage>,
        Res<Motion>,
        Res<Effects>,
        Res<Preferences>,
    ),
    (mode, mut framing, overlays): (Res<State<AppMode>>, ResMut<Framing>, Res<Overlays>),
    time: Res<Time>,
) {
    let projection = &mut *projection;
    let pitch = stage.setup.pitch();
    projection.corner = Vec2::new(metres(pitch.half_length), metres(pitch.half_width));
    projection.goal =
        Vec3::from([pitch.goal_depth, pitch.goal_half_width, pitch.goal_height].map(metres));
    projection.half_window = window.size() / 2.0;
    let (view, controls) = match window.width() < window.height() {
        true => (UPRIGHT_VIEW, UPRIGHT_CONTROLS * window.height()),
        false => (VIEW, 0.0),
    };
    let full_scale = (window.size() / view).min_element().max(1.0);

    let is_replay = **mode == AppMode::Replay;
    let angle = match (is_replay, stage.setup.trial()) {
        (true, _) if overlays.map.is_some() => Angle::Pitch,
        (true, _) => framing.angle,
        // A runner needs to see the whole course, and to have it hold still.
        (false, Some(_)) => Angle::Pitch,
        (false, None) if preferences.shows_whole_pitch && stage.marks_people => Angle::Pitch,
        (false, None) => Angle::Follow,
    };
    let aside = vec2(std::mem::take(&mut framing.covered), controls) / 2.0;
    let half_clear = projection.half_window - aside.abs();
    let (half_view, nudge) = (half_clear / full_scale, std::mem::take(&mut framing.nudge));
    let (mut centre, zoom) = match angle {
        Angle::Follow => aim(&stage, &motion, half_view),
        Angle::Pitch => whole_pitch(projection.corner, half_view, is_replay),
        Angle::Free => {
            let moved = nudge.xy() / Vec2::new(1.0, TILT.x) / projection.pixels_per_metre.max(1.0);
            projection.centre =
                (projection.centre + moved).clamp(-projection.corner, projection.corner);
            projection.zoom = (projection.zoom * nudge.z.exp2()).clamp(FREE_ZOOM[0], FREE_ZOOM[1]);
            (projection.centre, projection.zoom)
        }
    };
    // Use the longer of real time and match time, so that the camera keeps up with fast-forward and
    // still moves in a pause.
    let seconds = time.delta_secs().max(stage.elapsed);
    if stage.is_cut || projection.zoom == 0.0 {
        projection.zoom = zoom;
    }
    let haste = if angle == Angle::Pitch { 6.0 } else { 2.0 };
    projection.zoom.smooth_nudge(&zoom, haste, seconds);
    projection.pixels_per_metre = full_scale * projection.zoom;

    if angle == Angle::Follow {
        // Perspective shows more of the far side than of the near.
        let half_view = half_clear / projection.pixels_per_metre;
        let [near, far] =
            [1.0, -1.0].map(|side| half_view.y / (TILT.x + side * half_view.y * PERSPECTIVE));
        let covered = if is_replay { CONTROLS_M } else { 0.0 };
        let low =
            Vec2::new(half_view.x - OVERSCAN.x, near - OVERSCAN.y - covered) - projection.corner;
        let high = projection.corner + Vec2::new(OVERSCAN.x - half_view.x, OVERSCAN.z - far);
        let middle = low.midpoint(high);
        centre.y -= covered / 3.0;
        centre = centre.clamp(low.min(middle), high.max(middle));
        if stage.is_behind_title {
            // The title screen covers the left of the window.
            centre.x -= 0.25 * half_view.x;
        }
    }
    if stage.is_cut {
        projection.centre = centre;
    }
    projection
        .centre
        .smooth_nudge(&centre, 3.5_f32.max(haste), seconds);

    let jolt = if preferences.is_calm {
        0.0
    } else {
        effects.shake.powi(2)
    };
    let wobble = Vec2::new((stage.seconds * 71.0).sin(), (stage.seconds * 93.0).cos());
    projection.focus(aside + wobble * jolt * 0.3 * projection.pixels_per_metre);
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
    // Lean toward the ball, but only as far as keeps the local players in view.
    let slack = (half_view / zoom - needed).max(Vec2::ZERO) / Vec2::new(1.0, TILT.x);
    let centre = ahead.clamp(bounds.center() - slack, bounds.center() + slack);
    // Figures stand upward, and the scoreboard is at the top.
    (centre + Vec2::Y * 2.0, zoom)
}
