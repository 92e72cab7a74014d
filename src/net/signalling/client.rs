//! A machine's side of the talk with a server.
//!
//! A room belongs to its members. A machine that loses the server dials again, with the same ticket,
//! and opens the room anew if the server has forgotten it.

use std::time::Duration;

use super::place::backoff;
use super::{
    Action, Admission, HEARTBEAT, Hello, MeetingPlace, Now, Occupancy, Reply, Request, SocketEvent,
    SocketId, Want,
};
use crate::net::{ServerUrl, Shard, TransportError};

const SOCKET: SocketId = SocketId(0);
/// How long the server has to answer a hello, a heartbeat or a request to meet.
const ANSWER_WAIT: Duration = Duration::from_secs(6);
const FIRST_REDIAL: Duration = Duration::from_millis(250);
const LONGEST_REDIAL: Duration = Duration::from_secs(3);

/// A server as a [`MeetingPlace`].
pub struct ServerClient {
    server: ServerUrl,
    shard: Shard,
    hello: Hello,
    state: State,
    /// How many calls have failed since the room was last entered, or `None` if it never was.
    failures: Option<u32>,
    occupancy: Option<Occupancy>,
    now: Duration,
    actions: Vec<Action>,
}

enum State {
    Closed { redial_at: Duration },
    Open(Call),
}

struct Call {
    has_entered: bool,
    answer_by: Option<Duration>,
    heartbeat_at: Duration,
}

impl ServerClient {
    /// A client that will say `hello` to `shard` of `server`.
    pub fn new(server: ServerUrl, shard: Shard, hello: Hello) -> Self {
        Self {
            server,
            shard,
            hello,
            state: State::Closed {
                redial_at: Duration::ZERO,
            },
            failures: None,
            occupancy: None,
            now: Duration::ZERO,
            actions: Vec::new(),
        }
    }

    fn dial(&mut self) {
        self.state = State::Open(Call {
            has_entered: false,
            answer_by: None,
            heartbeat_at: self.now + HEARTBEAT,
        });
        (self.actions).push(Action::Open(SOCKET, self.server.socket(self.shard)));
        self.write(&Request::Hello(self.hello.clone()));
    }

    fn write(&mut self, request: &Request) {
        let State::Open(call) = &mut self.state else {
            return;
        };
        if let Request::Hello(_) | Request::Meet(_) | Request::Alive = request {
            call.answer_by.get_or_insert(self.now + ANSWER_WAIT);
        }
        let text = serde_json::to_string(request).expect("every request is JSON");
        self.actions.push(Action::Send(SOCKET, text));
    }

    fn read(&mut self, event: SocketEvent) -> Result<(), TransportError> {
        let State::Open(call) = &mut self.state else {
            return Ok(());
        };
        call.answer_by = None;
        let text = match event {
            SocketEvent::Text(text) => text,
            SocketEvent::Closed(cause) => return Err(self.unreachable(&cause)),
        };
        let Ok(mut reply) = serde_json::from_str(&text) else {
            return Err(self.unreachable("its answer is not one that this version knows"));
        };
        match &mut reply {
            Reply::Refused(refusal) => return Err(TransportError::Refused(*refusal)),
            Reply::Entered(admission) => {
                call.has_entered = true;
                self.prepare_return(admission);
            }
            Reply::Meet(meeting) => meeting.ice.add_relay_at(&self.server),
            _ => {}
        }
        self.actions.push(Action::Report(Ok(reply)));
        Ok(())
    }

    fn prepare_return(&mut self, admission: &Admission) {
        if let Want::Open { room, .. } | Want::Join(room) = &self.hello.want {
            let (room, title) = (room.clone(), admission.title.clone());
            self.hello.want = Want::Return { room, title };
        }
        self.hello.among_strangers |= admission.among_strangers;
        self.failures = Some(0);
        if let Some(occupancy) = self.occupancy {
            self.write(&Request::Occupancy(occupancy));
        }
    }

    fn unreachable(&self, cause: &str) -> TransportError {
        TransportError::Unreachable {
            server: self.server.to_string(),
            cause: cause.into(),
        }
    }

    fn hang_up(&mut self, error: TransportError) {
        self.actions.push(Action::Close(SOCKET));
        if matches!(self.failures, None | Some(0)) {
            self.actions.push(Action::Report(Err(error)));
        }
        let redial_at = self.failures.map_or(Duration::MAX, |failures| {
            self.now + backoff(FIRST_REDIAL, LONGEST_REDIAL, failures)
        });
        self.failures = self.failures.map(|count| count.saturating_add(1));
        self.state = State::Closed { redial_at };
    }
}

impl MeetingPlace for ServerClient {
    fn update(&mut self, events: Vec<(SocketId, SocketEvent)>, now: Now) -> Vec<Action> {
        self.now = now.steady;
        for (_, event) in events {
            if let Err(error) = self.read(event) {
                self.hang_up(error);
            }
        }
        match &mut self.state {
            State::Closed { redial_at } if self.now >= *redial_at => self.dial(),
            State::Open(call) if call.answer_by.is_some_and(|by| self.now >= by) => {
                self.hang_up(self.unreachable("it does not answer"));
            }
            State::Open(call) if self.now >= call.heartbeat_at => {
                call.heartbeat_at = self.now + HEARTBEAT;
                self.write(&Request::Alive);
            }
            State::Closed { .. } | State::Open(_) => {}
        }
        std::mem::take(&mut self.actions)
    }

    fn send(&mut self, request: Request) {
        if let Request::Occupancy(occupancy) = request
            && self.occupancy.replace(occupancy) == Some(occupancy)
        {
            return;
        }
        if matches!(&self.state, State::Open(call) if call.has_entered) {
            self.write(&request);
        }
    }
}
