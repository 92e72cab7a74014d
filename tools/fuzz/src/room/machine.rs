//! A lab machine that does what the driver does, with a real ggrs session and no Bevy.

use std::hint::black_box;
use std::num::NonZeroUsize;
use std::time::Duration;

use dragback::net::lab::Rig;
use dragback::net::{
    GgrsSocket, Match, Node, Notice, PREDICTION_WINDOW, Phrase, PlayerChoice, Session, Transport,
};
use dragback::roster::MachineId;
use dragback::sim::{Input, Seat};
use dragback::snapshot::{PlayedTick, Snapshot};
use ggrs::{DesyncDetection, GgrsEvent, GgrsRequest, P2PSession, PlayerType, SessionBuilder};

use super::cheat::Cheat;
use super::script::Action;

/// How many things [`Machine::choose`] can do.
pub const CHOICES: u8 = 6;
/// When everyone in a lobby says that they are ready.
const READY_AFTER: Duration = Duration::from_secs(1);
const NEVER: Duration = Duration::from_secs(24 * 60 * 60);

struct Config;

impl ggrs::Config for Config {
    type Input = Input;
    type InputPredictor = ggrs::PredictRepeatLast;
    type State = Snapshot;
    type Address = MachineId;
}

pub struct Machine {
    pub node: Node,
    pub port: Cheat,
    pub notices: Vec<Notice>,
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
        let me = self.node.machine();
        let game = self.node.current_mut()?;
        let session = game.session()?;
        self.playing.take_if(|p| p.session.id() != session.id());
        let playing =
            (self.playing).get_or_insert_with(|| RunningSession::start(session.clone(), me));
        if self.random.u8(..15) == 0 {
            self.held = Input::from_bits(self.random.u16(..) & !Input::BOT.bits());
        }
        playing.advance(game, self.held);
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
    /// Whether it reports wrong checksums.
    is_corrupt: bool,
}

impl RunningSession {
    fn start(session: Session, me: MachineId) -> Self {
        let plan = session.plan();
        let mut builder = (SessionBuilder::new().with_num_players(plan.roster.present().count()))
            .unwrap()
            .with_input_delay(plan.delay.ticks())
            .with_max_prediction_window(PREDICTION_WINDOW)
            .with_disconnect_timeout(NEVER)
            .with_disconnect_notify_delay(NEVER)
            .with_desync_detection_mode(DesyncDetection::On { interval: 10 });
        for (handle, (_, person)) in plan.roster.present().enumerate() {
            let player = match person.machine {
                machine if machine == me => PlayerType::Local,
                machine => PlayerType::Remote(machine),
            };
            builder = builder.add_player(player, handle).unwrap();
        }
        let mut ggrs = builder.start_p2p_session(session.socket()).unwrap();
        (0..GgrsSocket::HANDSHAKE_POLLS).for_each(|_| ggrs.poll_remote_clients());
        Self {
            live: session.start(),
            session,
            ggrs,
            frames: Vec::new(),
            confirmed: 0,
            is_corrupt: false,
        }
    }

    fn advance(&mut self, game: &mut Match, held: Input) {
        for handle in self.ggrs.local_player_handles() {
            self.ggrs.add_local_input(handle, held).unwrap();
        }
        for request in self.ggrs.advance_frame().unwrap() {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    let checksum = self.live.checksum() ^ u64::from(self.is_corrupt);
                    cell.save(frame, Some(self.live), Some(checksum.into()));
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
                    let row = (self.session).row(self.frames.len(), inputs.iter().map(|it| it.0));
                    (self.frames).push(self.live.advance(game.history().setup(), row));
                }
            }
        }
        let confirmed = ((self.ggrs.confirmed_frame() + 1) as usize).min(self.frames.len());
        for played in self.frames[self.confirmed..confirmed].iter().flatten() {
            game.confirm(self.session.id(), played);
        }
        self.confirmed = confirmed;

        let differs = |event| match event {
            GgrsEvent::DesyncDetected { addr, .. } => Some(addr),
            _ => None,
        };
        game.differ_from(&Vec::from_iter(self.ggrs.events().filter_map(differs)));
    }
}
