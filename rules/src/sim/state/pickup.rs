//! A pickup. They come one at a time, in `phases::pickups`.

use bytemuck::{Pod, Zeroable};
use serde::Serialize;

use crate::sim::enums::stored_enum;
use crate::sim::{Ticks, Vec2};

stored_enum! {
    /// What a pickup gives.
    pub PickupKind in KindByte {
        /// Full health.
        Health,
        /// Full stamina, and a spell of free sprinting.
        Stamina,
        /// One faster shot.
        PowerShot,
    }
}

stored_enum! {
    /// Where a pickup is in its life.
    pub(in crate::sim) Stage in StageByte {
        Absent,
        Announced,
        Ready,
    }
}

/// A pickup that is announced, or lying on the pitch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable, Serialize)]
#[repr(C)]
pub struct Pickup {
    /// Always on the halfway line, which is as near to one side as to the other.
    pub position: Vec2,
    pub(in crate::sim) elapsed: Ticks,
    pub(in crate::sim) kind: KindByte,
    pub(in crate::sim) stage: StageByte,
}

impl Pickup {
    /// What it gives.
    pub fn kind(&self) -> PickupKind {
        self.kind.get()
    }

    /// Whether it can be taken. Until then it is only announced.
    pub fn is_ready(&self) -> bool {
        self.stage.get() == Stage::Ready
    }

    /// The time since it was announced, or since it became ready.
    pub fn elapsed(&self) -> Ticks {
        self.elapsed
    }

    pub(in crate::sim) fn enter(&mut self, stage: Stage) {
        self.stage = stage.into();
        self.elapsed = Ticks::ZERO;
    }
}
