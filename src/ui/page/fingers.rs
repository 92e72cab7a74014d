//! A menu for a phone or a tablet: tall rows that scroll, in one column or two.

use std::ops::Range;

use bevy::prelude::*;

use super::{Item, KEYS_IN_A_ROW, Layout, Page, badge, colours, key, masthead};
use crate::ui::menu::Target;
use crate::ui::space::{FINGERTIP, Space};
use crate::ui::theme::{ACCENT, DARK, DIM, PANEL, RAISED, TEXT, button};
use crate::ui::tree::El;
use crate::view::typeface::text_width;

/// From the top of one row to the top of the next.
pub const ROW: f32 = 50.0;
const GAP: f32 = 4.0;
const MARGIN: f32 = 12.0;
const WIDEST_COLUMN: f32 = 520.0;
const TEXT_SIZE: f32 = 16.0;
/// A wide letter of the headings' font, in ems.
const HEADING_EMS: f32 = 0.68;

/// The width of the list, and of whatever a screen puts beside or under it.
pub fn column_width(space: Space) -> f32 {
    let columns = if space.is_narrow() { 1.0 } else { 2.0 };
    ((space.size.x - MARGIN) / columns - MARGIN)
        .min(WIDEST_COLUMN)
        .floor()
}

/// The rows that may be in view. A list can have thousands, so only these are laid out. It starts
/// a screen early, because the note above the list is of unknown height.
pub fn rows_near(scrolled: f32, space: Space) -> Range<usize> {
    let row = |down: f32| (down / ROW) as usize;
    row(scrolled - space.size.max_element())..row(scrolled + space.size.y) + 1
}

pub fn describe(
    page: Page,
    selected: usize,
    (scrolled, part_in_view): (f32, Option<Range<f32>>),
    space: Space,
) -> El {
    let column = column_width(space);
    let has_two_columns = page.aside.is_some() && !space.is_narrow();
    let width = match has_two_columns {
        true => 2.0 * column + MARGIN,
        false => (space.size.x - 2.0 * MARGIN).min(WIDEST_COLUMN),
    };
    let (count, items) = (page.items.len(), page.items.into_iter().enumerate());
    let body = match page.layout {
        Layout::Title => return title(items, selected, space),
        Layout::Keys => {
            let across = (width / (FINGERTIP + GAP))
                .floor()
                .min(KEYS_IN_A_ROW as f32);
            let side = ((width + GAP) / across - GAP).floor();
            let keys = items.map(|(index, item)| key(item.label, index, index == selected, side));
            El::row().gap(GAP).wrapping().children(keys)
        }
        Layout::Panel => {
            let near = rows_near(scrolled, space);
            let near = near.start.min(count)..near.end.min(count);
            let blank = |rows: usize| El::default().height(rows as f32 * ROW).rigid();
            let width = if has_two_columns { column } else { width };
            let rows = items.skip(near.start).take(near.len());
            let list = (El::column().width(width).child(blank(near.start)))
                .children(rows.map(|(index, item)| row(item, index, index == selected, width)))
                .child(blank(count - near.end));
            let aside = page.aside.map(|aside| aside.width(column));
            match has_two_columns {
                true => El::default()
                    .gap(MARGIN)
                    .child(list.children(page.footer))
                    .children(aside),
                false => El::column()
                    .gap(MARGIN)
                    .child(list)
                    .children(aside)
                    .children(page.footer),
            }
        }
    };
    let note = (!page.note.is_empty()).then(|| El::paragraph(page.note, 15.0, ACCENT, width));
    let content = El::column()
        .gap(8.0)
        .width(width)
        .children(note)
        .child(body);

    let back = page.can_go_back.then(|| button("←", Target::Escape));
    let room = width
        - if page.can_go_back {
            FINGERTIP + MARGIN
        } else {
            0.0
        };
    let size = (room / (HEADING_EMS * page.title.chars().count() as f32)).clamp(14.0, 28.0);
    let head = El::row()
        .gap(MARGIN)
        .height(FINGERTIP)
        .rigid()
        .children(back);
    let panel = (El::column()
        .gap(6.0)
        .pad(MARGIN, 8.0)
        .round(14.0)
        .ground(PANEL))
    .with(|node| node.max_height = percent(100))
    .child(head.child(El::heading(&page.title, size.floor(), TEXT)))
    .child(El::scrolling(content, scrolled))
    .children(part_in_view.map(scroll_bar));
    let screen = El::screen().justify(JustifyContent::Center);
    screen.ground(DARK.with_alpha(0.55)).child(panel)
}

