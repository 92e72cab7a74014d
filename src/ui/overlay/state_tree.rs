//! The state as a tree that folds and scrolls, with what differs from the confirmed state marked.

use std::collections::BTreeSet;

use bevy::prelude::*;

use super::OverlayCommand;
use crate::replay::Fields;
use crate::sim::State;
use crate::ui::menu::Target;
use crate::ui::theme::{ACCENT, DARK, DIM, RAISED, TEXT};
use crate::ui::tree::El;
use crate::view::typeface::legible;

const ROOT: &str = "state";
/// A shut branch shows its values if it has no more than this, as a vector has.
const PREVIEWED: usize = 3;
const VALUE_CHARS: usize = 20;
const VALUE_WIDTH: f32 = 66.0;

pub struct StateTree {
    /// The paths of the branches that are open.
    opened: BTreeSet<String>,
    lines: Vec<TreeRow>,
    /// The first line in view, and how many fit.
    first: usize,
    room: usize,
}

struct TreeRow {
    path: String,
    label: String,
    depth: usize,
    is_branch: bool,
    value: String,
    /// Present if the confirmed state differs here. It is empty for a branch.
    confirmed: Option<String>,
}

impl Default for StateTree {
    fn default() -> Self {
        Self {
            opened: BTreeSet::from([ROOT.into()]),
            lines: Vec::new(),
            first: 0,
            room: 1,
        }
    }
}

impl StateTree {
    pub const LINE_HEIGHT: f32 = 17.0;

    pub fn len(&self) -> usize {
        self.lines.len()
    }

    /// Takes in this frame's states, and how many lines there is room for.
    pub fn update(&mut self, [state, confirmed]: [&State; 2], room: usize) {
        let fields = Fields::of(state);
        let confirmed = (confirmed != state).then(|| Fields::of(confirmed));
        self.lines.clear();
        self.add(ROOT.into(), ROOT.into(), 0, &fields, confirmed.as_ref());
        self.room = room;
        self.scroll(0);
    }

    fn add(
        &mut self,
        path: String,
        label: String,
        depth: usize,
        fields: &Fields,
        confirmed: Option<&Fields>,
    ) {
        let (parts, is_open) = (fields.parts(), self.opened.contains(&path));
        let confirmed = confirmed.filter(|&confirmed| confirmed != fields);
        let whole = |fields: &Fields| match parts.len() {
            0 => fields.to_string(),
            _ => String::new(),
        };
        self.lines.push(TreeRow {
            path: path.clone(),
            label,
            depth,
            is_branch: !parts.is_empty(),
            value: (preview(&parts).filter(|_| !is_open)).unwrap_or_else(|| whole(fields)),
            confirmed: confirmed.map(whole),
        });
        if is_open {
            let others = confirmed.map(Fields::parts).unwrap_or_default();
            for (label, part) in parts {
                let other = others.iter().find(|it| it.0 == label).map(|it| it.1);
                self.add(format!("{path}.{label}"), label, depth + 1, part, other);
            }
        }
    }

    fn is_open(&self, line: &TreeRow) -> bool {
        self.opened.contains(&line.path)
    }

    pub fn open(&mut self, index: usize) {
        let branch = self.lines.get(index).filter(|line| line.is_branch);
        self.opened.extend(branch.map(|line| line.path.clone()));
    }

    /// Opens a branch that is shut, or shuts one that is open.
    pub fn fold(&mut self, index: usize) {
        let line = self.lines.get(index);
        if !line.is_some_and(|line| self.opened.remove(&line.path)) {
            self.open(index);
        }
    }

    /// Shuts this line, or else the branch that it is in. Returns the index of the one it shut.
    pub fn shut_around(&mut self, index: usize) -> usize {
        let Some(line) = self.lines.get(index) else {
            return index;
        };
        let reach = line.depth + usize::from(self.is_open(line));
        let branch = self.lines[..=index].iter().rposition(|it| it.depth < reach);
        let branch = branch.unwrap_or(index);
        self.opened.remove(&self.lines[branch].path);
        self.reveal(branch);
        branch
    }

    pub fn scroll(&mut self, lines: isize) {
        let last = self.len().saturating_sub(self.room);
        self.first = self.first.saturating_add_signed(lines).min(last);
    }

    /// Scrolls no further than it takes to have this line in view.
    pub fn reveal(&mut self, index: usize) {
        self.first = (self.first).clamp((index + 1).saturating_sub(self.room), index);
    }

    pub fn describe(&self, cursor: Option<usize>) -> El {
        let in_view = self.lines.iter().enumerate().skip(self.first);
        let lines = in_view.take(self.room).map(|(index, line)| {
            let is_chosen = cursor == Some(index);
            (self.describe_line(line))
                .ground(if is_chosen { RAISED } else { Color::NONE })
                .target(Target::Overlay(OverlayCommand::Fold(index)))
        });
        let share = |lines: usize| percent(100.0 * lines as f32 / self.len() as f32);
        let bar = (self.len() > self.room).then(|| {
            let thumb = (El::default().width(3.0).round(1.5).ground(DIM))
                .with(|node| (node.top, node.height) = (share(self.first), share(self.room)));
            let track = El::default().height(self.room as f32 * Self::LINE_HEIGHT);
            track.ground(DARK).child(thumb)
        });
        let lines = El::column().children(lines);
        let lines = lines.with(|node| (node.flex_grow, node.min_width) = (1.0, px(0)));
        El::default().gap(3.0).child(lines).children(bar)
    }

    fn describe_line(&self, line: &TreeRow) -> El {
        let sign = match (line.is_branch, self.is_open(line)) {
            (false, _) => "",
            (true, false) => "►",
            (true, true) => "▼",
        };
        let sign = (El::text(sign, 8.0, DIM).width(12.0))
            .with(|node| node.margin.left = px(9 * line.depth as u32));
        let ink = line.confirmed.as_ref().map_or(TEXT, |_| ACCENT);
        // A long name gives way to the values.
        let label = El::clipped(El::text(&line.label, 12.0, ink));
        let [confirmed, value] = match line.confirmed.as_deref() {
            Some(_) if line.depth == 0 => ["confirmed", "predicted"],
            confirmed => [confirmed.unwrap_or_default(), &line.value],
        };
        let words = |words, ink| El::text(legible(words, VALUE_CHARS), 12.0, ink);
        let value = (El::row().justify(JustifyContent::End))
            .with(|node| (node.min_width, node.flex_shrink) = (px(VALUE_WIDTH), 0.0))
            .child(words(value, ink));
        let row = El::row().height(Self::LINE_HEIGHT).pad(4.0, 0.0);
        row.children([sign, label, words(confirmed, DIM), value])
    }
}

/// A few values on one line, with less of their fractions.
fn preview(parts: &[(String, &Fields)]) -> Option<String> {
    let is_flat = || parts.iter().all(|it| matches!(it.1, Fields::Single(_)));
    let short = |(_, value): &(_, &Fields)| {
        let text = value.to_string();
        let fraction = text.parse::<f64>().ok().filter(|_| text.contains('.'));
        fraction.map_or(text, |number| format!("{number:.2}"))
    };
    ((1..=PREVIEWED).contains(&parts.len()) && is_flat())
        .then(|| Vec::from_iter(parts.iter().map(short)).join(", "))
}
