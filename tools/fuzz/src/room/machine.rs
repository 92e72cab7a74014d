//! A lab machine that does what the driver does, with a real ggrs session and no Bevy.

use std::hint::black_box;
use std::num::NonZeroUsize;
use std::time::Duration;

use dragback::net::lab::Rig;
use dragback::net::{
    InputSource, Match, Node, Notice, Phrase, PlayerChoice, Session, SessionInput, Transport,
};
use dragback::sim::{Input, Seat};
use dragback::snapshot::{PlayedTick, Snapshot};
use ggrs::{GgrsRequest, P2PSession};

use super::cheat::Cheat;
use super::script::Action;

/// How many things [`Machine::choose`] can do.
pub const CHOICES: u8 = 6;
/// When everyone in a lobby says that they are ready.
const READY_AFTER: Duration = Duration::from_secs(1);

struct Config;

impl ggrs::Config for Config {
    type Input = SessionInput;
    type InputPredictor = ggrs::PredictRepeatLast;
    type State = Snapshot;
    type Address = InputSource;
}

pub struct Machine {
    pub node: Node,
    pub port: Cheat,
    pub notices: Vec<Notice>,
    /// Whether a fault has damaged its state.
    pub was_corrupted: bool,
    /// How far its clock has jumped.
    pub skipped: Duration,
    elapsed: Duration,
    random: fastrand::Rng,
    held: Input,
    playing: Option<RunningSession>,
}

impl Machine {
    pub fn new(node: Node, port: Cheat) -> Self {
        Self {
            random: fastrand::Rng::with_seed(node.machine().0),
            node,
            port,
            notices: Vec::new(),
            was_corrupted: false,
            skipped: Duration::ZERO,
            elapsed: Duration::ZERO,
            held: Input::default(),
            playing: None,
        }
    }

    /// Does one of the things that the screens offer.
    fn choose(&mut self, choice: u8, how: u8) {
        let (lobby, index) = (self.node.lobby_mut(), usize::from(how));
        match (choice % CHOICES, lobby.settings().cloned()) {
            (0, Some(mut settings)) => {
                settings.options.size = how;
                lobby.set_settings(settings);
            }
            (1, _) => _ = lobby.add_choice(PlayerChoice::default()),
            (2, _) => lobby.remove_choice(NonZeroUsize::MIN),
            (3, _) => {
                (lobby.members().iter().skip(index)).for_each(|m| lobby.vote(m.machine, true))
            }
            (4, _) => _ = Seat::try_from(how).map(|seat| self.node.say(seat, Phrase::ALL[0])),
            _ => self.node.leave(),
        }
    }

    fn play(&mut self) -> Option<()> {
        let game = self.node.current_mut()?;
        let session = game.session()?;
        self.playing.take_if(|p| p.session != *session);
        let playing = (self.playing).get_or_insert_with(|| RunningSession::start(session.clone()));
        if self.random.u8(..15) == 0 {
            self.held = Input::from_bits(self.random.u16(..) & !Input::BOT.bits());
        }
        for _ in 0..game.ticks_due() {
            playing.advance(game, self.held);
        }
        Some(())
    }
}

impl Rig for Machine {
    fn frame(&mut self, elapsed: Duration) {
        self.elapsed += elapsed;
        (self.node).receive(self.port.receive(), self.elapsed + self.skipped);
        for action in self.port.actions(None) {
            match action {
                Action::Choose(choice, how) => self.choose(choice, how),
                Action::KickOff(it) if it.is_valid() && it.roster.has(self.node.machine()) => {
                    self.node.kick_off(*it);
                }
                _ => {}
            }
        }
        if self.elapsed > READY_AFTER {
            self.node.lobby_mut().set_ready(true);
        }
        self.play();
        black_box(self.node.current().map(Match::activity));
        self.node.send(&mut self.port);
        self.notices.extend(self.node.take_notices());
    }

    fn node(&self) -> &Node {
        &self.node
    }

    fn quit(&mut self) {
        self.node.leave();
    }

    fn corrupt(&mut self) {
        self.was_corrupted = true;
        if let Some(playing) = &mut self.playing {
            playing.is_corrupt = true;
        }
    }
}

struct RunningSession {
    session: Session,
    ggrs: P2PSession<Config>,
    live: Snapshot,
    /// What each frame gave when it was last played, and how many of them are confirmed.
    frames: Vec<Option<PlayedTick>>,
    confirmed: usize,
    /// Whether the log that it confirms goes wrong.
    is_corrupt: bool,
}

impl RunningSession {
    fn start(session: Session) -> Self {
        Self {
            live: session.start(),
            ggrs: session.start_p2p().unwrap(),
            session,
            frames: Vec::new(),
            confirmed: 0,
            is_corrupt: false,
        }
    }

    fn advance(&mut self, game: &mut Match, held: Input) {
        for (handle, input) in game.press(self.frames.len(), |_| held) {
            self.ggrs.add_local_input(handle, input).unwrap();
        }
        for request in self.ggrs.advance_frame().unwrap() {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    cell.save(frame, Some(self.live), None);
                }
                GgrsRequest::LoadGameState { cell, frame } => {
                    assert!(
                        frame as usize >= self.confirmed,
                        "a confirmed row is undone"
                    );
                    self.live = cell.load().unwrap();
                    self.frames.truncate(frame as usize);
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    if self.is_corrupt {
                        self.live.state.score[0] = 1;
                    }
                    let row = self.session.row(inputs.iter().map(|it| it.0));
                    (self.frames).push(self.live.advance(game.history().setup(), row));
                }
            }
        }
        let confirmed = ((self.ggrs.confirmed_frame() + 1) as usize).min(self.frames.len());
        for played in self.frames[self.confirmed..confirmed].iter().flatten() {
            game.confirm(&self.session, played);
        }
        self.confirmed = confirmed;
    }
}
