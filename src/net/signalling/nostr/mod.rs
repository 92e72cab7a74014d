//! Meeting with no server, through Nostr relays. `docs/meeting.md` describes it.
//!
//! A machine says once on each relay that it is here, and each member that hears offers it a
//! connection. Nothing is repeated on a timer, so a room that is playing sends the relays no events.
//! Every note goes to every relay, and any one is enough.

mod event;
mod note;
mod relay;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use super::{
    Action, Admission, Attempt, Ice, Meeting, MeetingPlace, Now, Refusal, Reply, Request, Signal,
    SocketEvent, SocketId,
};
use crate::net::wire::encode;
use crate::net::{NostrInvite, PeerId, TransportError};
use event::{Event, ThrowawayKey};
use note::{MAX_SIGNAL_BYTES, Nonce, Note, Opened, RoomKeys};
use relay::{Context, Heard, Relay};

/// Signals wait this long for others, so that they share an event.
const GATHERING: Duration = Duration::from_millis(80);
/// A member that has ignored this many offers has left. If it comes back, it will say so.
const MAX_UNANSWERED: u8 = 3;
const MAX_MEMBERS: usize = 256;
const MAX_REMEMBERED_NOTES: usize = 1024;

/// A room's Nostr relays as a [`MeetingPlace`].
pub struct NostrRoom {
    key: ThrowawayKey,
    room_keys: RoomKeys,
    ice: Ice,
    relays: Vec<Relay>,
    standing: Standing,
    /// The number in our [`Note::Here`].
    arrival: u32,
    /// Whether this machine opened the room or has met someone there.
    belongs: bool,
    members: BTreeMap<PeerId, Member>,
    seen: VecDeque<Nonce>,
    unsent: Vec<(PeerId, Attempt, Signal)>,
    send_at: Duration,
    now: Now,
    actions: Vec<Action>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Standing {
    Entering,
    Entered,
    Lost,
    Failed,
}

#[derive(Default)]
struct Member {
    /// The number in its last [`Note::Here`].
    arrival: Option<u32>,
    /// The highest that either of us has made an offer for.
    attempt: Attempt,
    unanswered: u8,
    heard_at: Duration,
}

impl NostrRoom {
    /// The room of `invite`. `own_relay` holds the player's own TURN server, if they have one.
    pub fn new(invite: &NostrInvite, own_relay: Ice, is_opener: bool) -> Self {
        let relays = invite.hosts.relays().iter().cloned().enumerate();
        let mut ice = own_relay;
        ice.urls.extend_from_slice(invite.hosts.stun());
        Self {
            key: ThrowawayKey::random(),
            room_keys: RoomKeys::new(&invite.secret),
            ice,
            relays: Vec::from_iter(relays.map(|(index, url)| Relay::new(url, SocketId(index)))),
            standing: Standing::Entering,
            arrival: 0,
            belongs: is_opener,
            members: BTreeMap::new(),
            seen: VecDeque::new(),
            unsent: Vec::new(),
            send_at: Duration::ZERO,
            now: Now::default(),
            actions: Vec::new(),
        }
    }

    /// Takes in what an event from `from` held, once decrypted, as if any signals in it were for us.
    /// It lets a fuzzer past the cipher.
    #[doc(hidden)]
    pub fn hear_decrypted(&mut self, from: PeerId, plain: &[u8]) {
        if let Some(mut opened) = self.room_keys.read(plain) {
            if let Opened::Note(Note::Signals(signals)) = &mut opened {
                signals.iter_mut().for_each(|signal| signal.0 = self.me());
            }
            self.hear_note(from, opened);
        }
    }

    fn me(&self) -> PeerId {
        self.key.author().peer()
    }

    fn report(&mut self, reply: Reply) {
        self.actions.push(Action::Report(Ok(reply)));
    }

    fn with_relay<T>(
        &mut self,
        SocketId(index): SocketId,
        act: impl FnOnce(&mut Relay, &mut Context) -> T,
    ) -> T {
        let mut context = Context {
            key: &self.key,
            tag: self.room_keys.tag,
            now: self.now,
            is_connected: self.relays.iter().any(Relay::works),
            actions: &mut self.actions,
        };
        act(&mut self.relays[index], &mut context)
    }

    fn broadcast(&mut self, note: &Note) {
        let content = self.room_keys.seal(self.key.author(), note);
        for relay in &mut self.relays {
            relay.post(content.clone(), self.now.steady);
        }
    }

    fn hear_event(&mut self, event: &Event) {
        if let Some((nonce, opened)) = self.room_keys.open(event.pubkey, &event.content)
            && !self.seen.contains(&nonce)
            && event.is_genuine()
        {
            self.seen.truncate(MAX_REMEMBERED_NOTES - 1);
            self.seen.push_front(nonce);
            self.hear_note(event.pubkey.peer(), opened);
        }
    }

