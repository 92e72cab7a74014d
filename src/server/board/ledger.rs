//! The leaderboards' SQLite file.

use std::path::Path;
use std::time::Duration;

use rusqlite::{Connection, OpenFlags, OptionalExtension, Row, TransactionBehavior, params};

use super::judge::{Judged, judge};
use crate::board::{BoardName, Entry, Refusal, Reply, Request, TOP};
use crate::replay::Day;
use crate::roster::Name;
use crate::sim::Ticks;
use crate::trial::Fingerprint;

/// What marks a database as one of ours, and the version of its tables.
const APPLICATION_ID: i32 = i32::from_be_bytes(*b"DRAG");
const VERSION: i32 = 1;
/// The file stops growing at 4 GiB, in pages of 4 KiB. That is some millions of runs.
const MAX_PAGES: i32 = 1 << 20;
/// How long to wait while another program, such as `dragback board remove`, is writing.
const BUSY_WAIT: Duration = Duration::from_secs(5);

const ENTRY: &str =
    "SELECT name, ticks, day, is_flagged, run FROM entries JOIN players ON id = player";

/// Why a file cannot be used for leaderboards.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum LedgerError {
    #[error("{0}")]
    Sqlite(String),
    #[error("it is another program's database")]
    Foreign,
    #[error("it is from a later version of Dragback")]
    Version,
}

impl From<rusqlite::Error> for LedgerError {
    fn from(error: rusqlite::Error) -> Self {
        Self::Sqlite(error.to_string())
    }
}

/// Leaderboards, in a file.
pub struct Ledger(Connection);

fn letters_of(name: &Name) -> String {
    name.letters().collect()
}

impl Ledger {
    /// Opens the file at `path`. If it is missing, it is made if `may_create`.
    ///
    /// # Errors
    /// If it cannot be read and written, or holds something else, which is then left as it is.
    pub fn open(path: &Path, may_create: bool) -> Result<Self, LedgerError> {
        let mut flags = OpenFlags::SQLITE_OPEN_READ_WRITE;
        flags.set(OpenFlags::SQLITE_OPEN_CREATE, may_create);
        // A name such as `:memory:` means a file here, and not a database that would be lost.
        let mut db = Connection::open_with_flags(Path::new(".").join(path), flags)?;
        db.busy_timeout(BUSY_WAIT)?;
        let setting_up = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let number = |name| setting_up.pragma_query_value(None, name, |row| row.get::<_, i32>(0));
        match (number("application_id")?, number("user_version")?) {
            (APPLICATION_ID, VERSION) => {}
            (APPLICATION_ID, _) => return Err(LedgerError::Version),
            (0, 0) if number("schema_version")? == 0 => {
                setting_up.execute_batch(include_str!("schema.sql"))?;
                setting_up.pragma_update(None, "application_id", APPLICATION_ID)?;
                setting_up.pragma_update(None, "user_version", VERSION)?;
            }
            _ => return Err(LedgerError::Foreign),
        }
        setting_up.commit()?;
        db.pragma_update(None, "journal_mode", "WAL")?;
        db.pragma_update(None, "synchronous", "FULL")?;
        db.pragma_update(None, "max_page_count", MAX_PAGES)?;
        db.set_prepared_statement_cache_capacity(32);
        Ok(Self(db))
    }

    /// Answers each request. All that they change is on disk when this returns, in one write.
    pub fn answer(&mut self, requests: &[Request], today: Day) -> Vec<Reply> {
        let writes = requests.iter().any(|it| matches!(it, Request::Submit(_)));
        let mut answer_all = || {
            let all = self.0.transaction_with_behavior(match writes {
                true => TransactionBehavior::Immediate,
                false => TransactionBehavior::Deferred,
            })?;
            let replies = requests.iter().map(|it| Tables(&all).answer(it, today));
            let replies = replies.collect::<rusqlite::Result<_>>()?;
            all.commit().map(|()| replies)
        };
        answer_all().unwrap_or_else(|_| vec![Reply::Refused(Refusal::Storage); requests.len()])
    }

    /// Removes the entry with this name from one board. With no board, removes the player from all,
    /// and refuses their key and their name from now on. Returns how many entries went, or `None`
    /// if nobody has the name.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn remove(
        &mut self,
        name: &Name,
        board: Option<&BoardName>,
    ) -> Result<Option<usize>, LedgerError> {
        let all = self
            .0
            .transaction_with_behavior(TransactionBehavior::Immediate)?;
        let ban = "UPDATE players SET is_banned = is_banned OR ?2 WHERE letters = ?1 RETURNING id";
        let player = all.query_row(ban, (letters_of(name), board.is_none()), |it| {
            it.get::<_, i64>(0)
        });
        let Some(player) = player.optional()? else {
            return Ok(None);
        };
        let delete = "DELETE FROM entries WHERE player = ?1 AND board = coalesce(?2, board)";
        let count = all.execute(delete, (player, board.map(|it| &it.0)))?;
        all.commit()?;
        Ok(Some(count))
    }
}

/// The queries, within a transaction.
struct Tables<'a>(&'a Connection);

/// An entry with no rank yet, and its run.
fn read_entry(row: &Row) -> rusqlite::Result<(Entry, i64)> {
    let entry = Entry {
        rank: 0,
        name: row.get::<_, String>(0)?.parse().unwrap_or_default(),
        time_ticks: Ticks(row.get(1)?),
        date: Day(row.get(2)?).to_string(),
        flagged: row.get(3)?,
    };
    Ok((entry, row.get(4)?))
}

