//! Every number that shapes play, each declared once with its unit, default and range.
//!
//! The value after `=` is the standard one under rules version 1, and never changes. Later rules
//! give theirs after the range, as in `run_mps: Fx = 6.5, 2..=10, V2 => 7;`. A new line goes at the
//! end, and its first value must leave play as it was, because older replays are given that value.
//!
//! The ranges are what make a table from a stranger safe: inside them, nothing overflows or divides
//! by zero. A range may widen but never narrow, because a stored table may hold any value in it.
//!
//! Names end in their unit: `_m` metres, `_mps` metres a second, `_mps2` metres a second squared,
//! `_cos` the cosine of an angle, `_ticks`. A value with no unit is a factor or a share.

mod parameter;
mod table;

use crate::sim::{Fx, Rules, SetupError, Ticks};
pub use parameter::Parameter;
use table::{tuning_table, value_under};

tuning_table! {
    /// Half the length of a 1v1 pitch.
    half_length_m: Fx = 18, 10..=20;
    /// Half the width of a 1v1 pitch.
    half_width_m: Fx = 8.5, 7..=14;
    /// What each further player a side adds to half the length.
    length_per_player_m: Fx = 1.5, 0..=4;
    /// What each further player a side adds to half the width.
    width_per_player_m: Fx = 1.625, 0..=3;
    /// From the middle of a 1v1 goal to a post.
    goal_half_width_m: Fx = 2.125, 1..=4;
    /// What each further player a side adds to that.
    goal_per_player_m: Fx = 0.21875, 0..=0.25;
    /// From the grass to the bar.
    goal_height_m: Fx = 2.5, 1..=4;
    /// From the goal line to the back of the net.
    goal_depth_m: Fx = 1.8, 1..=3;

    /// How long everyone waits before a kick-off may be taken.
    kick_off_ready_ticks: Ticks = 50, 0..=120;
    /// When a kick-off takes itself.
    kick_off_ticks: Ticks = 300, 120..=600;
    /// The pause after a goal. It hides the wait for confirmation, and has room for a replay.
    goal_pause_ticks: Ticks = 270, 90..=600;
    /// How long a press waits for the player to be free.
    buffer_ticks: Ticks = 6, 1..=20;

    /// The radius of a player or keeper.
    body_radius_m: Fx = 0.45, 0.2..=0.8;
    /// Top speed without sprinting.
    run_mps: Fx = 6.5, 2..=10;
    /// Top speed when sprinting.
    sprint_mps: Fx = 8.4, 2..=14;
    /// How fast a player's velocity changes.
    acceleration_mps2: Fx = 20, 5..=80;
    /// How far a player turns in a tick.
    turn_radians: Fx = 0.25, 0.05..=1;
    /// A carrier's share of top speed.
    carrier_pace: Fx = 0.87, 0.5..=1;
    /// The further share left while charging a shot.
    charging_pace: Fx = 0.75, 0..=1;
    /// How long full stamina lasts in a sprint.
    stamina_ticks: Ticks = 200, 30..=1200;
    /// How long empty stamina takes to fill.
    stamina_refill_ticks: Ticks = 360, 30..=1200;
    /// The stamina needed to sprint again after running out.
    second_wind: Fx = 0.3, 0..=1;

    /// The ball's radius.
    ball_radius_m: Fx = 0.18, 0.1..=0.25;
    /// Stronger than Earth's, so that a lob does not hang.
    gravity_mps2: Fx = 15, 5..=30;
    /// How fast a rolling ball slows.
    rolling_drag_mps2: Fx = 6.5, 1..=20;
    /// The share of its fall that the ball keeps in a bounce.
    grass_bounce: Fx = 0.5, 0..=0.9;
    /// The share of its speed along the grass that the ball keeps in a bounce.
    grass_grip: Fx = 0.8, 0.3..=1;
    /// The share of its speed into a wall, post or bar that the ball keeps.
    wall_bounce: Fx = 0.72, 0..=1;
    /// The share of its speed that the ball keeps on meeting the net.
    net_bounce: Fx = 0.15, 0..=0.5;
    /// The share of its speed that a hard shot keeps off a body.
    body_bounce: Fx = 0.4, 0..=1;
    /// The share of its spin that the ball keeps each tick.
    spin_kept: Fx = 0.97, 0..=0.99;

    /// How far from the ball a player can take it.
    reach_m: Fx = 0.95, 0.5..=2;
    /// The highest ball that a player can trap.
    trap_height_m: Fx = 1.3, 0.3..=2;
    /// The highest ball that a player can head.
    header_height_m: Fx = 2.3, 1..=3;
    /// A faster ball deflects off a player.
    trap_mps: Fx = 20, 5..=45;
    /// How far ahead of a carrier the ball runs.
    dribble_m: Fx = 0.65, 0.3..=1.5;
    /// How far ahead of a sprinting carrier the ball runs.
    sprint_dribble_m: Fx = 1.15, 0.3..=2;
    /// How fast a carrier brings the ball round to the front.
    gather_mps: Fx = 9, 3..=30;
    /// How much nearer than the carrier a challenger must be to take the ball.
    shield_m: Fx = 0.32, 0..=2;
    /// How long a new carrier is safe from anything but a tackle or a punch.
    settle_ticks: Ticks = 15, 0..=60;
    /// How long whoever kicks the ball cannot retake it.
    kicker_wait_ticks: Ticks = 18, 4..=60;
    /// How long whoever loses the ball cannot retake it.
    loser_wait_ticks: Ticks = 36, 4..=120;
    /// How fast the ball rises from an exact tie.
    pop_mps: Fx = 7.5, 2..=12;

    /// From letting go of the button to the kick.
    kick_windup_ticks: Ticks = 4, 1..=12;
    /// The speed of a ground pass.
    pass_mps: Fx = 18.5, 8..=30;
    /// How far off the stick a team-mate may be and still be passed to: 32°.
    pass_cone_cos: Fx = 0.85, 0..=1;
    /// How much of a receiver's run a pass allows for.
    pass_lead: Fx = 0.95, 0..=1.5;
    /// Holding Pass this long makes a lob.
    lob_hold_ticks: Ticks = 15, 4..=60;
    /// How fast a lob rises, which sets its time in the air.
    lob_rise_mps: Fx = 9, 4..=15;
    /// How far a lob goes with nobody to aim at.
    lob_m: Fx = 14, 4..=30;
    /// How long a full charge takes.
    charge_ticks: Ticks = 60, 6..=120;
    /// The speed of a tapped shot.
    shot_mps: Fx = 21, 8..=30;
    /// The speed of a fully charged shot.
    full_shot_mps: Fx = 33, 8..=40;
    /// The charge that a first-time shot is worth.
    first_time_charge: Fx = 0.35, 0..=1;
    /// How long before the ball arrives a press means "first time"; twice this for a team-mate's ball.
    first_time_ticks: Ticks = 22, 1..=40;
    /// Within this distance of the goal, the stick picks a part of it.
    shot_assist_m: Fx = 24, 0..=60;
    /// How far inside the post a shot at the corner is aimed.
    shot_margin_m: Fx = 0.6, 0..=1;
    /// How high a full charge is aimed.
    shot_height_m: Fx = 1.7, 0..=4;
    /// The share of the shooter's sideways speed that a shot keeps.
    shot_drift: Fx = 0.08, 0..=1;
    /// How long the stick steers a shot.
    after_touch_ticks: Ticks = 15, 0..=30;
    /// The sideways pull that each tick of after-touch adds.
    curl_mps2: Fx = 2.3, 0..=4;
    /// The upward speed that holding the stick back brings a shot to.
    lift_mps: Fx = 6.4, 0..=12;
    /// How quickly it does.
    lift_mps2: Fx = 45, 0..=90;
    /// How much lifting slows a shot.
    lift_drag_mps2: Fx = 42, 0..=60;
    /// A shot this soon after a parry or the woodwork is a rebound.
    rebound_ticks: Ticks = 100, 0..=300;

    /// From the press to the slide.
    slide_windup_ticks: Ticks = 7, 1..=20;
    /// How long a slide lasts.
    slide_ticks: Ticks = 16, 1..=40;
    /// The speed at which a slide starts.
    slide_mps: Fx = 11.5, 4..=16;
    /// How fast a sliding or reeling player slows.
    skid_mps2: Fx = 16, 4..=60;
    /// How far from the ball a slide wins it.
    slide_reach_m: Fx = 1.2, 0.5..=2.5;
    /// How far off the stick a slide is still steered at the ball: 45°.
    slide_cone_cos: Fx = 0.7, 0..=1;
    /// What missing with a slide or a punch costs.
    miss_ticks: Ticks = 40, 1..=120;
    /// How long a dragback lasts. No tackle lands during it.
    dragback_ticks: Ticks = 20, 1..=40;
    /// The speed at which a player leaves a dragback.
    dragback_mps: Fx = 5, 0..=10;
    /// From one dragback to the next.
    dragback_cooldown_ticks: Ticks = 90, 0..=600;

    /// From the press to the punch.
    strike_windup_ticks: Ticks = 8, 1..=20;
    /// How far away a punch lands.
    strike_reach_m: Fx = 1.6, 0.5..=3;
    /// The health that a punch takes, out of 100.
    strike_damage: Fx = 40, 0..=100;
    /// The pause after a punch that lands.
    follow_through_ticks: Ticks = 16, 1..=60;
    /// How fast a hit throws its target back.
    knock_back_mps: Fx = 7, 0..=14;
    /// How fast the ball leaves a carrier who is hit.
    spill_mps: Fx = 5, 0..=14;
    /// How long a player who is hit or tackled reels.
    stun_ticks: Ticks = 24, 1..=90;
    /// How long after reeling a player cannot be hit, so that stuns never chain.
    stun_guard_ticks: Ticks = 75, 20..=300;
    /// From a knockout to the fall. It outlasts the prediction window, so no fall is taken back.
    stagger_ticks: Ticks = 30, 20..=90;
    /// From the fall to the return.
    down_ticks: Ticks = 270, 30..=900;
    /// How long a player who returns cannot be hit.
    respawn_guard_ticks: Ticks = 150, 20..=600;

    /// From the press to an ability.
    ability_windup_ticks: Ticks = 7, 1..=20;
    /// The speed of the winger's dash.
    dash_mps: Fx = 15, 4..=20;
    /// How long the dash lasts.
    dash_ticks: Ticks = 14, 1..=40;
    /// From one dash to the next.
    dash_cooldown_ticks: Ticks = 300, 30..=3600;
    /// The radius of the bruiser's shockwave.
    shockwave_m: Fx = 3, 1..=6;
    /// The health that a shockwave takes, out of 100.
    shockwave_damage: Fx = 14, 0..=100;
    /// From one shockwave to the next.
    shockwave_cooldown_ticks: Ticks = 660, 30..=3600;
    /// How far the playmaker's pull reaches.
    pull_m: Fx = 6.5, 1..=15;
    /// How hard it pulls.
    pull_mps2: Fx = 55, 0..=120;
    /// How long it lasts.
    pull_ticks: Ticks = 30, 1..=90;
    /// From one pull to the next.
    pull_cooldown_ticks: Ticks = 510, 30..=3600;
    /// Half the length of the defender's wall.
    wall_half_length_m: Fx = 1.7, 0.5..=4;
    /// The wall's height.
    wall_height_m: Fx = 1.7, 0.5..=4;
    /// How far ahead of the defender it rises.
    wall_ahead_m: Fx = 1.3, 0.5..=4;
    /// How long it stands.
    wall_ticks: Ticks = 150, 1..=600;
    /// From one wall to the next.
    wall_cooldown_ticks: Ticks = 360, 30..=3600;

    /// The winger's pace, which multiplies running speed.
    winger_pace: Fx = 1.04, 0.7..=1.3;
    /// The winger's strength, which multiplies damage dealt and divides damage taken.
    winger_strength: Fx = 0.85, 0.5..=2;
    /// The winger's shot, which multiplies a shot's speed.
    winger_shot: Fx = 0.985, 0.7..=1.3;
    /// The bruiser's pace.
    bruiser_pace: Fx = 0.975, 0.7..=1.3;
    /// The bruiser's strength.
    bruiser_strength: Fx = 1.3, 0.5..=2;
    /// The bruiser's shot.
    bruiser_shot: Fx = 1, 0.7..=1.3;
    /// The playmaker's pace.
    playmaker_pace: Fx = 1, 0.7..=1.3;
    /// The playmaker's strength.
    playmaker_strength: Fx = 0.9, 0.5..=2;
    /// The playmaker's shot.
    playmaker_shot: Fx = 1.02, 0.7..=1.3;
    /// The defender's pace.
    defender_pace: Fx = 1.02, 0.7..=1.3;
    /// The defender's strength.
    defender_strength: Fx = 1.15, 0.5..=2;
    /// The defender's shot.
    defender_shot: Fx = 1.01, 0.7..=1.3;

    /// From one pickup going to the next being announced.
    pickup_gap_ticks: Ticks = 720, 1..=7200;
    /// From the announcement until it can be taken.
    pickup_notice_ticks: Ticks = 180, 30..=600;
    /// How long it lies there.
    pickup_ticks: Ticks = 720, 30..=3600;
    /// How far from a pickup a player takes it.
    pickup_reach_m: Fx = 1.1, 0.5..=3;
    /// How long a stamina pickup makes sprinting free.
    fresh_legs_ticks: Ticks = 480, 0..=1800;
    /// Multiplies the speed of the shot after a power pickup.
    power_shot: Fx = 1.3, 1..=1.5;

    /// How far off the line a keeper stands while the ball is far away.
    keeper_depth_m: Fx = 0.9, 0.5..=4;
    /// How far off the line a keeper comes to narrow the angle.
    keeper_advance_m: Fx = 2.4, 0.5..=4;
    /// How far from the goal a keeper comes for the ball.
    keeper_range_m: Fx = 4.5, 0..=8;
    /// A keeper's speed on foot.
    keeper_mps: Fx = 4.2, 1..=10;
    /// A keeper's speed in a dive.
    keeper_dive_mps: Fx = 6.7, 1..=15;
    /// From a shot to the dive.
    keeper_reaction_ticks: Ticks = 11, 0..=40;
    /// How many ticks later the dive comes for each unit of a shot's spin.
    keeper_curl_delay: Fx = 0.65, 0..=2;
    /// How far from the ball a keeper stops it.
    keeper_reach_m: Fx = 0.9, 0.4..=2;
    /// The highest ball that a keeper stops.
    keeper_height_m: Fx = 2.1, 1..=4;
    /// A faster ball is parried, not caught.
    keeper_catch_mps: Fx = 24, 0..=45;
    /// The share of its speed that a parried ball keeps.
    parry_bounce: Fx = 0.36, 0.1..=1;
    /// How long a keeper is on the ground after a parry or a dive.
    keeper_down_ticks: Ticks = 36, 1..=120;
    /// How long a keeper holds the ball before looking for a throw.
    keeper_hold_ticks: Ticks = 40, 1..=120;
    /// When a keeper lobs the ball clear, if nobody has come open.
    keeper_release_ticks: Ticks = 100, 1..=180;
    /// How far opponents are kept from a keeper who holds the ball.
    keeper_room_m: Fx = 3.5, 0..=6;
    /// How far into golden goal the keepers are at their most tired.
    keeper_tiring_ticks: Ticks = 3000, 1..=14400;
    /// The share of speed and reach that is then left.
    keeper_tired: Fx = 0.2, 0..=1;

    /// How fast a keeper in a match runs back for a ball that is going over. At 0 they never do.
    keeper_retreat_mps: Fx = 0, 0..=10, V2 => 1.5;
    /// How long after a kick-off the keepers of a match are set, and hard to beat from afar.
    keeper_set_ticks: Ticks = 0, 0..=1200, V2 => 300;
    /// How long a side may keep the ball while ahead or in its own half, and half of how long it
    /// may otherwise. At 0 there is no limit.
    time_wasting_ticks: Ticks = 0, 0..=7200, V2 => 720;
    /// From the whistle for a foul to the restart.
    foul_pause_ticks: Ticks = 100, 60..=600;
    /// How long most of a side must ask to concede. At 0 nobody can.
    concede_ticks: Ticks = 0, 0..=600, V2 => 180;
}
