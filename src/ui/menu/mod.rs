//! Menus that work the same by keyboard, gamepad, mouse and touch.
//!
//! They are immediate: each frame a screen says what its menu holds, and learns as it adds each
//! item whether that one was chosen.

mod pointers;
mod presses;
mod scroll;

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use bevy::prelude::*;

use super::UiSystems;
use super::devices::Devices;
use super::editor::EditorCommand;
use super::flow::{Flow, Screen};
use super::page::{self, Item, Page, desk, fingers};
use super::space::Space;
use super::tree::{El, Layers};
use super::viewer::ViewerCommand;
use crate::net::Phrase;
use crate::view::sound::Sound;
use pointers::{follow_drag, read_clicks, read_hover_and_wheel};
pub use presses::{KEYS, is_shortcut, press_of};
use presses::{read_gamepads, read_keys};
use scroll::Scroll;

/// Something that the player did to a menu.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Press {
    Up,
    Down,
    Left,
    Right,
    Choose,
    /// The gamepad's B.
    Back,
    /// Escape or Start, which goes back too, and in a match opens the menu.
    Escape,
    /// A pointer came to the item with this index.
    Point(usize),
    Type(String),
    Erase,
    Paste,
    /// A click on a time trial's button.
    Restart,
    Chat,
    Say(Phrase),
    /// A click on one of the replay viewer's.
    Viewer(ViewerCommand),
    /// Or on one of the editor's.
    Editor(EditorCommand),
}

/// What a click on a node means.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Item(usize),
    Previous(usize),
    Next(usize),
    ScrollUp,
    ScrollDown,
    /// Opens the menu, or goes back.
    Escape,
    Restart,
    /// Opens or closes the quick-chat phrases.
    Chat,
    Say(Phrase),
    Viewer(ViewerCommand),
    Editor(EditorCommand),
    Timeline,
    Overlay(super::overlay::OverlayCommand),
    /// The background of a panel. A click on it does nothing, and does not reach the pitch.
    Backing,
    /// The background of something that a finger scrolls.
    Scrolling,
}

impl Target {
    /// Whether pressing it does something.
    pub fn is_control(self) -> bool {
        !matches!(self, Self::Backing | Self::Scrolling)
    }
}

#[derive(Resource, Default)]
pub struct Menu {
    /// Presses are queued and taken one per frame, so that each reaches the screen that the one
    /// before led to.
    waiting: VecDeque<Press>,
    /// The same for pointers. These are dropped when the screen changes, because they were aimed
    /// at the old one.
    pointed: VecDeque<Press>,
    held: Option<(Target, Vec2)>,
    press: Option<Press>,
    page: Option<Page>,
    screen: Screen,
    selected: usize,
    first_visible: usize,
    scroll: Scroll,
    space: Space,
    /// The last frame's number of items, and of items in a row.
    shape: (usize, usize),
    /// Where each screen was left: its selected item, and how far it was scrolled.
    remembered: BTreeMap<Screen, (usize, f32)>,
}

impl Menu {
    /// This frame's press.
    pub fn press(&self) -> Option<&Press> {
        self.press.as_ref()
    }

    /// What a pointer went down on and has not let go of, and where in the window it is now.
    pub fn held(&self) -> Option<(Target, Vec2)> {
        self.held
    }

    /// Whether the player wants to go back. Only a page that asks this shows the prompt for it.
    pub fn is_dismissed(&mut self) -> bool {
        if let Some(page) = &mut self.page {
            page.can_go_back = true;
        }
        matches!(self.press, Some(Press::Back | Press::Escape))
    }

    /// Drops every press so far, for a screen that is reading the keys itself.
    pub fn ignore_presses(&mut self) {
        (self.press, self.held) = (None, None);
        self.waiting.clear();
        self.pointed.clear();
    }

    pub fn selected(&self) -> usize {
        self.selected
    }

