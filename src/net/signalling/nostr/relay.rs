//! The connection to one Nostr relay: dialling it, keeping within its limits, and taking its
//! refusals.

use std::collections::VecDeque;
use std::time::Duration;

use super::event::{self, Event, EventId, RelayMessage, RoomTag, ThrowawayKey};
use crate::net::signalling::place::backoff;
use crate::net::signalling::{Action, Now, SocketEvent, SocketId};
use crate::net::{NostrUrl, Rate, RateLimiter};

/// At most 50 events in any minute. Common relays allow 60.
const EVENT_RATE: Rate = Rate {
    interval: Duration::from_secs(2),
    burst: 20,
};
/// How long a relay has to take a subscription and send back our first event.
const DIAL_WAIT: Duration = Duration::from_secs(10);
const ANSWER_WAIT: Duration = Duration::from_secs(6);
/// A quiet connection is tested this often. Proxies commonly close one after 60 s.
const PROBE_INTERVAL: Duration = Duration::from_secs(45);
const FIRST_REDIAL: Duration = Duration::from_secs(1);
/// The longest wait to dial again: if no relay works, if another does, and after a refusal.
const LONGEST_URGENT_REDIAL: Duration = Duration::from_secs(5);
const LONGEST_REDIAL: Duration = Duration::from_secs(120);
const REFUSED_REDIAL: Duration = Duration::from_secs(300);
const RATE_LIMITED_PAUSE: Duration = Duration::from_secs(5);
/// An older note is not sent, because its handshake has been given up.
const NOTE_LIFE: Duration = Duration::from_secs(10);
/// Minutes to add to our dates, tried in turn when a relay calls an event invalid. The commonest
/// relay takes dates from 1 minute ago to 15 ahead, so these cover a clock that drifts, and one that
/// is set an hour out.
const CLOCK_CORRECTIONS: [i64; 5] = [0, 10, 65, -55, -10];

pub struct Relay {
    pub url: NostrUrl,
    socket: SocketId,
    state: State,
    /// Why it last failed, unless it has taken a subscription since.
    pub failure: Option<String>,
    failures: u32,
    limiter: RateLimiter,
    /// An index into [`CLOCK_CORRECTIONS`].
    correction: usize,
}

enum State {
    Closed { redial_at: Duration },
    Open(Call),
}

#[derive(Default)]
struct Call {
    stage: Stage,
    /// When it is given up, unless the relay has answered.
    answer_by: Option<Duration>,
    probe_at: Duration,
    paused_until: Duration,
    unsent: VecDeque<Post>,
    /// Kept in case they are refused for a reason that passes.
    sent: VecDeque<(EventId, Post)>,
    /// The last thing that it said in words, which may explain a silence.
    remark: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    /// Any events are stored ones, which are stale.
    #[default]
    Subscribing,
    Subscribed,
    /// One of our own events has come back. Not every relay answers an ephemeral event otherwise.
    Working,
}

struct Post {
    content: String,
    stale_at: Duration,
    /// The clock correction that it was last sent with.
    correction: usize,
}

/// What a relay has for the room.
pub enum Heard {
    /// It has begun to pass on the room's events.
    Subscribed,
    /// An event that another key signed, or claims to have.
    Event(Box<Event>),
}

/// What a relay needs from its room.
pub struct Context<'a> {
    pub key: &'a ThrowawayKey,
    pub tag: RoomTag,
    pub now: Now,
    /// Whether any of the room's relays works.
    pub is_connected: bool,
    pub actions: &'a mut Vec<Action>,
}

impl Relay {
    pub fn new(url: NostrUrl, socket: SocketId) -> Self {
        Self {
            url,
            socket,
            state: State::Closed {
                redial_at: Duration::ZERO,
            },
            failure: None,
            failures: 0,
            limiter: RateLimiter::default(),
            correction: 0,
        }
    }

    pub fn works(&self) -> bool {
        matches!(&self.state, State::Open(call) if call.stage == Stage::Working)
    }

    /// Queues an event's content, unless the relay is not yet listening.
    pub fn post(&mut self, content: String, now: Duration) {
        if let State::Open(call) = &mut self.state
            && call.stage >= Stage::Subscribed
        {
            call.unsent.push_back(Post {
                content,
                stale_at: now + NOTE_LIFE,
                correction: self.correction,
            });
        }
    }

    pub fn hear(&mut self, event: SocketEvent, context: &mut Context) -> Option<Heard> {
        let State::Open(call) = &mut self.state else {
            return None;
        };
        let message = match event {
            SocketEvent::Text(text) => RelayMessage::read(&text),
            SocketEvent::Closed(cause) => {
                self.fail(cause, context);
                return None;
            }
        };
        if call.stage == Stage::Working {
            call.answer_by = None;
        }
        call.probe_at = context.now.steady + PROBE_INTERVAL;
        match message {
            RelayMessage::Subscribed if call.stage == Stage::Subscribing => {
                (call.stage, self.failure) = (Stage::Subscribed, None);
                return Some(Heard::Subscribed);
            }
            RelayMessage::Event(event) if call.stage >= Stage::Subscribed => {
                if event.pubkey != context.key.author() {
                    return Some(Heard::Event(event));
                }
                (call.stage, call.answer_by) = (Stage::Working, None);
                self.failures = 0;
            }
            RelayMessage::ProbeAnswered => self.write(event::end_of_probe(), context),
            RelayMessage::Unsubscribed(reason) => self.take_refusal(&reason, context),
            RelayMessage::Rejected(id, reason) => self.take_rejection(id, reason, context),
            RelayMessage::Notice(words) => call.remark = Some(words),
            RelayMessage::Subscribed | RelayMessage::Event(_) | RelayMessage::Other => {}
        }
        None
    }

