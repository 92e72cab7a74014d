//! What the server checks of a run before it looks at its boards.

use crate::board::{BoardName, Refusal, Submission};
use crate::replay::{Audit, Day, Link, LinkError};
use crate::roster::Name;
use crate::sim::{Rules, Tick, Ticks};
use crate::trial::{Fingerprint, RunResult, day_of};

/// A run that has been played here, and has finished.
pub struct Judged {
    pub board: BoardName,
    pub name: Name,
    pub key: [u8; 32],
    pub time: Ticks,
    /// Written afresh, so that it holds nothing but the run.
    pub link: String,
    pub fingerprint: Fingerprint,
    pub is_flagged: bool,
}

pub fn judge(submission: &Submission, today: Day) -> Result<Judged, Refusal> {
    if !submission.is_genuine() {
        return Err(Refusal::FalseSignature);
    }
    let name = Name::choose(&submission.name.to_string()).or(Err(Refusal::Malformed))?;
    let unplayable = |error: LinkError| Refusal::Unplayable(error.to_string());
    let link = Link::read(&submission.run).map_err(unplayable)?;
    // This comes before playing it, because a whole match would take far longer than any run.
    let track = link.setup().trial().ok_or(Refusal::NoBoard)?;
    let is_open = day_of(track).is_none_or(|day| day.0.abs_diff(today.0) <= 1);
    let board = BoardName::of(track)
        .filter(|_| is_open)
        .ok_or(Refusal::NoBoard)?;

    let run = link.play().map_err(unplayable)?;
    if !run.is_standard() || run.setup().rules() != Rules::CURRENT {
        return Err(Refusal::NotStandard);
    }
    let time = RunResult::of(&run).ok().and_then(|it| it.time());
    let (time, fingerprint) = (time.ok_or(Refusal::Unfinished)?, Fingerprint::of(&run));
    if fingerprint.is_like_an_authors() {
        return Err(Refusal::Copy);
    }
    Ok(Judged {
        board,
        name,
        key: submission.key,
        time,
        link: Link::write(&run, Tick(0), None::<&str>).map_err(unplayable)?,
        fingerprint,
        is_flagged: Audit::of(&run).is_superhuman(),
    })
}
