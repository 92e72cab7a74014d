//! `dragback replay stats`, and the table that `dragback sim` shares with it.

mod run;

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use anyhow::Context;
use serde::Serialize;

use crate::cli::args::open_replay;
use crate::cli::output::Output;
use crate::replay::{Heat, Maps, Shot, Stats, Summary, Tally};
use crate::sim::{Actor, Character, Flight, Setup, Team};
use run::{RunTable, TriesByCheckpoint};

#[derive(clap::Args)]
pub struct Args {
    /// A replay file
    file: PathBuf,
}

pub fn run(args: &Args, output: Output) -> anyhow::Result<()> {
    let replay = open_replay(&args.file)?;
    let (setup, mut stats) = (replay.setup(), Stats::for_replay(&replay));
    let (mut maps, mut tries) = (Maps::default(), TriesByCheckpoint::default());
    let end = replay.play(|state, events| {
        stats.record(setup, state, events);
        maps.record(setup, state, events);
        if let Some(run) = state.run(setup) {
            tries.record(&run, events);
        }
    });
    let end = end.with_context(|| args.file.display().to_string())?;
    Ok(output.result(&Mapped {
        report: StatsReport::new(setup, Summary::of(&end), &stats),
        run: end.run(setup).map(|run| RunTable::new(&run, &tries)),
        shot_map: maps.shots(),
        ball_heat: maps.heat(None),
        player_heat: setup.seats().map(|seat| maps.heat(Some(seat))).collect(),
    })?)
}

/// A report, with the maps that only its JSON has.
#[derive(Serialize)]
struct Mapped<'a> {
    #[serde(flatten)]
    report: StatsReport,
    /// A time trial's text has this in place of the report.
    #[serde(flatten)]
    run: Option<RunTable>,
    shot_map: &'a [Shot],
    ball_heat: &'a Heat,
    player_heat: Vec<&'a Heat>,
}

impl fmt::Display for Mapped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.run {
            Some(run) => run.fmt(f),
            None => self.report.fmt(f),
        }
    }
}

/// One match: its result and its statistics.
#[derive(Serialize)]
pub struct StatsReport {
    #[serde(flatten)]
    summary: Summary,
    seed: u64,
    #[serde(flatten)]
    table: StatsTable,
}

impl StatsReport {
    pub fn new(setup: &Setup, summary: Summary, stats: &Stats) -> Self {
        Self {
            summary,
            seed: setup.seed,
            table: StatsTable::new(setup, stats, 1),
        }
    }
}

impl fmt::Display for StatsReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n\n{}", self.summary, self.table)
    }
}

/// Statistics by team and by player. Over several matches, the text gives averages.
#[derive(Serialize)]
pub struct StatsTable {
    teams: [Tally; 2],
    players: Vec<PlayerRow>,
    goal_styles: BTreeMap<Flight, u64>,
    #[serde(skip)]
    matches: u32,
}

#[derive(Serialize)]
struct PlayerRow {
    seat: Actor,
    team: usize,
    character: Option<Character>,
    #[serde(flatten)]
    tally: Tally,
    /// What a bot did in a seat that a person held. It is not in `tally`.
    #[serde(skip_serializing_if = "Option::is_none")]
    stand_in: Option<Tally>,
}

impl PlayerRow {
    fn new(setup: &Setup, stats: &Stats, actor: Actor) -> Self {
        let credits = actor.seat().map_or(Vec::new(), |seat| stats.credits(seat));
        let (mut tally, mut stand_in) = (stats.of(actor), None);
        if credits.iter().any(|credit| credit.person.is_some()) {
            tally = Tally::default();
            for credit in credits {
                match credit.person {
                    Some(_) => tally += credit.tally,
                    None => stand_in = Some(credit.tally),
                }
            }
        }
        Self {
            seat: actor,
            team: setup.team_of(actor).index(),
            character: actor.seat().map(|seat| setup.character(seat)),
            tally,
            stand_in,
        }
    }
}

/// What a column shows of a tally.
enum Cell {
    Count(u64),
    Share(u64, u64),
}

impl StatsTable {
    pub fn new(setup: &Setup, stats: &Stats, matches: u32) -> Self {
        let actors = setup
            .seats()
            .map(Actor::Seat)
            .chain(Team::ALL.map(Actor::Keeper));
        Self {
            teams: Team::ALL.map(|team| stats.of_team(setup, team)),
            players: actors.map(|it| PlayerRow::new(setup, stats, it)).collect(),
            goal_styles: stats.goal_styles().clone(),
            matches,
        }
    }

