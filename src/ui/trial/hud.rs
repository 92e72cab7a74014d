//! Over a run: the timer, the splits, and what to do.

use bevy::prelude::*;

use super::{Attempt, restart_keys, why_not_counted};
use crate::drive::Presentation;
use crate::replay::Replay;
use crate::sim::{Run, RunStatus, Ticks};
use crate::trial::{Bests, Clock, Gap, Medal, Split};
use crate::ui::Settings;
use crate::ui::devices::Devices;
use crate::ui::hud::{menu_button, pill, pill_width, top_middle};
use crate::ui::menu::Target;
use crate::ui::space::Space;
use crate::ui::theme::{
    ACCENT, BAD, DARK, DIM, GOOD, PANEL, RAISED, TEXT, button, capitalised, prompt,
};
use crate::ui::tree::{El, Layers};
use crate::view::typeface::legible;

const WIDTH: f32 = 236.0;

pub fn describe(
    (presentation, solo, attempt): (
        Res<Presentation>,
        Res<crate::drive::Solo>,
        Option<Res<Attempt>>,
    ),
    (settings, devices, space): (Res<Settings>, Res<Devices>, Res<Space>),
    mut layers: ResMut<Layers>,
) {
    let Some(run) = presentation.state().run(&presentation.setup) else {
        return;
    };
    let is_timed = !run.trial().is_endless();
    let nothing = Bests::new(run.trial().clone());
    let target = attempt.as_ref().map_or(&nothing, |attempt| &attempt.target);
    let key = match (devices.gamepad_in_use(), restart_keys(&settings).next()) {
        (Some(make), _) => make.label(GamepadButton::Select).into(),
        (None, key) => key.map_or("Click".into(), |key| devices.key_label(key)),
    };
    let (space, restart) = (*space, prompt(key, "Restart", 1.0).pad(8.0, 4.0).round(8.0));
    let restart = space.pick(
        restart.ground(PANEL).target(Target::Restart),
        button("Restart", Target::Restart),
    );
    let buttons = El::row().gap(6.0).child(menu_button(space));
    // On a phone they would cover the course. The menu has them.
    let standing = attempt
        .as_ref()
        .filter(|_| !space.is_for_fingers && is_timed)
        .map(|it| standing(it, &run));
    let left = El::corner(AlignItems::Start)
        .child(buttons.children(attempt.is_some().then_some(restart)))
        .children(standing);
    let right = El::corner(AlignItems::End).children(is_timed.then(|| splits(target, &run, space)));

    let course = run.course();
    let advice = match run.status() {
        _ if !solo.has_begun() => Some(crate::ui::hud::READY.into()),
        RunStatus::Waiting if is_timed => Some(format!(
            "{}: the clock starts when you do",
            legible(&course.title, 32)
        )),
        _ => None,
    };
    let instruction = (run.passed_on_course() == 0 && !course.instruction.is_empty()).then(|| {
        let words = El::fitted(
            legible(&course.instruction, 120),
            space.pick(17.0, 14.0),
            TEXT,
            pill_width(space),
        );
        El::row()
            .pad(14.0, 6.0)
            .round(8.0)
            .ground(DARK)
            .child(words)
    });
    let notes = [
        advice,
        why_not_counted(solo.replay()).map(Into::into),
        pauses(solo.replay()),
    ];
    // Along the bottom, it keeps above the hints or the thumbs.
    let bottom = space.pick(56.0, if space.is_narrow() { 190.0 } else { 0.0 });
    let middle = top_middle(space)
        .child(match is_timed {
            true => timer(&run, target.gap(&run), space),
            false => pill(format!("Goals: {}", presentation.state().score[0]), space),
        })
        .children(notes.into_iter().flatten().map(|it| pill(it, space)))
        .child(El::spring())
        .children(instruction.map(|it| it.with(|node| node.margin.bottom = px(bottom))));
    layers.hud = Some(El::screen().children([left, right, middle]));
}

/// The clock, and how it stands against another run's.
pub fn timer(run: &Run, gap: Option<Gap>, space: Space) -> El {
    let scale = space.pick(1.0, 0.7);
    let ink = if run.time().is_some() { ACCENT } else { TEXT };
    // Each digit has a box of its own, so that the clock does not jitter.
    let time = Clock(run.elapsed()).to_string();
    let digits = time.chars().map(|digit| {
        let width = if digit.is_ascii_digit() { 28.0 } else { 13.0 };
        let cell = El::row()
            .width(width * scale)
            .justify(JustifyContent::Center);
        cell.child(El::heading(&digit.to_string(), 44.0 * scale, ink))
    });
    let gap =
        gap.map(|gap| El::text(gap.to_string(), 20.0 * scale, gap_colour(gap)).width(66.0 * scale));
    (El::row()
        .gap(14.0 * scale)
        .height(54.0 * scale)
        .pad(18.0 * scale, 0.0)
        .rigid()
        .round(13.0))
    .ground(DARK)
    .child(El::row().children(digits))
    .children(gap)
}

