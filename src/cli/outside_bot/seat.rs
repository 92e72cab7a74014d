//! An outside bot in this machine's seat.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use bevy::prelude::*;

use super::{OutsideBot, SILENCE};
use crate::drive::{Announcement, AppMode, Machine, Pilot, Presentation};
use crate::sim::Input;

/// In real time, how long a frame waits for an answer. A later one counts from a later tick.
const FRAME_PATIENCE: Duration = Duration::from_millis(2);
/// Once it has started up, a program that takes this long over an answer is told so.
const SLOW: Duration = Duration::from_millis(100);

struct Seated {
    bot: Option<OutsideBot>,
    patience: Duration,
    failure: Option<anyhow::Error>,
    news: Vec<String>,
    /// Whether it has answered in time, and then whether it has been late.
    pace: (bool, bool),
}

/// The bot, which the pilot, a system and the command all reach.
#[derive(Clone)]
pub struct BotSeat(Arc<Mutex<Seated>>);

impl BotSeat {
    fn lock(&self) -> MutexGuard<'_, Seated> {
        self.0.lock().expect("nothing panics with it")
    }

    /// Has `bot` play in `app`, until it fails and one of the game's bots takes over, or the player
    /// goes back to the title. So it never reaches a quick match.
    pub fn install(app: &mut App, bot: OutsideBot) -> Self {
        let seat = Self(Arc::new(Mutex::new(Seated {
            bot: Some(bot),
            patience: FRAME_PATIENCE,
            failure: None,
            news: Vec::new(),
            pace: (false, false),
        })));
        let [for_pilot, for_system] = [(); 2].map(|()| seat.clone());
        let pilot = Pilot::new(move |seat, state, setup| {
            let seated = &mut *for_pilot.lock();
            let decided = seated
                .bot
                .as_mut()
                .map(|bot| bot.decide(seat, state, setup, seated.patience));
            decided.map_or(Input::BOT, |decided| seated.take(decided))
        });
        let keep_up =
            move |(shown, machine): (Option<Res<Presentation>>, Option<ResMut<Machine>>),
                  mut news: MessageWriter<Announcement>| {
                let seated = &mut *for_system.lock();
                news.write_batch(seated.news.drain(..).map(Announcement));
                if let Some((bot, shown)) = seated
                    .bot
                    .as_mut()
                    .zip(shown.filter(|it| it.playback.is_none()))
                {
                    bot.events.extend(&shown.events);
                }
                // The mark comes back if the name is changed in the lobby.
                if let Some(mut machine) = machine.filter(|it| {
                    it.lobby()
                        .choices()
                        .iter()
                        .any(|it| !it.name.is_a_programs())
                }) {
                    (machine.lobby_mut().choices_mut().iter_mut())
                        .for_each(|it| it.name = it.name.as_a_programs());
                }
            };
        let leave = |world: &mut World| drop(world.remove_resource::<Pilot>());
        app.insert_resource(pilot)
            .add_systems(Update, keep_up.run_if(resource_exists::<Pilot>))
            .add_systems(OnEnter(AppMode::Title), leave);
        seat
    }

    /// Has each tick wait for its answer, for a match that is not in real time.
    pub fn wait_for_answers(&self) {
        self.lock().patience = SILENCE;
    }

    /// Ends the program, and fails if it did.
    pub fn finish(self) -> anyhow::Result<()> {
        let mut seated = self.lock();
        seated.bot = None;
        seated.failure.take().map_or(Ok(()), Err)
    }
}

impl Seated {
    fn take(&mut self, decided: anyhow::Result<Input>) -> Input {
        let lateness = self
            .bot
            .as_ref()
            .map_or(Duration::ZERO, OutsideBot::lateness);
        let (has_started, has_been_slow) = &mut self.pace;
        *has_started |= lateness < SLOW && decided.as_ref().is_ok_and(|it| *it != Input::default());
        if *has_started && lateness >= SLOW && !std::mem::replace(has_been_slow, true) {
            self.news
                .push("The bot is slow, so it misses ticks and its last answer is held".into());
        }
        decided.unwrap_or_else(|error| {
            self.news.push(format!(
                "One of the game's bots takes over, because {error:#}"
            ));
            // Ending it can take a moment, which a frame cannot spare.
            let bot = self.bot.take();
            std::thread::spawn(move || drop(bot));
            self.failure = Some(error);
            Input::BOT
        })
    }
}
