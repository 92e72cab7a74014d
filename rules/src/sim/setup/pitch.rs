//! The walled pitch and its goals: where things may be, and what the ball bounces off.

use crate::sim::{Ball, Fx, Surface, Team, Tuning, Vec2, fx};

/// The size of the pitch, in metres. Its edges are walls, which the ball cannot go over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pitch {
    /// From the centre spot to a goal line.
    pub half_length: Fx,
    /// From the centre spot to a side wall.
    pub half_width: Fx,
    /// From the middle of a goal to a post.
    pub goal_half_width: Fx,
    /// From the grass to the bar.
    pub goal_height: Fx,
    /// From the goal line to the back of the net.
    pub goal_depth: Fx,
}

impl Pitch {
    /// The radius of the posts and the bar.
    pub const POST_RADIUS: Fx = fx!(0.11);
    /// The highest that the ball goes.
    pub const CEILING: Fx = fx!(12);
    /// How near a wall a player's centre may come: near enough to walk the ball over the line.
    pub const PLAYER_MARGIN: Fx = fx!(0.3);

    // Inlined because most callers read one field, so the others need not be computed.
    #[inline(always)]
    pub(in crate::sim) fn new(tuning: &Tuning, size: u8) -> Self {
        let further = i32::from(size) - 1;
        Self {
            half_length: tuning.half_length_m + tuning.length_per_player_m * further,
            half_width: tuning.half_width_m + tuning.width_per_player_m * further,
            goal_half_width: tuning.goal_half_width_m + tuning.goal_per_player_m * further,
            goal_height: tuning.goal_height_m,
            goal_depth: tuning.goal_depth_m,
        }
    }

    /// The middle of the goal line that `team` defends.
    pub fn goal_of(&self, team: Team) -> Vec2 {
        team.view(Vec2::new(-self.half_length, Fx::ZERO))
    }

    /// The nearest point that is at least `margin` inside the lines.
    #[inline]
    pub fn inside(&self, point: Vec2, margin: Fx) -> Vec2 {
        Vec2::new(
            point.x.within(self.half_length - margin),
            point.y.within(self.half_width - margin),
        )
    }

    /// Bounces a ball that has just moved from `before` off the walls and nets, and returns what it
    /// hit.
    pub(in crate::sim) fn contain(
        &self,
        ball: &mut Ball,
        before: Vec2,
        tuning: &Tuning,
    ) -> Option<Surface> {
        let radius = tuning.ball_radius_m;
        let (end, side) = (self.half_length - radius, self.half_width - radius);
        let (mouth, roof) = (self.goal_half_width - radius, self.goal_height - radius * 2);
        if !ball.position.x.exceeds(end) && !ball.position.y.exceeds(side) {
            return None;
        }
        let Ball {
            position,
            velocity,
            height,
            rise,
            ..
        } = ball;

        let mut on_wall = rebound(&mut position.y, &mut velocity.y, side, tuning.wall_bounce);
        let is_in_mouth = position.y.abs() <= mouth && *height <= roof;
        if before.x.abs() <= end && !is_in_mouth {
            on_wall |= rebound(&mut position.x, &mut velocity.x, end, tuning.wall_bounce);
        } else if position.x.abs() > end {
            let in_net = rebound(
                &mut position.x,
                &mut velocity.x,
                end + self.goal_depth,
                Fx::ONE,
            ) | rebound(&mut position.y, &mut velocity.y, mouth, tuning.wall_bounce)
                | rebound(height, rise, roof, tuning.net_bounce);
            if in_net && position.x.abs() > self.half_length + radius {
                *velocity = *velocity * tuning.net_bounce;
                return Some(Surface::Net);
            }
        }
        on_wall.then_some(Surface::Wall)
    }

    /// Bounces a ball off a post or the bar, and returns which it hit.
    pub(in crate::sim) fn ring(&self, ball: &mut Ball, tuning: &Tuning) -> Option<Surface> {
        let touch = tuning.ball_radius_m + Self::POST_RADIUS;
        let from_line = ball.position.x - self.half_length * ball.position.x.signum();
        let deflect = |offset: Vec2, velocity: Vec2| {
            (offset.shorter_than(touch) && velocity.dot(offset) < Fx::ZERO)
                .then(|| velocity.bounced(offset.unit(), tuning.wall_bounce))
        };
        if ball.position.x == Fx::ZERO || from_line.abs() >= touch {
            return None;
        }

        let post = self.goal_half_width * ball.position.y.signum();
        if ball.height < self.goal_height
            && post != Fx::ZERO
            && let Some(velocity) =
                deflect(Vec2::new(from_line, ball.position.y - post), ball.velocity)
        {
            ball.velocity = velocity;
            return Some(Surface::Post);
        }

        // Seen from the side, the bar is one more post.
        let from_bar = Vec2::new(
            from_line,
            ball.height + tuning.ball_radius_m - self.goal_height,
        );
        if ball.position.y.abs() < self.goal_half_width
            && let Some(velocity) = deflect(from_bar, Vec2::new(ball.velocity.x, ball.rise))
        {
            (ball.velocity.x, ball.rise) = (velocity.x, velocity.y);
            return Some(Surface::Bar);
        }
        None
    }
}

/// Keeps one coordinate within `limit` of zero. Returns whether it bounced off that limit.
fn rebound(position: &mut Fx, speed: &mut Fx, limit: Fx, bounce: Fx) -> bool {
    let is_leaving = position.abs() > limit && position.signum() == speed.signum();
    *position = position.within(limit);
    if is_leaving {
        *speed = -*speed * bounce;
    }
    is_leaving
}
