//! Sound. All of it is computed when the game starts, from the recipes in `synth` and `tune`.

mod synth;
mod track;
mod tune;

use bevy::audio::Volume;
use bevy::diagnostic::FrameCount;
use bevy::prelude::*;

pub use track::soundtrack;

use super::{Stage, ViewSystems};
use crate::drive::{AppMode, Machine, Presentation};
use crate::sim::{Cue, Event, Surface};

/// Declares [`Sound`] and its list together, so that none is left out of the bank.
macro_rules! sounds {
    ($($name:ident,)+) => {
        /// A sound to play once.
        #[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
        #[allow(missing_docs, reason = "each is what it sounds like")]
        pub enum Sound {
            $($name,)+
        }

        impl Sound {
            const ALL: [Self; [$(Sound::$name),+].len()] = [$(Self::$name),+];
        }
    };
}

sounds! {
    Touch,
    Pass,
    Shot,
    Boards,
    Post,
    Net,
    Slide,
    Tackle,
    Hit,
    Knockout,
    Ability,
    Pickup,
    Whistle,
    FinalWhistle,
    Cheer,
    Gasp,
    MenuMove,
    MenuChoose,
}

impl Sound {
    fn of_cue(cue: Cue) -> Self {
        match cue {
            Cue::Checkpoint | Cue::NextCourse | Cue::Finish => Self::Pickup,
            Cue::Miss => Self::Gasp,
            Cue::NewBall => Self::Touch,
        }
    }

    pub(super) fn of(event: &Event) -> &'static [Self] {
        match event {
            Event::Possession { .. } | Event::Dragback { .. } | Event::Tie => &[Self::Touch],
            Event::Pass { .. } | Event::Block { .. } => &[Self::Pass],
            Event::Shot { .. } => &[Self::Shot],
            Event::Slide { .. } | Event::Punch { .. } => &[Self::Slide],
            Event::Tackle { .. } => &[Self::Tackle],
            Event::Hit { .. } => &[Self::Hit],
            Event::Knockout { .. } => &[Self::Knockout, Self::Gasp],
            Event::Ability { .. } | Event::Dodge { .. } => &[Self::Ability],
            Event::Pickup { .. } => &[Self::Pickup],
            Event::Save { .. } => &[Self::Tackle, Self::Gasp],
            Event::Bounce { surface } => match surface {
                Surface::Grass => &[Self::Touch],
                Surface::Wall | Surface::Barrier => &[Self::Boards],
                Surface::Post | Surface::Bar => &[Self::Post, Self::Gasp],
                Surface::Net => &[Self::Net],
            },
            Event::Goal { .. } => &[Self::Cheer],
            Event::KickOff { .. } | Event::Foul { .. } | Event::GoldenGoal => &[Self::Whistle],
            Event::FinalWhistle => &[Self::FinalWhistle, Self::Cheer],
            Event::Announce { .. }
            | Event::Respawn { .. }
            | Event::BackPass { .. }
            | Event::Concession { .. } => &[],
        }
    }
}

/// How loud each kind of sound is, from 0 to 1.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub struct Volumes {
    /// Kicks, whistles and menus.
    pub effects: f32,
    /// The crowd.
    pub crowd: f32,
    /// The menu tune.
    pub music: f32,
}

/// Computing the sounds takes a fifth of a second in a browser, so it waits until there is a picture.
const MAKING_FRAME: u32 = 6;

#[derive(Resource)]
struct SoundBank([Handle<AudioSource>; Sound::ALL.len()]);

/// A sound that goes round and round, and how loud it is now.
#[derive(Component)]
enum Loop {
    Crowd,
    Tune,
}

pub(super) fn plugin(app: &mut App) {
    let is_due = |frames: Res<FrameCount>| frames.0 == MAKING_FRAME;
    let systems = (make.run_if(is_due), play, mix);
    app.init_resource::<Volumes>()
        .add_systems(Update, systems.in_set(ViewSystems::Paint));
}

fn make(mut commands: Commands, mut sources: ResMut<Assets<AudioSource>>) {
    let mut add = |samples: Vec<f32>| {
        sources.add(AudioSource {
            bytes: synth::wav(&samples).into(),
        })
    };
    commands.insert_resource(SoundBank(Sound::ALL.map(|sound| add(synth::effect(sound)))));
    let silent = PlaybackSettings::LOOP.with_volume(Volume::SILENT);
    commands.spawn((Loop::Crowd, AudioPlayer(add(synth::crowd())), silent));
    commands.spawn((Loop::Tune, AudioPlayer(add(tune::render())), silent));
}

/// Asks for the sound of each new event.
pub(super) fn cue(presentation: If<Res<Presentation>>, mut sounds: MessageWriter<Sound>) {
    sounds.write_batch(presentation.events.iter().flat_map(Sound::of).copied());
    sounds.write_batch(presentation.cues.iter().copied().map(Sound::of_cue));
}

fn play(
    mut commands: Commands,
    mut sounds: MessageReader<Sound>,
    (bank, volumes): (If<Res<SoundBank>>, Res<Volumes>),
    playing: Query<(), With<AudioSink>>,
) {
    // With no sound device not even the loops play, and nothing would ever be despawned.
    for &sound in sounds.read().filter(|_| !playing.is_empty()) {
        let is_crowd = matches!(sound, Sound::Cheer | Sound::Gasp);
        let volume = Volume::Linear(if is_crowd {
            volumes.crowd
        } else {
            volumes.effects
        });
        let is_tuned = matches!(sound, Sound::Pickup | Sound::MenuMove | Sound::MenuChoose);
        let speed = if is_tuned {
            1.0
        } else {
            0.94 + 0.12 * fastrand::f32()
        };
        let settings = PlaybackSettings::DESPAWN
            .with_volume(volume)
            .with_speed(speed);
        commands.spawn((AudioPlayer(bank.0.0[sound as usize].clone()), settings));
    }
}

/// The crowd swells with danger, and the tune plays whenever no match does.
fn mix(
    mut loops: Query<(&Loop, &mut AudioSink)>,
    (stage, volumes, time): (Res<Stage>, Res<Volumes>, Res<Time<Real>>),
    (mode, machine): (Res<State<AppMode>>, Option<Res<Machine>>),
) {
    let is_playing = match **mode {
        AppMode::Off | AppMode::Title | AppMode::Editor => false,
        AppMode::Match => {
            machine.is_some_and(|it| it.current().is_some_and(|game| game.ending().is_none()))
        }
        AppMode::Trial | AppMode::TakeOver | AppMode::Replay => true,
    };
    for (kind, mut sink) in &mut loops {
        let wanted = match (kind, is_playing) {
            (Loop::Crowd, true) => volumes.crowd * (0.3 + 0.7 * stage.excitement),
            (Loop::Crowd, false) => volumes.crowd * 0.12,
            (Loop::Tune, true) => 0.0,
            (Loop::Tune, false) => volumes.music,
        };
        let mut volume = sink.volume().to_linear();
        volume.smooth_nudge(&wanted, 4.0, time.delta_secs());
        sink.set_volume(Volume::Linear(volume));
    }
}
