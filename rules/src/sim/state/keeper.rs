//! A keeper. The rules move it, in `phases::keepers`.

use bytemuck::{Pod, Zeroable};
use serde::Serialize;

use crate::sim::enums::stored_enum;
use crate::sim::{Ticks, Vec2};

stored_enum! {
    /// What a keeper is doing.
    pub KeeperPose in PoseByte {
        /// On foot, between the ball and the goal.
        Ready,
        /// Flying across the goal.
        Dive,
        /// On the ground after a dive or a parry.
        Down,
        /// Holding the ball.
        Hold,
    }
}

/// One team's keeper.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable, Serialize)]
#[repr(C)]
pub struct Keeper {
    /// Where the keeper stands.
    pub position: Vec2,
    /// The keeper's velocity, in metres a second. In a dive it also gives the dive's direction.
    pub velocity: Vec2,
    pub(in crate::sim) pose_elapsed: Ticks,
    pose: PoseByte,
    /// `Pod` allows no hidden padding.
    padding: u8,
}

impl Keeper {
    /// What the keeper is doing.
    pub fn pose(&self) -> KeeperPose {
        self.pose.get()
    }

    /// For how long.
    pub fn pose_elapsed(&self) -> Ticks {
        self.pose_elapsed
    }

    pub(in crate::sim) fn adopt(&mut self, pose: KeeperPose) {
        if self.pose() != pose {
            self.pose = pose.into();
            self.pose_elapsed = Ticks::ZERO;
        }
    }
}