    /// Sends the event again if a pause or another date may help. NIP-01 names the prefixes.
    fn take_rejection(&mut self, id: EventId, reason: String, context: &mut Context) {
        let State::Open(call) = &mut self.state else {
            return;
        };
        let index = call.sent.iter().position(|sent| sent.0 == id);
        let post = call.sent.remove(index.unwrap_or(0)).map(|sent| sent.1);
        let is_corrected = post
            .as_ref()
            .is_some_and(|it| it.correction != self.correction);
        match reason.split(':').next() {
            Some("duplicate") => return,
            Some("rate-limited") => call.paused_until = context.now.steady + RATE_LIMITED_PAUSE,
            Some("invalid") if is_corrected => {}
            Some("invalid") if self.correction + 1 < CLOCK_CORRECTIONS.len() => {
                self.correction += 1;
            }
            Some("invalid") => {
                self.correction = 0;
                let reason = format!("{reason} (is this machine's clock right?)");
                return self.take_refusal(&reason, context);
            }
            _ => return self.take_refusal(&reason, context),
        }
        if let Some(post) = post {
            // It keeps its place, because a candidate is no use before its description.
            let place = call
                .unsent
                .partition_point(|it| it.stale_at <= post.stale_at);
            call.unsent.insert(place, post);
        }
        call.remark = Some(reason);
    }

    fn take_refusal(&mut self, reason: &str, context: &mut Context) {
        self.fail(format!("it refused: {reason}"), context);
        if !reason.starts_with("error") {
            let redial_at = context.now.steady + REFUSED_REDIAL;
            self.state = State::Closed { redial_at };
        }
    }

    fn fail(&mut self, cause: String, context: &mut Context) {
        let longest = match context.is_connected {
            true => LONGEST_REDIAL,
            false => LONGEST_URGENT_REDIAL,
        };
        let redial_at = context.now.steady + backoff(FIRST_REDIAL, longest, self.failures);
        self.state = State::Closed { redial_at };
        (self.failure, self.failures) = (Some(cause), self.failures.saturating_add(1));
        context.actions.push(Action::Close(self.socket));
    }

    fn write(&self, text: String, context: &mut Context) {
        context.actions.push(Action::Send(self.socket, text));
    }

    /// Dials, sends and gives up, as the time requires.
    pub fn update(&mut self, context: &mut Context) {
        let now = context.now.steady;
        match &mut self.state {
            State::Closed { redial_at } if now >= *redial_at => {
                self.state = State::Open(Call {
                    answer_by: Some(now + DIAL_WAIT),
                    probe_at: now + PROBE_INTERVAL,
                    ..Call::default()
                });
                (context.actions).push(Action::Open(self.socket, self.url.socket()));
                self.write(event::subscription(context.tag), context);
            }
            State::Closed { .. } => {}
            State::Open(call) if call.answer_by.is_some_and(|by| now >= by) => {
                let cause = match (call.remark.take(), call.stage) {
                    (Some(words), _) => format!("it said: {words}"),
                    (None, Stage::Subscribed) => "it does not pass on our events".into(),
                    (None, _) => "it does not answer".into(),
                };
                self.fail(cause, context);
            }
            State::Open(call) if now >= call.probe_at => {
                call.probe_at = now + PROBE_INTERVAL;
                call.answer_by.get_or_insert(now + ANSWER_WAIT);
                self.write(event::probe(), context);
            }
            State::Open(_) => self.publish(context),
        }
    }

    fn publish(&mut self, context: &mut Context) {
        let (State::Open(call), now) = (&mut self.state, context.now.steady) else {
            return;
        };
        call.unsent.retain(|post| now < post.stale_at);
        call.sent.retain(|(_, post)| now < post.stale_at);
        while now >= call.paused_until
            && let Some(mut post) =
                (call.unsent).pop_front_if(|_| self.limiter.spend(EVENT_RATE, now))
        {
            post.correction = self.correction;
            let correction = 60 * CLOCK_CORRECTIONS[self.correction];
            let date = context.now.unix.as_secs().saturating_add_signed(correction);
            let event = context.key.sign(context.tag, post.content.clone(), date);
            (context.actions).push(Action::Send(self.socket, event.publication()));
            call.sent.push_back((event.id, post));
            call.answer_by.get_or_insert(now + ANSWER_WAIT);
        }
    }
}
