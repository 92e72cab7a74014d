//! A list of choices over the match, worked by keys or a gamepad.
//!
//! It is immediate: each frame a screen says what the list holds, and learns as it adds each item
//! whether that one was chosen. The nodes are rebuilt only when the result differs.

use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::prelude::*;

use super::UiSystems;
use super::theme::{ACCENT, DARK, DIM, PANEL, TEXT, band, text};

/// The items that fit. A longer list scrolls.
const VISIBLE_ITEMS: usize = 15;

/// What was pressed on this frame.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Press {
    Up,
    Down,
    Left,
    Right,
    Choose,
    /// Escape or Start.
    Back,
    Type(String),
    Erase,
}

/// What a menu shows.
#[derive(Clone, Default, PartialEq)]
struct Page {
    title: String,
    subtitle: String,
    /// Each item's label and value.
    items: Vec<(String, String)>,
    selected: usize,
    /// Lines beside the items, each with its colour.
    aside: Vec<(String, Color)>,
}

#[derive(Resource, Default)]
pub struct Menu {
    presses: Vec<Press>,
    page: Option<Page>,
    drawn: Option<Page>,
}

impl Menu {
    /// Whether a menu is on screen.
    pub fn is_open(&self) -> bool {
        self.drawn.is_some()
    }

    pub fn was_pressed(&self, press: &Press) -> bool {
        self.presses.contains(press)
    }

    /// Starts this frame's page.
    pub fn open(&mut self, title: impl Into<String>, subtitle: impl Into<String>) {
        let (mut selected, items) = self
            .drawn
            .as_ref()
            .map_or((0, 1), |p| (p.selected, p.items.len().max(1)));
        for press in &self.presses {
            match press {
                Press::Up => selected = (selected + items - 1) % items,
                Press::Down => selected = (selected + 1) % items,
                _ => {}
            }
        }
        self.page = Some(Page {
            title: title.into(),
            subtitle: subtitle.into(),
            selected,
            ..default()
        });
    }

    /// Adds an item, and returns what was pressed on it.
    pub fn item(&mut self, label: impl Into<String>, value: impl Into<String>) -> &[Press] {
        let page = self.page.get_or_insert_default();
        page.items.push((label.into(), value.into()));
        let is_selected = page.selected + 1 == page.items.len();
        if is_selected && self.drawn.is_some() {
            &self.presses
        } else {
            &[]
        }
    }

    /// Adds an item that does something, and returns whether it was chosen.
    pub fn button(&mut self, label: impl Into<String>) -> bool {
        self.item(label, "").contains(&Press::Choose)
    }

    /// Adds an item that steps `value` through `choices`.
    pub fn choice<T: Copy + PartialEq>(
        &mut self,
        label: &str,
        value: &mut T,
        choices: &[T],
        describe: impl Fn(T) -> String,
    ) {
        for press in self.item(label, format!("‹ {} ›", describe(*value))) {
            let index = choices.iter().position(|choice| choice == value);
            let next = match press {
                Press::Right | Press::Choose => index.map_or(0, |index| index + 1),
                Press::Left => index.unwrap_or(0) + choices.len() - 1,
                _ => continue,
            };
            *value = choices[next % choices.len()];
        }
    }

    /// Adds a line beside the items.
    pub fn aside(&mut self, line: impl Into<String>, colour: Color) {
        self.page
            .get_or_insert_default()
            .aside
            .push((line.into(), colour));
    }
}

#[derive(Component)]
struct Root;

pub fn plugin(app: &mut App) {
    app.init_resource::<Menu>().add_systems(
        Update,
        (read.in_set(UiSystems::Read), draw.in_set(UiSystems::Draw)),
    );
}