    fn columns(&self, tally: &Tally) -> [(&'static str, Cell); 10] {
        let carried = self.teams.iter().map(|team| team.possession_ticks).sum();
        [
            ("Ball", Cell::Share(tally.possession_ticks, carried)),
            ("Goals", Cell::Count(tally.goals)),
            ("Assists", Cell::Count(tally.assists)),
            ("Shots", Cell::Count(tally.shots)),
            ("On target", Cell::Count(tally.shots_on_target)),
            ("Passes", Cell::Count(tally.passes)),
            (
                "Completed",
                Cell::Share(tally.passes_completed, tally.passes),
            ),
            ("Tackles", Cell::Count(tally.tackles)),
            ("Saves", Cell::Count(tally.saves)),
            ("Knockouts", Cell::Count(tally.knockouts)),
        ]
    }

    fn text(&self, cell: Cell) -> String {
        match cell {
            Cell::Count(count) if self.matches == 1 => count.to_string(),
            Cell::Count(count) => format!("{:.1}", count as f64 / f64::from(self.matches)),
            Cell::Share(_, 0) => "-".into(),
            Cell::Share(part, whole) => format!("{:.0}%", 100.0 * part as f64 / whole as f64),
        }
    }

    fn write_row(&self, f: &mut fmt::Formatter<'_>, label: &str, tally: &Tally) -> fmt::Result {
        write!(f, "\n{label:LABEL_WIDTH$}")?;
        for (heading, cell) in self.columns(tally) {
            write!(f, "  {:>1$}", self.text(cell), heading.len())?;
        }
        Ok(())
    }
}

/// Room for the longest label, "  9 playmaker".
const LABEL_WIDTH: usize = 13;

impl fmt::Display for StatsTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{:LABEL_WIDTH$}",
            if self.matches == 1 { "" } else { "Per match" }
        )?;
        for (heading, _) in self.columns(&Tally::default()) {
            write!(f, "  {heading}")?;
        }
        for (team, name) in ["Home", "Away"].into_iter().enumerate() {
            self.write_row(f, name, &self.teams[team])?;
            for line in self.players.iter().filter(|line| line.team == team) {
                let label = match line.seat.seat().zip(line.character) {
                    Some((seat, character)) => format!("  {seat} {character}"),
                    None => "    keeper".into(),
                };
                self.write_row(f, &label, &line.tally)?;
                if let Some(stand_in) = &line.stand_in {
                    self.write_row(f, "    stand-in", stand_in)?;
                }
            }
        }

        let describe = |(style, &count)| format!("{style} {}", self.text(Cell::Count(count)));
        let styles: Vec<_> = self.goal_styles.iter().map(describe).collect();
        if !styles.is_empty() {
            write!(f, "\n\nGoals by kind: {}", styles.join(", "))?;
        }
        match self.teams.iter().map(|team| team.own_goals).sum() {
            0 => Ok(()),
            own => write!(f, "\nOwn goals among them: {}", self.text(Cell::Count(own))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bot::{Strategy, play_out};
    use crate::sim::{Level, Options, State};

    fn one_a_side() -> Setup {
        Setup::new(
            Options {
                size: 1,
                ..Options::default()
            },
            7,
        )
        .unwrap()
    }

    #[test]
    fn a_match_without_a_tick_has_no_shares_to_show() {
        let setup = one_a_side();
        let text = StatsReport::new(&setup, Summary::of(&State::new(&setup)), &Stats::default())
            .to_string();
        let home: Vec<_> = text.lines().nth(3).unwrap().split_whitespace().collect();
        assert_eq!(
            home,
            ["Home", "-", "0", "0", "0", "0", "0", "-", "0", "0", "0"]
        );
    }

    #[test]
    fn the_json_has_the_summary_and_a_line_for_each_player_and_keeper() {
        let (setup, mut stats) = (one_a_side(), Stats::default());
        let end = play_out(
            &setup,
            [Strategy::Level(Level::Normal); 2],
            |_, state, events| {
                stats.record(&setup, state, events);
            },
        );
        let json =
            serde_json::to_value(StatsReport::new(&setup, Summary::of(&end), &stats)).unwrap();
        assert_eq!(json["score"], serde_json::json!(end.score));
        assert_eq!(
            json["teams"][1]["shots"],
            stats.of_team(&setup, Team::Away).shots
        );
        let seats: Vec<_> = json["players"]
            .as_array()
            .unwrap()
            .iter()
            .map(|line| line["seat"].to_string())
            .collect();
        assert_eq!(seats, ["0", "1", "\"keeper\"", "\"keeper\""]);
    }
}
