//! A menu for a keyboard, a gamepad or a mouse: a panel with a dozen short rows.

use bevy::prelude::*;

use super::{Item, KEYS_IN_A_ROW, Layout, Page, badge, colours, key, masthead};
use crate::ui::menu::Target;
use crate::ui::theme::{ACCENT, DARK, DIM, PANEL, TEXT, prompt};
use crate::ui::tree::El;

pub const LIST_WIDTH: f32 = 400.0;
pub const ASIDE_WIDTH: f32 = 480.0;
const GAP: f32 = 26.0;

/// `keys` are the names of what moves, chooses and goes back.
pub fn describe(page: Page, selected: usize, first: usize, keys: [&str; 3]) -> El {
    let prompts = keys.into_iter().zip(["Move", "Choose", "Back"]);
    let prompts = prompts.take(if page.can_go_back { 3 } else { 2 });
    let prompts = El::row()
        .gap(18.0)
        .children(prompts.map(|(key, action)| prompt(key, action, 0.7)));
    let items = page.items.into_iter().enumerate();

    let (body, width) = match page.layout {
        Layout::Title => {
            return title(
                items.map(|(n, item)| (item.label, n, n == selected)),
                prompts,
            );
        }
        Layout::Keys => {
            let keys = items.map(|(index, item)| key(item.label, index, index == selected, 62.0));
            let width = KEYS_IN_A_ROW as f32 * 66.0;
            (
                El::row().gap(4.0).width(width).wrapping().children(keys),
                width,
            )
        }
        Layout::Panel => {
            let more =
                |words: &str, target| El::text(words, 13.0, ACCENT).pad(12.0, 1.0).target(target);
            let is_cut_off = first + Page::VISIBLE_ITEMS < items.len();
            let rows = items.skip(first).take(Page::VISIBLE_ITEMS);
            let width = if page.aside.is_some() {
                LIST_WIDTH + GAP + ASIDE_WIDTH
            } else {
                LIST_WIDTH + 160.0
            };
            let list = El::column()
                .with(|node| {
                    (node.flex_grow, node.flex_basis, node.min_width) = (1.0, px(0), px(0))
                })
                .children((first > 0).then(|| more("↑ More", Target::ScrollUp)))
                .children(rows.map(|(index, item)| row(item, index, index == selected)))
                .children(is_cut_off.then(|| more("↓ More", Target::ScrollDown)))
                .children(page.footer);
            let aside = page.aside.map(|aside| aside.width(ASIDE_WIDTH));
            (
                El::default()
                    .gap(GAP)
                    .width(width)
                    .child(list)
                    .children(aside),
                width,
            )
        }
    };
    let note = (!page.note.is_empty()).then(|| El::paragraph(page.note, 17.0, ACCENT, width));
    let panel = El::column()
        .gap(10.0)
        .pad(24.0, 18.0)
        .round(14.0)
        .ground(PANEL);
    let panel = panel
        .child(El::heading(&page.title, 36.0, TEXT))
        .children(note)
        .child(body)
        .child(prompts);
    El::screen()
        .justify(JustifyContent::Center)
        .ground(DARK.with_alpha(0.55))
        .child(panel)
}

fn row(item: Item, index: usize, is_selected: bool) -> El {
    let ((ground, ink), target) = (colours(is_selected, Color::NONE), item.target(index));
    // A steady width keeps the arrows under the mouse as the value changes.
    let value = (El::row().justify(JustifyContent::Center))
        .with(|node| node.min_width = px(if item.has_arrows { 96 } else { 0 }))
        .child(El::text(
            item.value,
            18.0,
            if is_selected { DARK } else { DIM },
        ));
    let arrow = |words, target| {
        item.has_arrows
            .then(|| El::text(words, 19.0, ink).pad(9.0, 3.0).target(target))
    };
    (El::row()
        .height(31.0)
        .round(7.0)
        .ground(ground)
        .target(target))
    .with(|node| {
        node.padding = UiRect::new(
            px(12),
            px(if item.has_arrows { 3 } else { 12 }),
            px(0),
            px(0),
        )
    })
    .children(item.badge.map(badge))
    .child(El::clipped(El::text(item.label, 18.0, ink)))
    .children(arrow("←", Target::Previous(index)))
    .child(value)
    .children(arrow("→", Target::Next(index)))
}

fn title(items: impl Iterator<Item = (String, usize, bool)>, prompts: El) -> El {
    let entry = |(label, index, is_selected): (String, _, _)| {
        let (ground, ink) = colours(is_selected, Color::NONE);
        let entry = El::row()
            .height(39.0)
            .pad(16.0, 0.0)
            .round(9.0)
            .ground(ground);
        entry
            .target(Target::Item(index))
            .child(El::heading(&label, 28.0, ink))
    };
    let side = (El::column()
        .gap(22.0)
        .pad(36.0, 0.0)
        .justify(JustifyContent::Center))
    .with(|node| (node.height, node.align_self) = (percent(100), AlignSelf::Start))
    .ground(DARK.with_alpha(0.985))
    .child(masthead(68.0))
    .child(El::column().children(items.map(entry)))
    .child(prompts);
    El::screen().child(side)
}
