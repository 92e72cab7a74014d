//! The replay file: a header, then tagged sections. `docs/replay-format.md` gives the layout.

pub(super) mod columns;
pub(super) mod recorder;
pub(super) mod stored_setup;

use std::io;
use std::path::Path;

use bytemuck::{Pod, Zeroable};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{CHECK_INTERVAL, Note, Replay};
use crate::sim::{MAX_TICKS, Rules, Setup, SetupError, State, Tick, UnknownRules};
use columns::Columns;
use stored_setup::StoredSetup;

/// The version of the file's layout.
pub const FORMAT_VERSION: u16 = 1;
/// The largest file that is read. The longest match of ten players mashing keys is under 20 MiB.
pub const MAX_FILE_BYTES: u64 = 32 << 20;
/// The most notes in a file. There is a limit because a note is far larger in memory than on disk.
pub(super) const MAX_NOTES: usize = 10_000;
/// The most checksums in a file, which bounds the work of inflating it. The longest match has
/// 3,600.
const MAX_CHECKS: usize = 10_000;
/// A section holds a minute of rows. A longer one would pack hardly better, and a truncated file
/// would lose more.
const CHECKS_PER_SECTION: usize = 30;

pub(super) const MAGIC: &[u8; 8] = b"DRAGBACK";
const SETUP: [u8; 4] = *b"SETU";
const ROWS: [u8; 4] = *b"ROWS";
/// The state that an excerpt starts from.
const EXCERPT: [u8; 4] = *b"XCPT";
const NOTE: [u8; 4] = *b"NOTE";
/// Notes on the result have a tag of their own, which a reader that does not know them can skip.
const RESULT_NOTE: [u8; 4] = *b"RSLT";

/// Why a file cannot be read as a replay.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum ReadError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("not a Dragback replay")]
    Foreign,
    #[error("larger than the limit of {} MiB for a replay", MAX_FILE_BYTES >> 20)]
    TooLarge,
    #[error("file format {0}, but this version of Dragback reads format {FORMAT_VERSION}")]
    Format(u16),
    #[error(transparent)]
    Rules(#[from] UnknownRules),
    #[error("cut off before the end of the match's setup")]
    NoSetup,
    #[error("bad setup: {0}")]
    Setup(SetupError),
    #[error("damaged at byte {offset}, after tick {}: {cause}", .after.0)]
    Damaged {
        offset: usize,
        after: Tick,
        cause: &'static str,
    },
}

/// What precedes a section's body. Numbers are little-endian.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Head {
    tag: [u8; 4],
    length: [u8; 4],
    body_check: [u8; 4],
    /// A checksum of the fields above. Without it, a damaged length would look like a truncated
    /// file.
    head_check: [u8; 4],
}

impl Head {
    fn new(tag: [u8; 4], body: &[u8]) -> Self {
        let mut head = Self {
            tag,
            length: (body.len() as u32).to_le_bytes(),
            body_check: check(body),
            head_check: [0; 4],
        };
        head.head_check = head.own_check();
        head
    }

    fn own_check(&self) -> [u8; 4] {
        check(&bytemuck::bytes_of(self)[..std::mem::offset_of!(Self, head_check)])
    }
}

fn check(bytes: &[u8]) -> [u8; 4] {
    (xxh3_64(bytes) as u32).to_le_bytes()
}

fn write_section(out: &mut Vec<u8>, tag: [u8; 4], value: &impl Serialize) {
    let body = postcard::to_stdvec(value).expect("a replay's parts have known lengths");
    out.extend(bytemuck::bytes_of(&Head::new(tag, &body)));
    out.extend(body);
}

/// A section's tag and body, or `None` where the file ends.
type Section<'a> = Option<([u8; 4], &'a [u8])>;