/// It only shows that there is more. A finger drags the list itself.
fn scroll_bar(part: Range<f32>) -> El {
    El::default()
        .width(4.0)
        .round(2.0)
        .ground(DIM)
        .with(|node| {
            (node.position_type, node.right, node.min_height) =
                (PositionType::Absolute, px(4), px(12));
            (node.top, node.height) = (
                percent(4.0 + 92.0 * part.start),
                percent(92.0 * (part.end - part.start)),
            );
        })
}

fn row(item: Item, index: usize, is_selected: bool, width: f32) -> El {
    let ((ground, ink), target) = (colours(is_selected, RAISED), item.target(index));
    let arrows =
        [("←", Target::Previous(index)), ("→", Target::Next(index))].map(|(words, target)| {
            let arrow = El::row()
                .justify(JustifyContent::Center)
                .rigid()
                .target(target);
            item.has_arrows
                .then(|| arrow.child(El::text(words, 20.0, ink)))
        });
    let room = width
        - 2.0 * MARGIN
        - 28.0
        - if item.has_arrows {
            2.0 * FINGERTIP - MARGIN
        } else {
            0.0
        };
    let is_one_line =
        text_width(&item.label, TEXT_SIZE) + text_width(&item.value, TEXT_SIZE) < room;
    let value_ink = if is_selected { DARK } else { DIM };
    let label = El::text(item.label, TEXT_SIZE, ink);
    let row = (El::row()
        .height(ROW - GAP)
        .round(9.0)
        .rigid()
        .ground(ground)
        .target(target))
    .with(|node| {
        node.margin.bottom = px(GAP);
        node.padding =
            UiRect::left(px(MARGIN)).with_right(px(if item.has_arrows { 0.0 } else { MARGIN }));
    })
    .children(item.badge.map(badge));
    let [previous, next] = arrows;
    if is_one_line || item.value.is_empty() {
        let value = El::text(item.value, TEXT_SIZE, value_ink);
        row.child(El::clipped(label))
            .children(previous)
            .child(value)
            .children(next)
    } else {
        let both = El::column().children([label, El::text(item.value, 14.0, value_ink)]);
        row.child(El::clipped(both))
            .children(previous)
            .children(next)
    }
}

fn title(items: impl Iterator<Item = (usize, Item)>, selected: usize, space: Space) -> El {
    let width = (space.size.x - 2.0 * MARGIN).min(340.0);
    let entry = |(index, item): (usize, Item)| {
        let (ground, ink) = colours(index == selected, RAISED);
        let entry = El::row()
            .width((width - GAP) / 2.0 - 1.0)
            .height(ROW - GAP)
            .round(9.0);
        (entry
            .justify(JustifyContent::Center)
            .ground(ground)
            .target(Target::Item(index)))
        .child(El::heading(&item.label, 19.0, ink))
    };
    let entries = El::row()
        .gap(GAP)
        .width(width)
        .wrapping()
        .children(items.map(entry));
    let panel = (El::column().gap(10.0).justify(JustifyContent::Center))
        .ground(DARK.with_alpha(0.985))
        .with(|node| node.align_items = AlignItems::Center)
        .children([
            masthead(((space.size.y - 268.0) / 1.6).clamp(32.0, 54.0)),
            entries,
        ]);
    let panel = match space.is_narrow() && space.size.x < space.size.y {
        true => panel.pad(0.0, 20.0).with(|node| node.width = percent(100)),
        false => (panel.pad(MARGIN, 0.0))
            .with(|node| (node.height, node.align_self) = (percent(100), AlignSelf::Start)),
    };
    El::screen().justify(JustifyContent::End).child(panel)
}