impl Tables<'_> {
    fn answer(&self, request: &Request, today: Day) -> rusqlite::Result<Reply> {
        Ok(match request {
            Request::Standings { board, name } => Reply::Standings {
                top: self.top(board)?,
                own: match name {
                    Some(name) => self.entry(board, name)?.map(|it| it.0),
                    None => None,
                },
            },
            Request::Ghost { board, name } => match self.entry(board, name)? {
                Some((_, run)) => {
                    Reply::Ghost(self.one("SELECT link FROM runs WHERE id = ?", [run])?)
                }
                None => Reply::Refused(Refusal::NoEntry),
            },
            Request::Submit(submission) => match judge(submission, today) {
                Ok(run) => self.enter(&run, today)?,
                Err(refusal) => Reply::Refused(refusal),
            },
        })
    }

    /// The first value that a query gives.
    fn one<T: rusqlite::types::FromSql>(
        &self,
        sql: &str,
        values: impl rusqlite::Params,
    ) -> rusqlite::Result<T> {
        (self.0.prepare_cached(sql)?).query_row(values, |row| row.get(0))
    }

    fn change(&self, sql: &str, values: impl rusqlite::Params) -> rusqlite::Result<()> {
        self.0.prepare_cached(sql)?.execute(values).map(drop)
    }

    fn top(&self, board: &BoardName) -> rusqlite::Result<Vec<Entry>> {
        let sql = format!("{ENTRY} WHERE board = ? ORDER BY ticks, run LIMIT {TOP}");
        let (mut query, mut top) = (self.0.prepare_cached(&sql)?, Vec::<Entry>::new());
        for (place, entry) in (1..).zip(query.query_map([&board.0], read_entry)?) {
            let (entry, _) = entry?;
            let tie = top.last().filter(|it| it.time_ticks == entry.time_ticks);
            let rank = tie.map_or(place, |it| it.rank);
            top.push(Entry { rank, ..entry });
        }
        Ok(top)
    }

    fn entry(&self, board: &BoardName, name: &Name) -> rusqlite::Result<Option<(Entry, i64)>> {
        let mut query =
            (self.0).prepare_cached(&format!("{ENTRY} WHERE board = ? AND letters = ?"))?;
        let found = query.query_row((&board.0, letters_of(name)), read_entry);
        let Some((entry, run)) = found.optional()? else {
            return Ok(None);
        };
        let rank = self.one(
            "SELECT 1
                + (SELECT coalesce(sum(count), 0) FROM tallies WHERE board = ?1 AND span = 64 AND slot < ?2 / 64)
                + (SELECT coalesce(sum(count), 0) FROM tallies
                    WHERE board = ?1 AND span = 1 AND slot >= ?2 / 64 * 64 AND slot < ?2)",
            (&board.0, entry.time_ticks.0),
        )?;
        Ok(Some((Entry { rank, ..entry }, run)))
    }

    fn is_copy(&self, fingerprint: &Fingerprint) -> rusqlite::Result<bool> {
        // A key that many runs have tells little, so only the first few with each are looked at.
        let mut query = self.0.prepare_cached(
            "SELECT fingerprint FROM fingerprint_keys JOIN runs ON id = run WHERE key = ? LIMIT 4",
        )?;
        for key in fingerprint.index_keys() {
            for known in query.query_map([key as i64], |row| row.get::<_, Vec<u8>>(0))? {
                if postcard::from_bytes(&known?).is_ok_and(|known| fingerprint.is_like(&known)) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    fn enter(&self, run: &Judged, today: Day) -> rusqlite::Result<Reply> {
        let (letters, board) = (letters_of(&run.name), &run.board.0);
        let is_banned = "SELECT EXISTS (SELECT 1 FROM players WHERE key = ? AND is_banned)";
        let is_taken = "SELECT EXISTS (SELECT 1 FROM players WHERE letters = ? AND key != ?)";
        let is_quicker = "SELECT NOT EXISTS (SELECT 1 FROM entries JOIN players ON id = player
            WHERE key = ? AND board = ? AND ticks <= ?)";
        let is_quicker: bool = self.one(is_quicker, (run.key, board, run.time.0))?;
        if self.one(is_banned, [run.key])? {
            return Ok(Reply::Refused(Refusal::Banned));
        } else if self.one(is_taken, (&letters, run.key))? {
            return Ok(Reply::Refused(Refusal::NameTaken));
        } else if is_quicker && self.is_copy(&run.fingerprint)? {
            return Ok(Reply::Refused(Refusal::Copy));
        }
        let player: i64 = self.one(
            "INSERT INTO players (key, name, letters) VALUES (?1, ?2, ?3)
                ON CONFLICT (key) DO UPDATE SET name = ?2, letters = ?3 RETURNING id",
            (run.key, run.name.to_string(), &letters),
        )?;
        if is_quicker {
            let fingerprint = postcard::to_stdvec(&run.fingerprint).expect("it has a known length");
            let keep = "INSERT INTO runs (link, fingerprint) VALUES (?, ?) RETURNING id";
            let id: i64 = self.one(keep, (&run.link, fingerprint))?;
            for key in run.fingerprint.index_keys() {
                self.change(
                    "INSERT OR IGNORE INTO fingerprint_keys VALUES (?, ?)",
                    (key as i64, id),
                )?;
            }
            self.change(
                "DELETE FROM entries WHERE player = ? AND board = ?",
                (player, board),
            )?;
            self.change(
                "INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?)",
                params![board, player, run.time.0, id, today.0, run.is_flagged],
            )?;
        }
        let entry = self.entry(&run.board, &run.name)?;
        Ok(entry.map_or(Reply::Refused(Refusal::NoEntry), |it| Reply::Entered(it.0)))
    }
}