/// Takes one section off the front of `rest`. One that is cut off is where the file ends.
fn read_section<'a>(rest: &mut &'a [u8]) -> Result<Section<'a>, &'static str> {
    let Some(head) = rest.split_off(..size_of::<Head>()) else {
        return Ok(None);
    };
    let head: &Head = bytemuck::from_bytes(head);
    if head.head_check != head.own_check() {
        return Err("a section's header fails its check");
    }
    match rest.split_off(..u32::from_le_bytes(head.length) as usize) {
        Some(body) if check(body) != head.body_check => Err("a section fails its check"),
        body => Ok(body.map(|body| (head.tag, body))),
    }
}

fn decode<T: DeserializeOwned>(body: &[u8]) -> Result<T, &'static str> {
    postcard::from_bytes(body).map_err(|_| "a section does not hold what its tag says")
}

/// The error for damage where `rest` of `bytes` starts.
fn damaged_at(
    bytes: &[u8],
    rest: &[u8],
    after: Tick,
) -> impl Fn(&'static str) -> ReadError + Copy + use<> {
    let offset = bytes.len() - rest.len();
    move |cause| ReadError::Damaged {
        offset,
        after,
        cause,
    }
}

/// Reads the header and the setup, and returns what follows them too.
fn read_start(bytes: &[u8]) -> Result<(Setup, &[u8]), ReadError> {
    let rest = bytes.strip_prefix(MAGIC).ok_or(ReadError::Foreign)?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(ReadError::TooLarge);
    }
    let (&[f0, f1, r0, r1], mut rest) = rest.split_first_chunk().ok_or(ReadError::NoSetup)?;
    let rules = match u16::from_le_bytes([f0, f1]) {
        FORMAT_VERSION => Rules::try_from(u16::from_le_bytes([r0, r1]))?,
        format => return Err(ReadError::Format(format)),
    };
    let damaged = damaged_at(bytes, rest, Tick(0));
    let stored: StoredSetup = match read_section(&mut rest).map_err(damaged)? {
        Some((SETUP, body)) => decode(body).map_err(damaged)?,
        Some(_) => return Err(damaged("the first section is not the setup")),
        None => return Err(ReadError::NoSetup),
    };
    Ok((stored.into_setup(rules).map_err(ReadError::Setup)?, rest))
}

/// The body of a section of rows.
#[derive(Serialize, Deserialize)]
struct RowsSection {
    from: Tick,
    /// Each is a number of rows, and the state's checksum after them.
    checks: Vec<(u32, [u8; 8])>,
    rows: Columns,
}

/// How much of a replay is already in its file.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Written {
    setup: bool,
    checks: usize,
    notes: usize,
}

impl Replay {
    /// The bytes that bring a file holding `written` up to date.
    pub(super) fn bytes_after(&self, written: &mut Written) -> Vec<u8> {
        let mut out = Vec::new();
        if !written.setup {
            out.extend(MAGIC);
            out.extend(FORMAT_VERSION.to_le_bytes());
            out.extend(self.setup.rules().number().to_le_bytes());
            write_section(&mut out, SETUP, &StoredSetup::new(&self.setup));
            if let Some(state) = &self.first_state {
                write_section(&mut out, EXCERPT, &state.bytes_in_use());
            }
        }
        // Notes go before rows, so that truncating a file cannot remove an "edited" note and keep
        // its rows.
        for note in &self.notes[written.notes..] {
            let is_on_result = matches!(note.1, Note::Signed(_) | Note::CutOff);
            write_section(
                &mut out,
                if is_on_result { RESULT_NOTE } else { NOTE },
                note,
            );
        }
        let (old, new) = self.checks.split_at(written.checks);
        let mut reached = old.last().map_or(self.start(), |&(tick, _)| tick);
        for checks in new.chunks(CHECKS_PER_SECTION) {
            let from = reached;
            let since_last = |&(tick, checksum): &(Tick, u64)| {
                let last = std::mem::replace(&mut reached, tick);
                (tick.0 - last.0, checksum.to_le_bytes())
            };
            let checks = checks.iter().map(since_last).collect();
            let rows = Columns::new(&self.rows[from.0 as usize..reached.0 as usize]);
            write_section(&mut out, ROWS, &RowsSection { from, checks, rows });
        }
        *written = Written {
            setup: true,
            checks: self.checks.len(),
            notes: self.notes.len(),
        };
        out
    }

