//! How a figure stands, from what the rules say that it is doing.

use crate::replay::metres;
use crate::sim::{Action, Actor, Character, Fx, Keeper, KeeperPose, Player, Team, Vec2};
use crate::view::Stage;

/// What a face shows.
#[derive(Clone, Copy, PartialEq)]
pub enum Mood {
    Calm,
    Fierce,
    Joyful,
    Glum,
    Dazed,
}

/// Angles are in radians, and positive is the way that the figure faces.
#[derive(Clone, Copy)]
pub struct Pose {
    pub lean: f32,
    pub legs: [f32; 2],
    pub knees: f32,
    pub arms: [f32; 2],
    pub elbows: f32,
    /// How far each upper arm and forearm is raised to the side.
    pub wings: [[f32; 2]; 2],
    /// How far off the ground, in metres.
    pub hop: f32,
    pub mood: Mood,
}

const HAND_ON_HIP: [f32; 2] = [0.75, -0.75];

impl Pose {
    const STANDING: Self = Self {
        lean: 0.0,
        legs: [0.05; 2],
        knees: 0.1,
        arms: [0.0; 2],
        elbows: 0.7,
        wings: [[0.28, 0.1]; 2],
        hop: 0.0,
        mood: Mood::Calm,
    };

    pub const PORTRAIT: Self = Self {
        elbows: 0.0,
        wings: [HAND_ON_HIP; 2],
        mood: Mood::Joyful,
        ..Self::STANDING
    };

    /// Which way `actor` faces and how they stand, having run `travelled` metres.
    pub fn of(stage: &Stage, actor: Actor, travelled: f32) -> (Vec2, Self) {
        let (team, state) = (stage.setup.team_of(actor), &stage.state);
        let (facing, pose) = match actor {
            Actor::Seat(seat) => {
                let player = state.player(seat);
                let charge = metres(player.charge(&stage.setup.tuning));
                (player.facing, Self::player(player, travelled, charge))
            }
            Actor::Keeper(team) => Self::keeper(state.keeper(team), team, travelled),
        };
        match stage.scorers.filter(|_| pose.lean.abs() < 0.5) {
            Some(scorers) if scorers == team => {
                let character = actor.seat().map(|seat| stage.setup.character(seat));
                let beat = if stage.is_calm {
                    0.0
                } else {
                    stage.seconds * 9.0 + travelled
                };
                // They turn to the camera, so that their arms are beside their faces.
                (
                    Vec2::new(facing.x / 3, -Fx::ONE),
                    pose.celebrating(character, beat),
                )
            }
            Some(_) => {
                let glum = Self {
                    lean: 0.2,
                    arms: [0.0; 2],
                    mood: Mood::Glum,
                    ..pose
                };
                (facing, glum)
            }
            None => (facing, pose),
        }
    }

    /// A winger flies, a bruiser flexes, a playmaker points at the sky, and the rest jump.
    fn celebrating(self, character: Option<Character>, beat: f32) -> Self {
        let (sway, bounce) = ((beat / 2.0).sin(), beat.sin().max(0.0));
        let (wings, hop) = match character {
            Some(Character::Winger) => ([[1.57 + 0.45 * sway; 2], [1.57 - 0.45 * sway; 2]], 0.0),
            Some(Character::Bruiser) => ([[1.5, 2.7 + 0.5 * bounce]; 2], 0.0),
            Some(Character::Playmaker) => ([[1.9, 2.5 + 0.3 * sway], HAND_ON_HIP], 0.15 * bounce),
            Some(Character::Defender) | None => ([[2.1 + 0.3 * bounce; 2]; 2], 0.55 * bounce),
        };
        Self {
            legs: self.legs,
            knees: self.knees,
            wings,
            hop,
            ..Self::PORTRAIT
        }
    }

    fn new(lean: f32, legs: [f32; 2], arms: [f32; 2]) -> Self {
        Self {
            lean,
            legs,
            arms,
            knees: 0.3,
            mood: Mood::Fierce,
            ..Self::STANDING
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
            elbows: 0.5 + effort,
            hop: 0.09 * swing.abs() - 0.06 * effort,
            mood: if effort > 1.0 {
                Mood::Fierce
            } else {
                Mood::Calm
            },
            ..Self::STANDING
        }
    }

    fn player(player: &Player, travelled: f32, charge: f32) -> Self {
        let (run, done) = (
            Self::running(player.velocity, travelled),
            metres(player.progress()),
        );
        let pose = match player.action() {
            Action::Run | Action::AimPass | Action::Meet => run,
            // The longer the charge, the further back the body and the kicking leg go.
            Action::Charge => Self {
                arms: [-1.4, 1.2],
                lean: -0.25 * charge,
                legs: [0.4 * run.legs[0] - 1.2 * charge, run.legs[1]],
                wings: [[0.3 + 0.7 * charge; 2]; 2],
                mood: Mood::Fierce,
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
        };
        let mood = match player.action() {
            Action::Stunned | Action::Stagger | Action::Down => Mood::Dazed,
            _ => pose.mood,
        };
        Self { mood, ..pose }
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
                    arms: [0.5, 0.3],
                    wings: [[0.8, 1.1]; 2],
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
