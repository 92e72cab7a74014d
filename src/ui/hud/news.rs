//! The driver's announcements, shown for a few seconds over any screen.

use std::collections::VecDeque;
use std::time::Duration;

use bevy::prelude::*;

use crate::drive::Announcement;
use crate::ui::flow::{Flow, Screen};
use crate::ui::space::Space;
use crate::ui::theme::{DARK, TEXT};
use crate::ui::tree::{El, Layers};
use crate::view::typeface::legible;

/// News stays for this long, and as long again for each 60 characters.
const NEWS_TIME: Duration = Duration::from_secs(3);
const NEWS_LINES: usize = 3;

pub(super) fn describe(
    (flow, space): (Res<Flow>, Res<Space>),
    mut announcements: MessageReader<Announcement>,
    time: Res<Time<Real>>,
    mut layers: ResMut<Layers>,
    mut lines: Local<VecDeque<(String, Duration)>>,
) {
    for line in announcements.read() {
        let stays = NEWS_TIME.mul_f32(1.0 + line.len() as f32 / 60.0);
        lines.push_back((
            legible(line.replace(char::is_control, " "), 400),
            time.elapsed() + stays,
        ));
    }
    lines.retain(|(_, until)| *until > time.elapsed());
    // Under a menu there is room for one long line, and over a match for a few in the corner.
    let (count, width, margin, side) = match flow.screen {
        Screen::Match | Screen::Viewer if space.is_for_fingers => {
            let is_over_controls = space.is_narrow() || flow.screen == Screen::Viewer;
            let clearance = if space.is_narrow() { 260.0 } else { 116.0 };
            (
                1,
                280.0,
                if is_over_controls { clearance } else { 8.0 },
                AlignItems::Center,
            )
        }
        Screen::Match => (NEWS_LINES, 280.0, 100.0, AlignItems::End),
        Screen::Viewer => (NEWS_LINES, 280.0, 128.0, AlignItems::End),
        _ => (1, (space.size.x - 44.0).min(900.0), 4.0, AlignItems::Center),
    };
    let line = |(words, _): &(String, _)| {
        El::row()
            .pad(10.0, 5.0)
            .round(8.0)
            .ground(DARK)
            .child(El::fitted(words, 14.0, TEXT, width))
    };
    let newest = lines.iter().skip(lines.len().saturating_sub(count));
    let place = El::screen()
        .gap(4.0)
        .pad(12.0, margin)
        .justify(JustifyContent::End);
    layers.news = Some(
        place
            .with(|node| node.align_items = side)
            .children(newest.map(line)),
    );
}
