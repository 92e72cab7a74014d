//! A server's leaderboards: reading one, racing an entry, and entering a run.

use bevy::prelude::*;

use super::hud::time;
use super::start_trial;
use crate::board::{BoardName, Entry, PlayerKey, Reply, Request};
use crate::drive::{BoardQuestion, DataDir};
use crate::replay::{Day, Link};
use crate::roster::Name;
use crate::sim::{Track, Trial};
use crate::trial::{Ghost, Records, daily};
use crate::ui::Settings;
use crate::ui::flow::{Flow, Screen};
use crate::ui::menu::Menu;
use crate::ui::page::Page;
use crate::ui::screens::server_item;
use crate::ui::theme::{ACCENT, capitalised};
use crate::view::typeface::legible;

/// The board on show.
#[derive(Resource)]
pub struct Leaderboard {
    tracks: Vec<Track>,
    chosen: usize,
    /// What has been read for the chosen track. `None` if it must be read again.
    visit: Option<Visit>,
}

struct Visit {
    server: Option<crate::net::ServerUrl>,
    records: Records,
    question: Option<BoardQuestion>,
    entries: Vec<Entry>,
    /// Whose run has been asked for.
    rival: Option<Name>,
    news: Option<String>,
}

/// Opens the board of `track`, or of today's course.
pub fn open(track: Option<Track>) -> impl Command<Out = ()> {
    move |world: &mut World| {
        let mut tracks = vec![daily(Day::today())];
        tracks.extend(Trial::ALL.map(Track::from));
        tracks.extend(track.clone().filter(|it| !tracks.contains(it)));
        let chosen = tracks
            .iter()
            .position(|it| Some(it) == track.as_ref())
            .unwrap_or(0);
        world.insert_resource(Leaderboard {
            tracks,
            chosen,
            visit: None,
        });
        world.resource_mut::<Flow>().open(Screen::Board);
    }
}

#[cfg(test)]
impl Leaderboard {
    pub fn is_asking(&self) -> bool {
        self.visit.as_ref().is_some_and(|it| it.question.is_some())
    }
}

impl Visit {
    fn ask(&mut self, request: &Request) {
        self.question = (self.server.as_ref()).map(|server| BoardQuestion::ask(server, request));
    }

    /// Acts on any reply. Returns a run to race, once one has come.
    fn poll(&mut self, track: &Track, standings: &Request) -> Option<Ghost> {
        let reply = self.question.as_mut()?.poll()?;
        self.question = None;
        match reply {
            Ok(Reply::Standings { top, own }) => {
                self.entries = top;
                self.entries
                    .extend(own.filter(|it| !self.entries.contains(it)));
            }
            Ok(Reply::Entered(entry)) => {
                self.news = Some(format!("You are number {}", entry.rank));
                self.ask(standings);
            }
            Ok(Reply::Ghost(link)) => {
                let link = Link::read(&link)
                    .ok()
                    .filter(|it| it.setup().trial() == Some(track));
                self.news = Some("The server sent a run that does not play".into());
                return Ghost::new(link?.play().ok()?).ok();
            }
            Ok(Reply::Refused(refusal)) => self.news = Some(refusal.to_string()),
            Err(cause) => self.news = Some(cause),
        }
        None
    }

    fn note(&self, name: &Name) -> String {
        match (&self.news, &self.question) {
            _ if self.server.is_none() => "Each server has boards of its own.".into(),
            (Some(news), _) => format!("{}.", capitalised(legible(news, 200))),
            (None, Some(_)) => "Asking the server…".into(),
            (None, None) => format!(
                "Choose an entry to race it. Submitting shows everyone your run, as {}.",
                legible(name, 32)
            ),
        }
    }
}

pub fn run(
    (mut commands, mut menu, mut flow): (Commands, ResMut<Menu>, ResMut<Flow>),
    (mut shown, settings, folder): (If<ResMut<Leaderboard>>, Res<Settings>, Res<DataDir>),
) {
    let Leaderboard {
        tracks,
        chosen,
        visit,
    } = &mut **shown;
    let track = tracks[*chosen].clone();
    let Some(board) = BoardName::of(&track) else {
        return flow.back();
    };
    let standings = Request::Standings {
        board: board.clone(),
        name: Some(settings.name.clone()),
    };
    visit.take_if(|it| it.server != settings.server() || it.records.bests().trial() != &track);
    let visit = visit.get_or_insert_with(|| Visit {
        question: settings
            .server()
            .map(|it| BoardQuestion::ask(&it, &standings)),
        server: settings.server(),
        records: Records::open(&folder, track.clone()),
        entries: Vec::new(),
        rival: None,
        news: None,
    });
    if let Some(ghost) = visit.poll(&track, &standings) {
        let (track, rival) = (track.clone(), Some((ghost, visit.rival.take())));
        visit.news = None;
        commands.queue(|world: &mut World| start_trial(world, track, None, rival));
    }

    menu.open(Page::new("Leaderboard", visit.note(&settings.name)));
    let places = Vec::from_iter(0..tracks.len());
    menu.choice("Course", chosen, &places, |it| tracks[it].title().into());
    let best = visit.records.best_run().filter(|_| visit.server.is_some());
    if let Some(best) = best
        && menu.entry("Submit your best", time(visit.records.bests().time()))
    {
        let signed = || {
            anyhow::Ok(
                PlayerKey::open(&folder)?
                    .submission(settings.name.clone(), &best.under_current_rules())?,
            )
        };
        match signed() {
            Ok(submission) => visit.ask(&Request::Submit(submission)),
            Err(error) => visit.news = Some(error.to_string()),
        }
    }
    for entry in visit.entries.clone() {
        let flag = if entry.flagged { "Flagged  " } else { "" };
        let label = format!("{}.  {}", entry.rank, legible(&entry.name, 16));
        if menu.entry(label, format!("{flag}{}", time(Some(entry.time_ticks)))) {
            visit.rival = Some(entry.name.clone());
            let (board, name) = (board.clone(), entry.name.clone());
            visit.ask(&Request::Ghost { board, name });
        }
        if entry.name == settings.name {
            menu.badge(ACCENT);
        }
    }
    server_item(&mut commands, &mut menu, &settings);
    if menu.exit("Back") {
        flow.back();
    }
}