    /// The body of the setup's section.
    pub(super) fn setup_bytes(&self) -> Vec<u8> {
        postcard::to_stdvec(&StoredSetup::new(&self.setup)).expect("a setup has a known length")
    }

    /// The whole file, in its compact form.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.bytes_after(&mut Written::default())
    }

    /// Reads a replay file.
    ///
    /// # Errors
    /// As [`Replay::from_bytes`], or if the file cannot be read.
    pub fn open(path: &Path) -> Result<Self, ReadError> {
        Self::from_bytes(&crate::store::read(path, MAX_FILE_BYTES + 1)?)
    }

    /// Reads a replay. One that was cut off, as by a crash, gives its whole sections.
    ///
    /// # Errors
    /// If the bytes are not a replay, are from a later version, or are damaged.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ReadError> {
        let (setup, mut rest) = read_start(bytes)?;
        let mut replay = Self::new(setup);
        loop {
            let damaged = damaged_at(bytes, rest, replay.end());
            match read_section(&mut rest).map_err(damaged)? {
                Some((ROWS, body)) => replay.read_rows(body).map_err(damaged)?,
                Some((NOTE | RESULT_NOTE, body)) => replay.read_note(body).map_err(damaged)?,
                Some((EXCERPT, body)) => replay.read_first_state(body).map_err(damaged)?,
                Some((SETUP, _)) => return Err(damaged("there is a second setup")),
                Some(_unknown_tag) => {}
                None => break,
            }
        }
        replay.drop_late_notes();
        Ok(replay)
    }

    /// The setup of a replay, which is quicker to read than all of it.
    ///
    /// # Errors
    /// As [`Replay::from_bytes`].
    pub fn setup_in(bytes: &[u8]) -> Result<Setup, ReadError> {
        read_start(bytes).map(|(setup, _)| setup)
    }

    fn read_first_state(&mut self, body: &[u8]) -> Result<(), &'static str> {
        let state = State::from_outside(&decode::<Vec<u8>>(body)?, &self.setup);
        let state = state.filter(|_| self.rows.is_empty() && !self.is_excerpt());
        self.start_from(state.ok_or("an excerpt starts from an impossible state")?);
        Ok(())
    }

    fn read_rows(&mut self, body: &[u8]) -> Result<(), &'static str> {
        let RowsSection { from, checks, rows } = decode(body)?;
        if from != self.end() {
            return Err("rows are missing or out of order");
        }
        let is_spaced = |(ticks, _): &(u32, _)| (1..=CHECK_INTERVAL).contains(ticks);
        if !(1..=CHECKS_PER_SECTION).contains(&checks.len()) || !checks.iter().all(is_spaced) {
            return Err("an impossible number of rows");
        }
        let mut to = from;
        for (ticks, checksum) in checks {
            to.0 += ticks;
            self.checks.push((to, u64::from_le_bytes(checksum)));
        }
        if to.0 > MAX_TICKS || self.checks.len() > MAX_CHECKS {
            return Err("more rows than any match has");
        }
        let rows = rows.unpack((to.0 - from.0) as usize);
        self.rows
            .extend(rows.ok_or("a section does not inflate to the rows that it claims")?);
        Ok(())
    }

    fn read_note(&mut self, body: &[u8]) -> Result<(), &'static str> {
        if self.notes.len() == MAX_NOTES {
            return Err("too many notes");
        }
        self.notes.push(decode::<(Tick, Note)>(body)?);
        Ok(())
    }
}

#[cfg(test)]
mod tests;
