//! Leaving out the ground's grain on a machine that cannot keep up. It is the dearest thing to draw.

use std::time::Duration;

use bevy::prelude::*;

use crate::view::Preferences;

/// A frame that takes longer than this is late.
const LATE: Duration = Duration::from_millis(20);
/// It gives up once late frames outnumber the others by this many.
const PATIENCE: u8 = 40;

/// Whether frames have been late for long. It never goes back, or the picture would keep changing.
#[derive(Resource, Default)]
pub struct Detail {
    lateness: u8,
    /// Keeps all the detail, however long frames take, for pictures that are not made in real time.
    pub is_kept: bool,
}

impl Detail {
    pub(super) fn has_grain(&self, preferences: &Preferences) -> bool {
        self.is_kept || preferences.has_full_detail || self.lateness < PATIENCE
    }

    fn note(&mut self, frame: Duration) {
        if self.lateness < PATIENCE {
            self.lateness =
                (self.lateness).saturating_add_signed(if frame > LATE { 1 } else { -1 });
        }
    }
}

pub(super) fn watch(mut detail: ResMut<Detail>, time: Res<Time<Real>>) {
    detail.note(time.delta());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hitches_keep_the_grain_and_a_slow_machine_loses_it_for_good() {
        let mut detail = Detail::default();
        let mut has_grain_after = |milliseconds: &[u64]| {
            let frames = milliseconds.iter().cycle().take(300);
            frames.for_each(|&it| detail.note(Duration::from_millis(it)));
            detail.has_grain(&default())
        };
        assert_eq!(
            [&[16, 16, 500][..], &[30], &[8]].map(&mut has_grain_after),
            [true, false, false]
        );
    }
}