    /// The items that are in view, or nearly.
    pub fn visible(&self) -> Range<usize> {
        let at_a_desk = self.first_visible..self.first_visible + Page::VISIBLE_ITEMS;
        self.space
            .pick(at_a_desk, fingers::rows_near(self.scrolled(), self.space))
    }

    /// How far a finger has scrolled this screen.
    pub fn scrolled(&self) -> f32 {
        self.scroll.offset
    }

    pub fn space(&self) -> Space {
        self.space
    }

    /// The width of the items, and so of a footer.
    pub fn list_width(&self) -> f32 {
        page::widths(self.space)[0]
    }

    /// The width of whatever goes beside the items.
    pub fn aside_width(&self) -> f32 {
        page::widths(self.space)[1]
    }

    /// How many items this frame's page has so far.
    pub fn item_count(&self) -> usize {
        self.page.as_ref().map_or(0, |page| page.items.len())
    }

    pub fn select(&mut self, index: usize) {
        self.selected = index;
    }

    /// Starts this frame's page.
    pub fn open(&mut self, page: Page) {
        self.page = Some(page);
    }

    fn add(&mut self, item: Item) -> Option<&Press> {
        let items = &mut self.page.get_or_insert_default().items;
        items.push(item);
        self.press
            .as_ref()
            .filter(|_| self.selected + 1 == items.len())
    }

    /// Adds an item that does something, with a `value` beside it. Returns whether it was chosen.
    pub fn entry(&mut self, label: impl Into<String>, value: impl Into<String>) -> bool {
        self.add(Item::new(label.into(), value.into(), false)) == Some(&Press::Choose)
    }

    /// Adds an item that does something. Returns whether it was chosen.
    pub fn button(&mut self, label: impl Into<String>) -> bool {
        self.entry(label, "")
    }

    /// Puts a disc of `colour` on the item that was just added.
    pub fn badge(&mut self, colour: Color) {
        let item = self.page.as_mut().and_then(|page| page.items.last_mut());
        item.into_iter().for_each(|item| item.badge = Some(colour));
    }

    /// Adds the last item, which Escape and B choose too.
    pub fn exit(&mut self, label: &str) -> bool {
        self.button(label) | self.is_dismissed()
    }

    /// Adds an item that steps `value` through `choices`, and from the last round to the first.
    pub fn choice<T: Copy + PartialEq>(
        &mut self,
        label: &str,
        value: &mut T,
        choices: &[T],
        describe: impl Fn(T) -> String,
    ) {
        let index = choices.iter().position(|choice| choice == value);
        let next = match self.add(Item::new(label.into(), describe(*value), true)) {
            Some(Press::Right | Press::Choose) => index.map_or(0, |index| index + 1),
            Some(Press::Left) => index.unwrap_or(0) + choices.len() - 1,
            _ => return,
        };
        *value = choices[next % choices.len()];
    }

    /// Adds an item that steps `value` through rising `amounts`, and stops at each end.
    pub fn amount<T: Copy + Ord>(
        &mut self,
        label: &str,
        value: &mut T,
        amounts: &[T],
        describe: impl Fn(T) -> String,
    ) {
        let next = match self.add(Item::new(label.into(), describe(*value), true)) {
            Some(Press::Right | Press::Choose) => amounts.iter().find(|&&it| it > *value),
            Some(Press::Left) => amounts.iter().rfind(|&&it| it < *value),
            _ => None,
        };
        *value = *next.unwrap_or(value);
    }

    /// Adds an item that is on or off.
    pub fn switch(&mut self, label: &str, value: &mut bool) {
        self.choice(label, value, &[false, true], |is_on| {
            if is_on { "On" } else { "Off" }.into()
        });
    }

    /// Puts `el` beside the items.
    pub fn aside(&mut self, el: El) {
        self.page.get_or_insert_default().aside = Some(el);
    }

