//! A replay in a link. It is all in the fragment, which a browser sends to no server.
//! `docs/replay-format.md` gives the layout.

use std::fmt;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::file::MAX_NOTES;
use super::file::columns::Holds;
use super::file::stored_setup::StoredSetup;
use super::{Note, Replay};
use crate::sim::{MAX_TICKS, Rules, Setup, SetupError, State, Tick, Tuning, UnknownRules};

/// What comes before the replay in a link.
const MARK: &str = "replay=";
/// What stands in for a page's address where there is none.
const NO_PAGE: &str = "dragback://watch";
/// The version of the layout. It is the first character after the mark.
const VERSION: char = '1';
/// The longest link that is made or read. An hour of ten players with sticks is about this long.
pub const MAX_LINK_CHARS: usize = 500_000;
/// A link that is no longer than this fits a chat message.
pub const CHAT_CHARS: usize = 2000;
const MAX_INFLATED_BYTES: usize = 4 << 20;
/// The rows are packed this many at a time, so that the length of a hold fits 16 bits.
const PART_TICKS: usize = 60_000;

/// Why a link gives no replay.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum LinkError {
    #[error("not a link to a replay, which has #{MARK} in it")]
    Foreign,
    #[error("the link is cut short, as a chat program may do: ask for all of it, or for the file")]
    CutShort,
    #[error("the link is damaged: copy it again")]
    Damaged,
    #[error("the link is from a later version of Dragback")]
    Version,
    #[error("longer than the limit of {MAX_LINK_CHARS} characters for a link")]
    TooLong,
    #[error("a course can be shared only in a run that finishes it, or once its author has")]
    Unfinished,
    #[error(transparent)]
    Rules(#[from] UnknownRules),
    #[error("bad setup: {0}")]
    Setup(#[from] SetupError),
}

#[derive(Serialize, Deserialize)]
struct Body {
    rules: u16,
    /// Standard tuning is left out.
    setup: StoredSetup<Option<Tuning>>,
    first_state: Option<Vec<u8>>,
    opens_at: Tick,
    notes: Vec<(Tick, Note)>,
    ticks: u32,
    /// The low bits of the last state's checksum.
    checksum: [u8; 4],
    parts: Vec<Holds>,
}

/// A link that has been read, but whose replay has not been played yet.
pub struct Link {
    setup: Setup,
    body: Body,
}

fn low_bits(hash: u64) -> [u8; 4] {
    (hash as u32).to_le_bytes()
}

impl Link {
    /// The link to `replay` that opens at a tick: in the `page` if there is one, and in the game.
    ///
    /// # Errors
    /// If it is damaged or too long, or is of a course that nobody has finished.
    pub fn write(
        replay: &Replay,
        opens_at: Tick,
        page: Option<impl fmt::Display>,
    ) -> Result<String, LinkError> {
        let end = replay.verify().or(Err(LinkError::Damaged))?;
        let run = end.run(&replay.setup);
        let is_unproven = |run: &crate::sim::Run| {
            run.trial().medals().is_none() && run.time().is_none() && !run.trial().is_endless()
        };
        if run.as_ref().is_some_and(is_unproven) {
            return Err(LinkError::Unfinished);
        }
        let rows = &replay.rows[replay.start().index()..];
        let is_kept = |(_, note): &&(_, Note)| !matches!(note, Note::Desync { .. });
        let body = Body {
            rules: replay.setup.rules().number(),
            setup: StoredSetup::new(&replay.setup).without_standard_tuning(replay.setup.rules()),
            first_state: (replay.first_state.as_ref()).map(|it| it.bytes_in_use().into()),
            opens_at,
            notes: replay.notes.iter().filter(is_kept).cloned().collect(),
            ticks: rows.len() as u32,
            checksum: low_bits(end.checksum()),
            parts: rows.chunks(PART_TICKS).map(Holds::new).collect(),
        };
        let body = postcard::to_stdvec(&body).expect("a replay's parts have known lengths");
        let packed = compress_to_vec(&body, 10);
        let bytes = postcard::to_stdvec(&(&packed, low_bits(xxh3_64(&packed))));
        let text = BASE64.encode(bytes.expect("bytes have a known length"));
        let page = page.map_or(NO_PAGE.into(), |page| page.to_string());
        // It ends in a letter, because chat programs leave a last `-` or `_` out of a link.
        let link = format!("{page}#{MARK}{VERSION}{text}z");
        let fits = link.len() <= MAX_LINK_CHARS && body.len() <= MAX_INFLATED_BYTES;
        fits.then_some(link).ok_or(LinkError::TooLong)
    }

    /// Whether `text` has the mark of a link to a replay.
    pub fn is_in(text: &str) -> bool {
        Self::after_mark(text).is_some()
    }

    fn after_mark(text: &str) -> Option<&str> {
        let marks = ["#", "%23"].map(|hash| [hash, MARK].concat());
        let found = marks.iter().find_map(|mark| text.split_once(mark));
        found.map(|it| it.1).or(text.strip_prefix(MARK))
    }

    /// Reads the link in `text`, which may be a whole message, and broken across lines.
    ///
    /// # Errors
    /// If there is none, or it is not whole.
    pub fn read(text: &str) -> Result<Self, LinkError> {
        if text.len() > 2 * MAX_LINK_CHARS {
            return Err(LinkError::TooLong);
        }
        let text = Self::after_mark(text).ok_or(LinkError::Foreign)?;
        let is_break = |c: &char| matches!(c, '\r' | '\n' | '\u{ad}' | '\u{200b}' | '\\');
        let is_digit = |c: &char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_');
        let mut digits = text.chars().filter(|c| !is_break(c)).take_while(is_digit);
        match digits.next() {
            Some(VERSION) => Self::decode(&String::from_iter(digits)),
            Some('2'..='9') => Err(LinkError::Version),
            Some(_) => Err(LinkError::Damaged),
            None => Err(LinkError::CutShort),
        }
    }

    fn decode(digits: &str) -> Result<Self, LinkError> {
        let bytes_of = |count: usize| {
            let digits = digits.get(..(count * 4).div_ceil(3));
            (BASE64.decode(digits.ok_or(LinkError::CutShort)?)).or(Err(LinkError::Damaged))
        };
        // The length comes first, which tells a link that is cut short from one that is damaged.
        let head = bytes_of(3)?;
        let (length, rest) = postcard::take_from_bytes::<u32>(&head).or(Err(LinkError::Damaged))?;
        let bytes = bytes_of(head.len() - rest.len() + length as usize + 4)?;
        let unpack = || {
            let (packed, check) = postcard::from_bytes::<(&[u8], [u8; 4])>(&bytes).ok()?;
            (check == low_bits(xxh3_64(packed))).then_some(())?;
            let body = decompress_to_vec_with_limit(packed, MAX_INFLATED_BYTES).ok()?;
            let body: Body = postcard::from_bytes(&body).ok()?;
            (body.notes.len() <= MAX_NOTES && body.ticks <= MAX_TICKS).then_some(body)
        };
        let body = unpack().ok_or(LinkError::Damaged)?;
        let rules = Rules::try_from(body.rules)?;
        let setup = body.setup.clone().with_tuning(rules).into_setup(rules)?;
        Ok(Self { setup, body })
    }

    /// What its replay is of.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// The moment that it was made to show.
    pub fn opens_at(&self) -> Tick {
        self.body.opens_at
    }

    /// Plays its inputs.
    ///
    /// # Errors
    /// If they do not give the result that the link's maker had.
    pub fn play(self) -> Result<Replay, LinkError> {
        let (body, mut replay) = (self.body, Replay::new(self.setup));
        if let Some(bytes) = body.first_state {
            let state = State::from_outside(&bytes, &replay.setup);
            replay.start_from(state.ok_or(LinkError::Damaged)?);
        }
        let (mut rows, ticks) = (Vec::new(), body.ticks as usize);
        for part in body.parts {
            let part = part.unpack((ticks - rows.len()).min(PART_TICKS));
            rows.extend(part.ok_or(LinkError::Damaged)?);
        }
        let end = replay.fill(rows);
        replay.notes = body.notes;
        replay.drop_late_notes();
        let is_same = low_bits(end.checksum()) == body.checksum;
        is_same.then_some(replay).ok_or(LinkError::Damaged)
    }
}

#[cfg(test)]
mod tests;