    fn hear_note(&mut self, from: PeerId, opened: Opened) {
        let (me, is_new) = (self.me(), !self.members.contains_key(&from));
        if is_new && self.members.len() >= MAX_MEMBERS {
            let quietest = self.members.iter().min_by_key(|it| it.1.heard_at);
            self.members.remove(&quietest.map_or(from, |it| *it.0));
        }
        let member = self.members.entry(from).or_default();
        member.heard_at = self.now.steady;
        match opened {
            Opened::Note(Note::Here(arrival)) if member.arrival < Some(arrival) => {
                (member.arrival, member.unanswered) = (Some(arrival), 0);
                self.enter();
                self.offer(from, false);
            }
            Opened::Note(Note::Signals(signals)) => {
                for (_, attempt, signal) in signals.into_iter().filter(|it| it.0 == me) {
                    self.enter();
                    self.hear_signal(from, attempt, signal);
                }
            }
            Opened::OtherVersion { turns_away: None } if self.belongs && is_new => {
                self.broadcast(&Note::TurnAway(from));
            }
            Opened::OtherVersion { turns_away } if turns_away == Some(me) && !self.belongs => {
                self.fail(TransportError::Refused(Refusal::OtherVersion));
            }
            Opened::Note(_) | Opened::OtherVersion { .. } => {}
        }
    }

    fn hear_signal(&mut self, from: PeerId, attempt: Attempt, signal: Signal) {
        let member = self.members.entry(from).or_default();
        member.unanswered = 0;
        if attempt > member.attempt && matches!(signal, Signal::Description(_)) {
            member.attempt = attempt;
            self.meet(from, attempt, true, false);
        }
        self.report(Reply::Signal {
            from,
            attempt,
            signal,
        });
    }

    /// One end of a pair numbers its attempts evenly and the other oddly, so that if both offer at
    /// once, both take the higher.
    fn offer(&mut self, to: PeerId, is_retry: bool) {
        let Attempt(last) = self.members.entry(to).or_default().attempt;
        let attempt = Attempt((last & !1).saturating_add(2 + u32::from(self.me() > to)));
        self.meet(to, attempt, is_retry, true);
    }

    fn meet(&mut self, peer: PeerId, attempt: Attempt, is_retry: bool, offers: bool) {
        self.belongs = true;
        self.report(Reply::Meet(Meeting {
            peer,
            attempt,
            is_retry,
            offers,
            ice: self.ice.clone(),
        }));
    }

    fn send_signals(&mut self) {
        while !self.unsent.is_empty() {
            let mut bytes = 0;
            let fitting = self.unsent.iter().take_while(|signal| {
                bytes += encode(signal).len();
                bytes <= MAX_SIGNAL_BYTES
            });
            let count = fitting.count().max(1);
            let signals = self.unsent.drain(..count).collect();
            self.broadcast(&Note::Signals(signals));
        }
    }

    fn enter(&mut self) {
        if let Standing::Entering | Standing::Lost = self.standing {
            self.standing = Standing::Entered;
            self.report(Reply::Entered(Admission {
                peer: self.me(),
                title: None,
                among_strangers: false,
            }));
        }
    }

    fn fail(&mut self, error: TransportError) {
        self.standing = Standing::Failed;
        let sockets = (0..self.relays.len()).map(SocketId);
        self.actions.extend(sockets.map(Action::Close));
        self.actions.push(Action::Report(Err(error)));
    }

    fn review_standing(&mut self) {
        if self.relays.iter().any(Relay::works) {
            return self.enter();
        }
        let causes = self.relays.iter().map(|relay| {
            let cause = relay.failure.clone()?;
            Some((relay.url.to_string(), cause))
        });
        // This is `None` while any relay is on its first try, or is about to work.
        let Some(causes) = causes.collect() else {
            return;
        };
        let error = TransportError::NoNostrRelay(causes);
        match self.standing {
            Standing::Entering => self.fail(error),
            Standing::Entered => {
                (self.standing, self.arrival) = (Standing::Lost, self.arrival + 1);
                self.actions.push(Action::Report(Err(error)));
            }
            Standing::Lost | Standing::Failed => {}
        }
    }
}

impl MeetingPlace for NostrRoom {
    fn update(&mut self, events: Vec<(SocketId, SocketEvent)>, now: Now) -> Vec<Action> {
        self.now = now;
        for (socket, event) in events {
            if self.standing == Standing::Failed {
                break;
            }
            match self.with_relay(socket, |relay, context| relay.hear(event, context)) {
                Some(Heard::Subscribed) => {
                    let here = (self.room_keys).seal(self.key.author(), &Note::Here(self.arrival));
                    self.relays[socket.0].post(here, now.steady);
                }
                Some(Heard::Event(event)) => self.hear_event(&event),
                None => {}
            }
        }
        if self.standing != Standing::Failed {
            if now.steady >= self.send_at {
                self.send_signals();
            }
            for index in 0..self.relays.len() {
                self.with_relay(SocketId(index), Relay::update);
            }
            self.review_standing();
        }
        std::mem::take(&mut self.actions)
    }

    fn send(&mut self, request: Request) {
        if self.standing != Standing::Entered {
            return;
        }
        match request {
            Request::Signal {
                to,
                attempt,
                signal,
            } => {
                if let Some(member) = self.members.get_mut(&to).filter(|it| attempt > it.attempt) {
                    member.attempt = attempt;
                    member.unanswered = member.unanswered.saturating_add(1);
                }
                if self.unsent.is_empty() {
                    self.send_at = self.now.steady + GATHERING;
                }
                self.unsent.push((to, attempt, signal));
            }
            Request::Meet(peer) => match self.members.get(&peer) {
                Some(member) if member.unanswered < MAX_UNANSWERED => self.offer(peer, true),
                _ => self.report(Reply::Left(peer)),
            },
            Request::Hello(_) | Request::Occupancy(_) | Request::Alive => {}
        }
    }
}