    /// Takes the next press, and moves the selection by it. Returns what that should sound like.
    fn advance(&mut self, screen: Screen) -> Option<Sound> {
        self.press = None;
        if screen != self.screen {
            self.pointed.clear();
            self.held = None;
            self.remembered
                .insert(self.screen, (self.selected, self.scroll.offset));
            let keeps_place = matches!(screen, Screen::Title | Screen::Settings | Screen::Host)
                || matches!(screen, Screen::Replays | Screen::Trials)
                || matches!(screen, Screen::Lobby | Screen::Internet | Screen::Career)
                    && matches!(
                        self.screen,
                        Screen::Options | Screen::Players | Screen::Typing
                    );
            let remembered = self.remembered.get(&screen).filter(|_| keeps_place);
            let (selected, scrolled) = remembered.copied().unwrap_or_default();
            (self.screen, self.selected, self.first_visible) = (screen, selected, 0);
            self.scroll = Scroll::at(scrolled);
            return None;
        }
        if screen == Screen::Match {
            let mut presses = self.waiting.drain(..).chain(self.pointed.drain(..));
            self.press = presses.find(|press| {
                matches!(
                    press,
                    Press::Escape | Press::Restart | Press::Chat | Press::Say(_)
                )
            });
            return None;
        }
        self.press = (self.waiting.pop_front()).or_else(|| self.pointed.pop_front());
        if screen.has_shortcuts() {
            return None;
        }
        let (count, columns) = (self.shape.0.max(1), self.shape.1.max(1));
        let slots = count.next_multiple_of(columns);
        let moved = match self.press.as_ref()? {
            Press::Up => self.selected + slots - columns,
            Press::Down => self.selected + columns,
            Press::Left if columns > 1 => self.selected + slots - 1,
            Press::Right if columns > 1 => self.selected + 1,
            Press::Point(index) => *index,
            Press::Choose => return Some(Sound::MenuChoose),
            _ => return Some(Sound::MenuMove),
        };
        let before = std::mem::replace(&mut self.selected, (moved % slots).min(count - 1));
        if !matches!(self.press, Some(Press::Point(_))) {
            self.scroll
                .reveal((self.selected / columns) as f32 * fingers::ROW);
        }
        (before != self.selected).then_some(Sound::MenuMove)
    }
}

pub fn plugin(app: &mut App) {
    let pointers = (
        follow_drag,
        read_clicks,
        read_hover_and_wheel,
        scroll::glide,
    )
        .chain();
    let reading = (read_keys, read_gamepads, pointers, read).chain();
    app.init_resource::<Menu>()
        .add_systems(Update, reading.in_set(UiSystems::Read))
        .add_systems(Update, describe.in_set(UiSystems::Describe));
}

pub fn read(
    mut menu: ResMut<Menu>,
    (flow, space): (Res<Flow>, Res<Space>),
    mut sounds: MessageWriter<Sound>,
) {
    menu.space = *space;
    sounds.write_batch(menu.advance(flow.screen));
}

fn describe(mut menu: ResMut<Menu>, devices: Res<Devices>, mut layers: ResMut<Layers>) {
    let Some(page) = menu.page.take() else {
        return;
    };
    menu.shape = (page.items.len(), page.columns());
    menu.selected = menu.selected.min(page.items.len().saturating_sub(1));
    let lowest = (menu.selected + 1).saturating_sub(Page::VISIBLE_ITEMS);
    let highest = menu
        .selected
        .min(page.items.len().saturating_sub(Page::VISIBLE_ITEMS));
    menu.first_visible = menu.first_visible.clamp(lowest, highest);
    let keys = devices
        .gamepad_in_use()
        .map_or(["↑ ↓ ← →", "Enter", "Esc"], |make| {
            [
                "D-pad",
                make.label(GamepadButton::South),
                make.label(GamepadButton::East),
            ]
        });
    layers.menu = Some(match menu.space.is_for_fingers {
        true => fingers::describe(
            page,
            menu.selected,
            (menu.scrolled(), menu.scroll.part_in_view()),
            menu.space,
        ),
        false => desk::describe(page, menu.selected, menu.first_visible, keys),
    });
}
