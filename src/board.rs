//! What a game and a server say to each other about leaderboards. `docs/leaderboards.md` is the manual.
//!
//! A websocket at `/board` takes one [`Request`] as JSON, and gives one [`Reply`].

use std::io;
use std::path::Path;

use ed25519_dalek::{Signature, Signer, SigningKey, VerifyingKey};
use serde::{Deserialize, Serialize};

use crate::replay::{Link, LinkError, Replay};
use crate::roster::Name;
use crate::sim::{Tick, Ticks, Track};
use crate::store;
use crate::trial::day_of;

/// The size limit of a request. It holds a tour with a stick that takes ten minutes.
pub const MAX_REQUEST_BYTES: usize = 32 << 10;
/// How many entries a board shows.
pub const TOP: u32 = 100;

/// From a game to a server.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "each variant's line says it")]
pub enum Request {
    /// The best entries, and the one with this name.
    Standings {
        board: BoardName,
        name: Option<Name>,
    },
    /// The run of one entry.
    Ghost { board: BoardName, name: Name },
    /// Enter a run.
    Submit(Submission),
}

/// From a server to a game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "each variant's line says it")]
pub enum Reply {
    /// The quickest first, and the entry that was asked for if there is one.
    Standings { top: Vec<Entry>, own: Option<Entry> },
    /// A link to the run.
    Ghost(String),
    /// The player's entry, which is now on disk. It is an earlier run's if that was as quick.
    Entered(Entry),
    /// Why not.
    Refused(Refusal),
}

/// Why a request is refused.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Refusal {
    #[error("this server keeps no leaderboards")]
    NoBoards,
    #[error("the server is busy: try again in a moment")]
    Busy,
    #[error("the server could not read that, or it is over {} KiB", MAX_REQUEST_BYTES >> 10)]
    Malformed,
    #[error("the server could not use its disk")]
    Storage,
    #[error("there is no such entry")]
    NoEntry,
    #[error(
        "only the game's own trials have boards, and the daily courses of today and the days beside it"
    )]
    NoBoard,
    #[error("the run does not play: {0}")]
    Unplayable(String),
    #[error("the run does not reach the finish")]
    Unfinished,
    #[error("only a standard run under the current rules counts")]
    NotStandard,
    #[error("the run is a copy, or a near copy, of one that is already known")]
    Copy,
    #[error("the run is not signed by the key that came with it")]
    FalseSignature,
    #[error("that name belongs to another player here: choose another in the settings")]
    NameTaken,
    #[error("this server's operator has removed you from its boards")]
    Banned,
}

/// A trial's name, or `daily-2027-01-31`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BoardName(pub String);

impl BoardName {
    /// The board of `track`, if it has one.
    pub fn of(track: &Track) -> Option<Self> {
        match track {
            Track::BuiltIn(trial) => Some(Self(trial.to_string())),
            Track::Custom(_) => day_of(track).map(|day| Self(format!("daily-{day}"))),
        }
    }
}

/// One player's best run on one board.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    /// One more than the number of quicker runs.
    pub rank: u32,
    /// The name that the player's key holds.
    pub name: Name,
    /// What the server's own playing of it gave.
    pub time_ticks: Ticks,
    /// When the server got it.
    pub date: String,
    /// Whether its buttons were pressed faster than hands can.
    pub flagged: bool,
}

/// A run, and who says that it is theirs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Submission {
    /// The name to list it under.
    pub name: Name,
    /// A link to it.
    pub run: String,
    /// The player's public key.
    #[serde(with = "hex")]
    pub key: [u8; 32],
    #[serde(with = "hex")]
    signature: [u8; 64],
}

fn signed_words(name: &Name, run: &str) -> String {
    format!("Dragback leaderboard 1\n{name}\n{run}")
}

impl Submission {
    /// Whether the holder of its key made it.
    pub fn is_genuine(&self) -> bool {
        let words = signed_words(&self.name, &self.run);
        let signature = Signature::from_bytes(&self.signature);
        let key = VerifyingKey::from_bytes(&self.key);
        key.is_ok_and(|key| key.verify_strict(words.as_bytes(), &signature).is_ok())
    }
}

/// The secret that holds a player's name on leaderboards.
pub struct PlayerKey(pub [u8; 32]);

impl PlayerKey {
    /// The one in a data folder, which is made when it is first needed.
    ///
    /// # Errors
    /// If it cannot be read or written. A damaged one is never replaced.
    pub fn open(data_dir: &Path) -> io::Result<Self> {
        let path = data_dir.join("leaderboard.key");
        let bytes = match store::read(&path, 64) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                let mut secret = [0; 32];
                getrandom::fill(&mut secret).map_err(io::Error::other)?;
                store::replace(&path, &secret)?;
                // Another game may have made one in the same moment.
                store::read(&path, 64)?
            }
            read => read?,
        };
        let damaged = |_| io::Error::other(format!("{} is damaged", path.display()));
        bytes.try_into().map(Self).map_err(damaged)
    }

    /// Signs `run` as this player's.
    ///
    /// # Errors
    /// As [`Link::write`].
    pub fn submission(&self, name: Name, run: &Replay) -> Result<Submission, LinkError> {
        let (key, run) = (
            SigningKey::from_bytes(&self.0),
            Link::write(run, Tick(0), None::<&str>)?,
        );
        Ok(Submission {
            signature: key.sign(signed_words(&name, &run).as_bytes()).to_bytes(),
            key: key.verifying_key().to_bytes(),
            name,
            run,
        })
    }
}