fn gap_colour(gap: Gap) -> Color {
    match gap {
        Gap { size: Ticks(0), .. } => TEXT,
        Gap { is_ahead: true, .. } => GOOD,
        Gap { .. } => BAD,
    }
}

/// The splits around the next checkpoint.
pub fn splits(target: &Bests, run: &Run, space: Space) -> El {
    // More would cover the course. A phone has only the last one that was passed.
    let (most, ahead) = space.pick((5, 2), (1, 0));
    let (table, next) = (target.table(run.splits()), run.splits().len());
    let first = (next + ahead).min(table.len()).saturating_sub(most);
    let lines = table.iter().enumerate().skip(first).take(most);
    let lines = lines.map(|(index, split)| {
        split_line(&split.name, split).ground(if index == next { RAISED } else { PANEL })
    });
    let count = format!("{next} / {}", table.len());
    panel()
        .width(space.pick(WIDTH, 204.0))
        .pad(space.pick(6.0, 0.0), space.pick(6.0, 0.0))
        .child(figure(&legible(&run.course().title, 18), count, DIM))
        .children(lines)
}

/// A checkpoint's time, or until there is one the time to beat. A best segment is in gold.
pub fn split_line(name: &str, split: &Split) -> El {
    let cell = |words: String, ink| {
        let cell = El::row().width(58.0).justify(JustifyContent::End);
        cell.child(El::text(words, 15.0, ink))
    };
    let ink = if split.time.is_some() { TEXT } else { DIM };
    let gap_ink = match split.gap {
        _ if split.is_best_segment => ACCENT,
        gap => gap.map_or(DIM, gap_colour),
    };
    El::row().height(22.0).pad(6.0, 0.0).round(5.0).children([
        El::clipped(El::text(name, 15.0, ink)),
        cell(
            split.gap.map(|it| it.to_string()).unwrap_or_default(),
            gap_ink,
        ),
        cell(time(split.time.or(split.best)), ink),
    ])
}

/// The times to aim at.
fn standing(attempt: &Attempt, run: &Run) -> El {
    let (trial, bests) = (&attempt.trial, attempt.records.bests());
    let rival = (attempt.rival.as_ref())
        .map(|(ghost, name)| figure(name, time(ghost.result().time()), super::RIVAL_GHOST));
    let medal = Medal::next(trial, bests.time())
        .map(|(medal, due)| figure(&capitalised(medal), time(Some(due)), medal_colour(medal)));
    panel()
        .width(190.0)
        .children(rival)
        .child(figure("Your best", time(bests.time()), TEXT))
        .child(figure("Sum of best", time(bests.sum_of_best()), DIM))
        .child(figure("Best possible", time(bests.best_possible(run)), DIM))
        .children(medal)
}

fn panel() -> El {
    let panel = El::column().width(WIDTH).pad(6.0, 6.0);
    panel.round(10.0).ground(PANEL)
}

/// A line with a name at one end and a value at the other.
pub fn figure(name: &str, value: String, ink: Color) -> El {
    let [name, value] = [name.into(), value].map(|words| El::text(words, 15.0, ink));
    (El::row().height(22.0).pad(6.0, 0.0)).children([name, El::spring(), value])
}

pub fn time(time: Option<Ticks>) -> String {
    time.map_or("–".into(), |time| Clock(time).to_string())
}

pub fn medal_colour(medal: Medal) -> Color {
    match medal {
        Medal::Bronze => Color::srgb(0.87, 0.56, 0.33),
        Medal::Silver => Color::srgb(0.8, 0.85, 0.92),
        Medal::Gold => ACCENT,
        Medal::Author => GOOD,
    }
}

/// How often and how long `replay` was paused, if it was.
pub fn pauses(replay: &Replay) -> Option<String> {
    let seconds: f32 = replay.pauses().map(|it| it.1 as f32 / 1000.0).sum();
    match replay.pauses().count() {
        0 => None,
        1 => Some(format!("1 pause, {seconds:.1} s")),
        count => Some(format!("{count} pauses, {seconds:.1} s")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tied_split_is_neither_green_nor_red() {
        let colour = |time| gap_colour(Gap::between(Ticks(time), Ticks(100)));
        assert_eq!([99, 100, 101].map(colour), [GOOD, TEXT, BAD]);
    }
}