fn read(mut keys: MessageReader<KeyboardInput>, gamepads: Query<&Gamepad>, mut menu: ResMut<Menu>) {
    let keys = keys.read().filter(|key| key.state.is_pressed());
    let keys = keys.filter_map(|key| match &key.logical_key {
        Key::ArrowUp => Some(Press::Up),
        Key::ArrowDown => Some(Press::Down),
        Key::ArrowLeft => Some(Press::Left),
        Key::ArrowRight => Some(Press::Right),
        Key::Backspace => Some(Press::Erase),
        Key::Enter => (!key.repeat).then_some(Press::Choose),
        Key::Escape => (!key.repeat).then_some(Press::Back),
        _ => key.text.as_ref().map(|text| Press::Type(text.to_string())),
    });
    let buttons = gamepads.iter().flat_map(Gamepad::get_just_pressed);
    let buttons = buttons.filter_map(|button| match button {
        GamepadButton::DPadUp => Some(Press::Up),
        GamepadButton::DPadDown => Some(Press::Down),
        GamepadButton::DPadLeft => Some(Press::Left),
        GamepadButton::DPadRight => Some(Press::Right),
        GamepadButton::South => Some(Press::Choose),
        GamepadButton::Start => Some(Press::Back),
        _ => None,
    });
    menu.presses = keys.chain(buttons).collect();
}

fn draw(mut commands: Commands, mut menu: ResMut<Menu>, roots: Query<Entity, With<Root>>) {
    let mut page = menu.page.take();
    if let Some(page) = &mut page {
        page.selected = page.selected.min(page.items.len().saturating_sub(1));
    }
    if page != menu.drawn {
        roots
            .iter()
            .for_each(|root| commands.entity(root).despawn());
        if let Some(page) = &page {
            commands.spawn((
                Root,
                GlobalZIndex(1),
                band(px(56), px(0)),
                children![panel(page)],
            ));
        }
        menu.drawn = page;
    }
}

fn column(width: Val, gap: f32) -> Node {
    Node {
        flex_direction: FlexDirection::Column,
        width,
        row_gap: px(gap),
        overflow: Overflow::clip_x(),
        ..default()
    }
}

fn panel(page: &Page) -> impl Bundle {
    let first = (page.selected + 2)
        .min(page.items.len())
        .saturating_sub(VISIBLE_ITEMS);
    let items = page
        .items
        .iter()
        .enumerate()
        .skip(first)
        .take(VISIBLE_ITEMS);
    let items: Vec<_> = items
        .map(|(index, item)| row(item.clone(), index == page.selected))
        .collect();
    let line = |(line, colour): &(String, Color)| {
        (text(line.clone(), 16.0, *colour), TextLayout::no_wrap())
    };
    let aside: Vec<_> = page.aside.iter().map(line).collect();
    let (aside_width, gap) = if aside.is_empty() { (0, 0) } else { (470, 28) };
    // Without a width of its own, wrapping text is measured at its narrowest.
    let wide = || column(px(440 + aside_width + gap), 0.0);
    let frame = Node {
        padding: UiRect::all(px(22)),
        border_radius: BorderRadius::all(px(10)),
        ..column(px(484 + aside_width + gap), 8.0)
    };
    let columns = children![
        (
            column(px(440), 0.0),
            Children::spawn(SpawnIter(items.into_iter()))
        ),
        (
            column(px(aside_width), 4.0),
            Children::spawn(SpawnIter(aside.into_iter()))
        ),
    ];
    (
        frame,
        BackgroundColor(PANEL),
        children![
            (text(page.title.clone(), 30.0, TEXT), wide()),
            (text(page.subtitle.clone(), 16.0, ACCENT), wide()),
            (
                Node {
                    column_gap: px(gap),
                    ..default()
                },
                columns
            ),
            (
                text("[↑ ↓] Move     [← →] Change     [Enter] Choose", 13.0, DIM),
                wide()
            ),
        ],
    )
}

fn row((label, value): (String, String), is_selected: bool) -> impl Bundle {
    let (ground, ink) = if is_selected {
        (ACCENT, DARK)
    } else {
        (Color::NONE, TEXT)
    };
    let node = Node {
        justify_content: JustifyContent::SpaceBetween,
        column_gap: px(12),
        padding: UiRect::axes(px(10), px(4)),
        border_radius: BorderRadius::all(px(5)),
        ..default()
    };
    let words = |words| (text(words, 17.0, ink), TextLayout::no_wrap());
    (
        node,
        BackgroundColor(ground),
        children![words(label), words(value)],
    )
}
