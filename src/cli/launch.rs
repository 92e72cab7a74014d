//! Running the driver for a command, in a window or headless, until this machine has left.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Context as _;
use bevy::app::ScheduleRunnerPlugin;
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use clap::value_parser;

use super::Globals;
use super::output::tell;
use super::outside_bot::seat::BotSeat;
use super::outside_bot::{BotCommand, OutsideBot};
use super::supervise::{self, Supervisor};
use crate::drive::{self, DataDir, OwnTurn, Pilot, Recording, RoomEntry, RoomKind, Trace};
use crate::net::{Invite, MAX_LOCAL_PLAYERS, Node, PlayerChoice, RoomSettings, TICK};
use crate::roster::Name;
use crate::sim::Level;
use crate::ui::{Settings, window_app};

/// Who plays at this machine, and what it keeps.
#[derive(clap::Args, Clone, Debug)]
#[command(next_help_heading = "This machine")]
pub struct MachineArgs {
    /// The player's name [default: the one in the settings]
    #[arg(long, value_name = "TEXT", value_parser = Name::choose)]
    name: Option<Name>,
    /// How many people play here: two can share the keyboard, and the rest need gamepads
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = value_parser!(u8).range(1..=MAX_LOCAL_PLAYERS as i64))]
    pub players: u8,
    /// No window: an autopilot plays, and the process exits after the match
    #[arg(long)]
    pub headless: bool,
    /// Have this program play, in place of you. docs/bots.md says what it reads and writes
    #[arg(long, value_name = "PROGRAM ARGS", conflicts_with = "players")]
    pub bot_command: Option<BotCommand>,
    /// Where the replay goes [default: the replay folder, if a person plays]
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Write what this machine showed on each frame, predictions included
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
}

impl Default for MachineArgs {
    /// One person, in a window.
    fn default() -> Self {
        Self {
            name: None,
            players: 1,
            headless: false,
            bot_command: None,
            record: None,
            trace: None,
        }
    }
}

impl MachineArgs {
    /// One person in a window, whose replays go to `record` if that names a file.
    pub fn recording(record: Option<PathBuf>) -> Self {
        Self {
            record,
            ..default()
        }
    }

    /// Refuses more people than a match with `room_settings` has seats.
    pub fn fit_into(&self, room_settings: &RoomSettings) -> anyhow::Result<()> {
        let (players, size) = (self.players, room_settings.options.size);
        let needed = players + room_settings.machines.map_or(0, |machines| machines - 1);
        super::args::require(
            needed <= 2 * size,
            format_args!("{needed} players do not fit in a match of --size {size}"),
        )
    }
}

/// A driver app that is being put together.
pub struct Launch {
    pub app: App,
    headless: bool,
    supervisor: Supervisor,
    bot: Option<BotSeat>,
}

impl Launch {
    /// Opens the window and checks the files, so that whatever is wrong here shows before anyone
    /// else is involved.
    pub fn new(args: &MachineArgs, globals: &Globals) -> anyhow::Result<Self> {
        let data_dir = DataDir(globals.data_dir()?);
        let mut app = if args.headless {
            drive::headless_app()
        } else {
            window_app(data_dir.clone())?
        };
        if args.headless {
            app.insert_resource(data_dir.clone());
            app.insert_resource(Pilot::autopilot(Level::Normal));
            if std::env::var_os("RUST_LOG").is_some() {
                app.add_plugins(LogPlugin::default());
            }
        }

        let replays = (!args.headless).then(|| data_dir.join("replays"));
        let cannot_record = |path: &Path| format!("cannot record to {}", path.display());
        match (&args.record, &replays) {
            (Some(file), _) => check_writable(file).with_context(|| cannot_record(file))?,
            (None, Some(folder)) => (fs::create_dir_all(folder))
                .and_then(|()| tempfile::tempfile_in(folder).map(drop))
                .with_context(|| cannot_record(folder))?,
            (None, None) => {}
        }
        app.insert_resource(Recording::new(
            args.record.clone(),
            replays,
            data_dir.join("desyncs"),
        ));
        if let Some(path) = &args.trace {
            let cannot = || format!("cannot write the trace {}", path.display());
            let (trace, clash) = Trace::create(path).with_context(cannot)?;
            clash.inspect(|clash| tell(clash));
            app.insert_resource(trace);
        }
        let bot = args
            .bot_command
            .as_ref()
            .map(OutsideBot::start)
            .transpose()?;
        Ok(Self {
            bot: bot.map(|bot| BotSeat::install(&mut app, bot)),
            app,
            headless: args.headless,
            supervisor: Supervisor::new(globals.output(), args.headless),
        })
    }

    /// The player's settings, and with no window anything that is wrong with their file.
    pub fn settings(&self) -> (Settings, Option<String>) {
        match self.app.world().get_resource::<Settings>() {
            Some(settings) => (settings.clone(), None),
            None => Settings::stored(self.app.world().resource()),
        }
    }

    /// The lobby choices of each person here.
    pub fn choices(&self, args: &MachineArgs) -> Vec<PlayerChoice> {
        let settings = self.app.world().get_resource::<Settings>();
        let name = args
            .name
            .as_ref()
            .or(settings.map(|settings| &settings.name));
        let name = name.cloned().unwrap_or_default();
        let name = if self.bot.is_some() {
            name.as_a_programs()
        } else {
            name
        };
        let choice = |number| PlayerChoice {
            name: if number == 1 {
                name.clone()
            } else {
                name.numbered(number)
            },
            ..default()
        };
        (1..=args.players.into()).map(choice).collect()
    }

    /// For a command that prints results of its own.
    pub fn without_summaries(mut self) -> Self {
        self.supervisor.output = None;
        self
    }

    /// Plays with no network. Headless, that goes as fast as it can.
    pub fn run_alone(mut self, node: Node) -> anyhow::Result<()> {
        drive::start_alone(self.app.world_mut(), node);
        self.run()
    }

    /// Plays in the room of `invite`. The machine that opens it prints the invite.
    pub fn run_in_room(
        mut self,
        invite: Invite,
        choices: Vec<PlayerChoice>,
        entry: RoomEntry,
    ) -> anyhow::Result<()> {
        if let Invite::Nostr(_) = invite {
            let (settings, fault) = self.settings();
            fault.inspect(|fault| tell(fault));
            (self.app).insert_resource(OwnTurn(settings.internet.own_turn()));
        }
        drive::start_in_room(self.app.world_mut(), invite, choices, entry);
        self.run()
    }

    /// Runs whatever has been started.
    pub fn run(mut self) -> anyhow::Result<()> {
        if self.headless {
            let world = self.app.world_mut();
            let is_online = RoomKind::of(world).uses_network();
            if is_online {
                world.insert_resource(TimeUpdateStrategy::Automatic);
            } else if let Some(bot) = &self.bot {
                bot.wait_for_answers();
            }
            let frame = if is_online { TICK } else { Duration::ZERO };
            self.app.add_plugins(ScheduleRunnerPlugin::run_loop(frame));
        }
        let outcome = supervise::run(self.app, self.supervisor);
        outcome.and(self.bot.map_or(Ok(()), BotSeat::finish))
    }
}

/// Whether a file could be written at `path`, found out without touching what is there.
pub fn check_writable(path: &Path) -> std::io::Result<()> {
    match fs::File::options().append(true).open(path) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => {
            let path = std::path::absolute(path)?;
            tempfile::tempfile_in(path.parent().unwrap_or(&path)).map(drop)
        }
        opened => opened.map(drop),
    }
}
