//! How deep each frame of the last few seconds rolled back, and which frames stalled.

use std::collections::VecDeque;
use std::time::Duration;

use bevy::prelude::*;

use crate::drive::{Presentation, SessionHealth};
use crate::net::{RUN_AHEAD_TICKS, TICK};
use crate::ui::theme::{ACCENT, BAD, DARK, DIM, RAISED};
use crate::ui::tree::El;

/// How much time the graph covers. It is game time, so the graph stands still when play does.
const SPAN: Duration = Duration::from_secs(4);
const PLOT_HEIGHT: f32 = 48.0;
/// The ticks between two lines of the grid.
const GRID_TICKS: usize = 4;

#[derive(Default)]
pub struct Graph {
    /// The oldest first. A frame with nothing to show has none.
    bars: VecDeque<Bar>,
    /// [`SessionHealth::stalled`] on the last frame.
    stalled: Option<u32>,
}

struct Bar {
    ended: Duration,
    lasted: Duration,
    rollback: u32,
    stalled: u32,
}

impl Graph {
    pub const HEIGHT: f32 = PLOT_HEIGHT + 20.0;

    /// Takes in this frame.
    pub fn record(
        &mut self,
        presentation: &Presentation,
        health: &SessionHealth,
        time: &Time<Virtual>,
    ) {
        let before = self.stalled.replace(health.stalled);
        let stalled = before.map_or(0, |before| health.stalled.saturating_sub(before));
        self.bars.retain(|bar| time.elapsed() - bar.ended < SPAN);
        self.bars
            .extend((presentation.rollback + stalled > 0).then_some(Bar {
                ended: time.elapsed(),
                lasted: time.delta().max(TICK),
                rollback: presentation.rollback,
                stalled,
            }));
    }

    pub fn describe(&self, now: Duration) -> El {
        let deepest = self.bars.iter().map(|bar| bar.rollback).max().unwrap_or(0);
        let stalled: u32 = self.bars.iter().map(|bar| bar.stalled).sum();
        // A rollback is seldom deeper than this, and a stall must show above it.
        let top = deepest.max(RUN_AHEAD_TICKS) + GRID_TICKS as u32;
        let share = |time: Duration| percent(100.0 * time.div_duration_f32(SPAN));
        let up = |ticks: u32| px(PLOT_HEIGHT * ticks as f32 / top as f32);
        let placed = || El::default().with(|node| node.position_type = PositionType::Absolute);

        let grid = (0..top).step_by(GRID_TICKS).skip(1).map(|ticks| {
            let line = placed().height(1.0).ground(RAISED);
            line.with(|node| (node.width, node.bottom) = (percent(100), up(ticks)))
        });
        let bar = |bar: &Bar, ticks, colour| {
            placed().ground(colour).with(|node| {
                (node.right, node.width) = (share(now - bar.ended), share(bar.lasted));
                (node.bottom, node.height) = (px(0), up(ticks));
            })
        };
        let stalls = self.bars.iter().filter(|it| it.stalled > 0);
        let rollbacks = self.bars.iter().filter(|it| it.rollback > 0);
        let plot = (El::default().height(PLOT_HEIGHT).ground(DARK))
            .with(|node| node.overflow = Overflow::clip())
            .children(grid)
            .children(stalls.map(|it| bar(it, top, BAD)))
            .children(rollbacks.map(|it| bar(it, it.rollback, ACCENT)));

        let figure = |name, count: u32, ink| {
            El::text(
                format!("{name} {count}"),
                12.0,
                if count > 0 { ink } else { DIM },
            )
        };
        let legend = El::row().height(20.0).gap(10.0).children([
            El::text(format!("Rollback, {} s", SPAN.as_secs()), 12.0, DIM),
            El::spring(),
            figure("deepest", deepest, ACCENT),
            figure("stalled", stalled, BAD),
        ]);
        El::column().children([legend, plot])
    }
}
