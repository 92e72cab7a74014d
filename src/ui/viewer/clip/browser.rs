//! A clip by the browser's own encoder, which records the picture as it plays.

use bevy::prelude::*;

use super::{SETTLING_FRAMES, cue};
use crate::drive::Viewer;
use crate::sim::Tick;
use crate::ui::menu::Menu;
use crate::view::sound::soundtrack;
use crate::{browser, store};

#[derive(Resource)]
pub struct Filming {
    to: Tick,
    settling: u8,
    sound: Vec<u8>,
}

impl Filming {
    pub(super) fn for_player(world: &mut World, [from, to]: [Tick; 2]) -> anyhow::Result<()> {
        anyhow::ensure!(browser::can_record(), "this browser cannot record video");
        let mut viewer = world.resource_mut::<Viewer>();
        cue(&mut viewer, from);
        let (sound, settling) = (
            soundtrack(&viewer.analysis.timeline, [from, to]),
            SETTLING_FRAMES,
        );
        world.insert_resource(Self {
            to,
            settling,
            sound,
        });
        Ok(())
    }
}

pub fn roll(
    mut commands: Commands,
    mut filming: ResMut<Filming>,
    mut viewer: ResMut<Viewer>,
    mut menu: ResMut<Menu>,
) {
    let is_cancelled = menu.is_dismissed();
    if is_cancelled || viewer.tick() >= filming.to {
        viewer.pause();
        browser::stop_recording((!is_cancelled).then(|| store::file_stem_from(&viewer.name)));
        commands.remove_resource::<Filming>();
    } else if filming.settling > 0 {
        filming.settling -= 1;
    } else if !viewer.is_playing() && browser::record(&filming.sound) {
        viewer.play();
    }
}
