//! How a figure stands, from what the rules say that it is doing.

use crate::replay::metres;
use crate::sim::{Action, Actor, Keeper, KeeperPose, Player, Team, Vec2};
use crate::view::Stage;

/// Angles are in radians, and positive is the way that the figure faces.
#[derive(Clone, Copy, Default)]
pub struct Pose {
    pub lean: f32,
    pub legs: [f32; 2],
    pub knees: f32,
    pub arms: [f32; 2],
    /// How far off the ground, in metres.
    pub hop: f32,
}

impl Pose {
    /// Which way `actor` faces and how they stand, having run `travelled` metres.
    pub fn of(stage: &Stage, actor: Actor, travelled: f32) -> (Vec2, Self) {
        let (team, state) = (stage.setup.team_of(actor), &stage.state);
        let (facing, pose) = match actor {
            Actor::Seat(seat) => (
                state.player(seat).facing,
                Self::player(state.player(seat), travelled),
            ),
            Actor::Keeper(team) => Self::keeper(state.keeper(team), team, travelled),
        };
        let beat = stage.seconds * 9.0 + travelled;
        match stage.scorers.filter(|_| pose.lean.abs() < 0.5) {
            Some(scorers) if scorers == team => (
                facing,
                Self {
                    arms: [2.6 + 0.3 * beat.sin(), 2.6 - 0.3 * beat.sin()],
                    hop: 0.45 * beat.sin().max(0.0),
                    ..pose
                },
            ),
            Some(_) => (
                facing,
                Self {
                    lean: 0.4,
                    arms: [0.1; 2],
                    ..pose
                },
            ),
            None => (facing, pose),
        }
    }

    fn new(lean: f32, legs: [f32; 2], arms: [f32; 2]) -> Self {
        Self {
            lean,
            legs,
            arms,
            knees: 0.3,
            hop: 0.0,
        }
    }

    fn running(velocity: Vec2, travelled: f32) -> Self {
        let effort = (metres(velocity.length()) / 7.0).min(1.15);
        let swing = (travelled * 2.4).sin() * effort;
        Self {
            lean: 0.25 * effort,
            legs: [0.9 * swing + 0.6 * effort, 0.6 * effort - 0.9 * swing],
            knees: 0.1 + 0.9 * effort,
            arms: [-swing - 0.2, swing - 0.2],
            hop: 0.06 * swing.abs() - 0.06 * effort,
        }
    }

    fn player(player: &Player, travelled: f32) -> Self {
        let (run, done) = (
            Self::running(player.velocity, travelled),
            metres(player.progress()),
        );
        match player.action() {
            Action::Run | Action::AimPass | Action::Meet => run,
            Action::Charge => Self {
                arms: [-1.4, 1.2],
                lean: 0.0,
                ..run
            },
            Action::Kick => Self::new(-0.2, [2.6 * done - 1.1, -0.1], [-1.2, 1.0]),
            Action::SlideWindup => Self::new(-0.6 * done, [0.7, -0.3], [-1.2, -1.2]),
            Action::Slide => Self::new(-1.15, [0.55, 0.2], [-1.2, 1.5]),
            Action::GetUp => Self::new(-1.15 * (1.0 - done * done), [0.4, -0.2], [-1.2, -1.2]),
            Action::PunchWindup => Self::new(-0.3, [0.4, -0.4], [-2.0, 0.8]),
            Action::FollowThrough => Self::new(0.45, [0.9, -0.2], [1.7, -1.0]),
            Action::Dragback => Self::new(-0.1, [-done, 0.1], [1.2, -1.4]),
            Action::AbilityWindup => Self::new(0.0, [0.3, -0.3], [2.6, 2.6]),
            Action::Dash => Self {
                lean: 0.8,
                arms: [-1.4; 2],
                ..run
            },
            Action::Pull => Self::new(-0.3, [0.5, -0.3], [1.2, 1.0]),
            Action::Stunned => Self::new(-0.55, [0.4, -0.2], [2.0, 1.3]),
            Action::Stagger => Self::new(0.55 * (done * 14.0).sin(), [0.3, -0.3], [1.6, -2.0]),
            // The fall takes the first thirtieth of the time spent down.
            Action::Down => Self::new(
                -1.55 * (0.4 + done * 18.0).min(1.0),
                [0.3, -0.1],
                [2.0, -2.6],
            ),
        }
    }

    fn keeper(keeper: &Keeper, team: Team, travelled: f32) -> (Vec2, Self) {
        let run = Self::running(keeper.velocity, travelled);
        // A keeper who is down has no velocity, so use their side of the goal to tell which way
        // they dived.
        let outward = Vec2::new(team.forward().x, keeper.position.y.signum()).unit();
        let going = keeper.velocity.unit_or(outward);
        match keeper.pose() {
            KeeperPose::Ready => (
                team.forward(),
                Self {
                    lean: 0.2,
                    arms: [0.9, 0.6],
                    ..run
                },
            ),
            KeeperPose::Hold => (
                team.forward(),
                Self {
                    arms: [0.7, 0.7],
                    ..run
                },
            ),
            KeeperPose::Dive => (
                going,
                Self {
                    hop: 0.4,
                    ..Self::new(1.15, [0.0, -0.3], [2.7, 2.5])
                },
            ),
            KeeperPose::Down => (going, Self::new(1.45, [0.1, -0.2], [2.6, 2.2])),
        }
    }
}
