//! The slide tackle. Whether it wins the ball is settled with every other claim, in
//! `phases::ball::possession`.

use crate::sim::{Action, Ball, Player, Tuning, fx};

pub(in crate::sim) fn begin(player: &mut Player, tuning: &Tuning) {
    player.begin(Action::SlideWindup, tuning.slide_windup_ticks);
}

/// Throws the player at where the ball is about to be, if the stick points roughly there.
pub(in crate::sim) fn launch(player: &mut Player, ball: &Ball, tuning: &Tuning) {
    let heading = player.heading();
    let to_ball = (ball.position + ball.velocity * fx!(0.15) - player.position).unit();
    player.facing = if to_ball.dot(heading) > tuning.slide_cone_cos {
        to_ball
    } else {
        heading
    };
    player.velocity = player.facing * tuning.slide_mps;
    player.begin(Action::Slide, tuning.slide_ticks);
}

pub(in crate::sim) fn miss(player: &mut Player, tuning: &Tuning) {
    player.begin(Action::GetUp, tuning.miss_ticks);
}
