//! The team's shape: the kick-off formation, stretched and carried along with the ball.

use crate::bot::view::View;
use crate::sim::{Seat, Vec2, fx};

/// Where `seat` belongs while its team has the ball at `ball`: high and wide.
pub(in crate::bot) fn attacking(view: &View, seat: Seat, ball: Vec2) -> Vec2 {
    let (spot, ball) = (
        view.team.view(view.setup.formation_spot(seat)),
        view.team.view(ball),
    );
    let (length, style) = (view.pitch.half_length, view.style);
    let x = ball.x * style.attack_follow + spot.x * style.attack_depth + length * style.attack_line;
    // The wide players come in toward the posts as the attack nears the goal.
    let spread = style.attack_width - (x / length).clamp(fx!(0.2), fx!(1));
    let y = spot.y * spread + ball.y * fx!(0.1);
    view.team
        .view(Vec2::new(x.within(length - style.front_m), y))
}

/// Where `seat` belongs while the opponents have the ball at `ball`: deep and narrow.
pub(in crate::bot) fn defending(view: &View, seat: Seat, ball: Vec2) -> Vec2 {
    let (spot, ball) = (
        view.team.view(view.setup.formation_spot(seat)),
        view.team.view(ball),
    );
    let (length, style) = (view.pitch.half_length, view.style);
    let x = ball.x * style.defence_follow + spot.x * fx!(1.05) + length * style.defence_line;
    let y = spot.y * fx!(0.9) + ball.y * fx!(0.25);
    view.team.view(Vec2::new(x.within(length - fx!(4.5)), y))
}
