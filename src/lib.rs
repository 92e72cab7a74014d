//! Dragback: online five-a-side soccer in which nobody owns the ball.
//!
//! A match is its setup plus one row of inputs per tick. Everything else is computed from that.
//!
//! | Module | Job |
//! |---|---|
//! | [`sim`] | The rules: one flat state, and the step that advances it |
//! | [`bot`] | State in, buttons out |
//! | [`roster`] | Who holds each seat |
//! | [`snapshot`] | What a rollback restores: the state, and the bots' memory |
//! | [`pilot`] | Stand-ins for a person |
//! | [`synctest`] | Rolling back on every tick, and naming what differs |
//! | [`replay`] | The log of a match, its file and text forms, seeking and statistics |
//! | [`trial`] | Time trials' results, medals, records and ghosts |
//! | [`board`] | What a game and a server say about leaderboards |
//! | [`net`] | The protocol between machines. Bytes and time in, bytes out |
//! | [`store`] | Files: on a disk, or in a browser's storage |
//!
//! The first two are also the crate `dragback-rules`, for a program that needs nothing else.
//!
//! Together they are the core, which is all that a bot or a leaderboard needs. It holds no Bevy, and
//! builds with `default-features = false`. The feature `game` adds `drive`, `view` and `ui`, and
//! the feature `server` adds `server`.
//!
//! # Playing a match
//!
//! One seat runs at the ball, and bots play the rest. `examples/custom_bot.rs` goes on from here.
//!
//! ```
//! use dragback::bot::Bots;
//! use dragback::sim::{Direction, Event, Input, Options, Row, Seat, Setup, State, step};
//!
//! let options = Options { size: 3, seconds: 60, ..Options::default() };
//! let setup = Setup::new(options, 7)?;
//! let (mut state, mut bots) = (State::new(&setup), Bots::default());
//! let (me, mut goals) = (Seat::new(0).unwrap(), [0, 0]);
//!
//! while !state.is_over() {
//!     let to_ball = state.ball.position - state.player(me).position;
//!     let mut row = Row::BOTS;
//!     row[me] = Input::default().with_direction(Direction::nearest(to_ball));
//!     bots.fill(&state, &setup, &mut row);
//!
//!     for event in &step(&mut state, &setup, &row) {
//!         if let Event::Goal { team, .. } = event {
//!             goals[team.index()] += 1;
//!         }
//!     }
//! }
//! assert_eq!(state.score, goals);
//! # Ok::<(), dragback::sim::SetupError>(())
//! ```
//!
//! # Reading a replay
//!
//! A file holds only what was pressed, so its result is found by playing it.
//!
//! ```
//! use dragback::replay::{Replay, Stats};
//!
//! let replay = Replay::open("tests/golden/brawl.dragback".as_ref())?;
//! let mut stats = Stats::default();
//! let end = replay.play(|state, events| stats.record(replay.setup(), state, events))?;
//! assert_eq!(end.score, [1, 2]);
//! println!("{:?}", stats.total());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[doc(inline)]
pub use dragback_rules::{bot, sim};

pub mod board;
#[cfg(all(feature = "game", target_family = "wasm"))]
mod browser;
pub mod career;
#[cfg(not(target_family = "wasm"))]
pub mod cli;
#[cfg(feature = "game")]
pub mod drive;
pub mod net;
pub mod pilot;
pub mod replay;
pub mod roster;
#[cfg(feature = "server")]
pub mod server;
pub mod snapshot;
pub mod store;
pub mod synctest;
pub mod trial;
#[cfg(feature = "game")]
pub mod ui;
#[cfg(feature = "game")]
pub mod view;
#[cfg(target_family = "wasm")]
pub mod web;
