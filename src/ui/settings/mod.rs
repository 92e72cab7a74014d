//! What the player has chosen, and putting it into effect.

mod bindings;
mod file;
mod internet;

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy::window::WindowMode;
use serde::{Deserialize, Serialize};

pub use bindings::{Bindings, Control};
pub use file::Spelled;
pub use internet::Internet;

use super::UiSystems;
use crate::drive::{Announcement, DataDir, Machine, OwnTurn};
use crate::net::ServerUrl;
use crate::roster::{Look, Name};
use crate::sim::{Level, Mode, Options};
use crate::view::sound::Volumes;
use crate::view::{Preferences, Venue};

/// The loudest volume.
pub const FULL_VOLUME: u8 = 10;
/// The interface's sizes, in percent.
pub const INTERFACE_SIZES: [u8; 4] = [80, 100, 110, 125];

/// The contents of `settings.toml`.
#[derive(Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The first player's name.
    pub name: Name,
    pub(super) team_name: Option<Name>,
    /// How many of the first match's steps have been passed.
    pub(super) lesson: u8,
    pub(super) server: Option<Spelled<ServerUrl>>,
    pub(super) full_screen: bool,
    pub(super) interface_percent: u8,
    pub(super) shake_and_flashes: bool,
    pub(super) chat: bool,
    pub(super) own_ghost: bool,
    pub(super) author_ghost: bool,
    pub(super) volume: Levels,
    pub(super) picture: Picture,
    pub(super) look: Look,
    #[serde(rename = "match")]
    game: LastMatch,
    /// How rooms with no server meet.
    pub internet: Internet,
    pub(super) controls: Bindings,
    pub(super) touch: TouchOptions,
    /// How often each hint has been acted on.
    pub(super) practice: BTreeMap<super::hints::Move, u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Levels {
    pub effects: u8,
    pub crowd: u8,
    pub music: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TouchOptions {
    /// The stick is on the right, and the buttons on the left.
    pub left_handed: bool,
    pub vibration: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Picture {
    /// With none, it changes from match to match.
    pub ground: Option<Spelled<Venue>>,
    pub whole_pitch: bool,
    pub radar: bool,
    /// Whether to keep the detail that a slow machine would otherwise drop.
    pub full_detail: bool,
}

/// The options that a new room starts with.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct LastMatch {
    size: u8,
    seconds: u16,
    overtime: Option<u16>,
    goal_limit: Option<u8>,
    mode: Spelled<Mode>,
    bots: Spelled<Level>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            name: default(),
            team_name: None,
            lesson: 0,
            server: None,
            full_screen: false,
            interface_percent: 100,
            shake_and_flashes: true,
            chat: true,
            own_ghost: true,
            author_ghost: true,
            volume: default(),
            picture: default(),
            look: default(),
            game: default(),
            internet: default(),
            controls: default(),
            touch: default(),
            practice: default(),
        }
    }
}

impl Default for Levels {
    fn default() -> Self {
        Self {
            effects: 8,
            crowd: 6,
            music: 5,
        }
    }
}

impl Default for Picture {
    fn default() -> Self {
        Self {
            ground: None,
            whole_pitch: false,
            radar: true,
            full_detail: false,
        }
    }
}

impl Default for TouchOptions {
    fn default() -> Self {
        Self {
            left_handed: false,
            vibration: true,
        }
    }
}

impl Default for LastMatch {
    /// A first match is against easy bots.
    fn default() -> Self {
        Options {
            bots: Level::Easy,
            ..default()
        }
        .into()
    }
}

impl From<Options> for LastMatch {
    fn from(options: Options) -> Self {
        Self {
            size: options.size,
            seconds: options.seconds,
            overtime: options.overtime_seconds,
            goal_limit: options.goal_limit,
            mode: Spelled(options.mode),
            bots: Spelled(options.bots),
        }
    }
}

impl Settings {
    /// The settings in `folder`, for a command with no window, and anything that is wrong with them.
    /// It changes no file.
    pub fn stored(folder: &DataDir) -> (Self, Option<String>) {
        file::read(folder)
    }

    /// The server that the player chose, or else the one that this build offers.
    pub fn server(&self) -> Option<ServerUrl> {
        (self.server.clone().map(|server| server.0)).or_else(ServerUrl::built_in)
    }

    /// Takes `server` unless the player has chosen one.
    pub fn suggest_server(&mut self, server: &ServerUrl) {
        self.server.get_or_insert_with(|| Spelled(server.clone()));
    }

    pub(super) fn options(&self) -> Options {
        Options {
            size: self.game.size,
            seconds: self.game.seconds,
            overtime_seconds: self.game.overtime,
            goal_limit: self.game.goal_limit,
            mode: self.game.mode.0,
            bots: self.game.bots.0,
        }
    }

    pub(super) fn remember(&mut self, options: Options) {
        self.game = options.into();
    }

    fn check(&self) -> Result<(), String> {
        let Levels {
            effects,
            crowd,
            music,
        } = self.volume;
        if effects.max(crowd).max(music) > FULL_VOLUME {
            return Err(format!("a volume is from 0 to {FULL_VOLUME}"));
        }
        if !(50..=200).contains(&self.interface_percent) {
            return Err("interface_percent is from 50 to 200".into());
        }
        if self.look.skin > Look::SKINS || self.look.hair > Look::HAIRS {
            return Err(format!(
                "skin is from 0 to {}, and hair to {}",
                Look::SKINS,
                Look::HAIRS
            ));
        }
        self.internet.check()?;
        self.options().validate().map_err(|error| error.to_string())
    }
}

pub fn plugin(app: &mut App) {
    let (settings, complaint) = file::load(app.world().resource::<DataDir>());
    app.world_mut()
        .write_message_batch(complaint.map(Announcement));
    app.insert_resource(file::Saved::new(settings.clone()))
        .insert_resource(OwnTurn(settings.internet.own_turn()))
        .insert_resource(settings)
        .add_systems(
            Update,
            (apply, dress, file::save_changes).in_set(UiSystems::Describe),
        );
}

/// Gives the first player here their look and their team's name, in whatever room they are in.
fn dress(settings: Res<Settings>, mut machine: If<ResMut<Machine>>) {
    if let Some(choice) = machine.lobby_mut().choices_mut().first_mut() {
        choice.look = settings.look;
        choice.team_name.clone_from(&settings.team_name);
    }
}

fn apply(
    settings: Res<Settings>,
    mut window: Single<&mut Window>,
    (mut volumes, mut preferences): (ResMut<Volumes>, ResMut<Preferences>),
) {
    let mode = match settings.full_screen {
        true => WindowMode::BorderlessFullscreen(MonitorSelection::Current),
        false => WindowMode::Windowed,
    };
    window
        .reborrow()
        .map_unchanged(|window| &mut window.mode)
        .set_if_neq(mode);

    // Square the level, so that each step sounds about equally louder.
    let loudness = |level: u8| (f32::from(level) / f32::from(FULL_VOLUME)).powi(2);
    *volumes = Volumes {
        effects: loudness(settings.volume.effects),
        crowd: loudness(settings.volume.crowd),
        music: loudness(settings.volume.music),
    };
    (preferences.is_calm, preferences.mutes_all) = (!settings.shake_and_flashes, !settings.chat);
    preferences.venue = settings.picture.ground.map(|it| it.0);
    preferences.shows_whole_pitch = settings.picture.whole_pitch;
    preferences.has_full_detail = settings.picture.full_detail;
    preferences.has_radar = settings.picture.radar;
}
