//! Describing the interface afresh on every frame, and changing only the nodes that differ.
//!
//! A screen is then a plain function of the game's state, with no entities to keep in step.

use bevy::prelude::*;

use super::UiSystems;
use super::menu::Target;
use crate::view::typeface::DISPLAY;

/// A box, or some words, with what is inside it.
#[derive(Default)]
pub struct El {
    look: Look,
    children: Vec<El>,
}

#[derive(Clone, Default, PartialEq)]
struct Look {
    node: Node,
    ground: Option<Color>,
    words: Option<Words>,
    picture: Option<Handle<Image>>,
    target: Option<Target>,
}

#[derive(Clone, PartialEq)]
struct Words {
    text: String,
    size: f32,
    colour: Color,
    is_heading: bool,
    wraps: bool,
}

impl El {
    /// Its children side by side, level with each other.
    pub fn row() -> Self {
        Self::default().with(|node| node.align_items = AlignItems::Center)
    }

    /// Its children one under another.
    pub fn column() -> Self {
        Self::default().with(|node| node.flex_direction = FlexDirection::Column)
    }

    /// The whole window, with its children one under another and in the middle.
    pub fn screen() -> Self {
        Self::column().with(|node| {
            node.position_type = PositionType::Absolute;
            (node.width, node.height) = (percent(100), percent(100));
            node.align_items = AlignItems::Center;
        })
    }

    /// The whole window, with its children one under another in a top corner.
    pub fn corner(side: AlignItems) -> Self {
        (Self::screen().gap(6.0).pad(12.0, 12.0)).with(|node| node.align_items = side)
    }

    /// Takes up whatever room is left.
    pub fn spring() -> Self {
        Self::default().with(|node| node.flex_grow = 1.0)
    }

    /// Takes up whatever room is left, and cuts `child` off if that is too little.
    pub fn clipped(child: Self) -> Self {
        let clip = |node: &mut Node| (node.min_width, node.overflow) = (px(0), Overflow::clip_x());
        Self::spring().with(clip).child(child)
    }

    /// One line.
    pub fn text(text: impl Into<String>, size: f32, colour: Color) -> Self {
        let mut el = Self::default().with(|node| node.flex_shrink = 0.0);
        el.look.words = Some(Words {
            text: text.into(),
            size,
            colour,
            is_heading: false,
            wraps: false,
        });
        el
    }

    /// One line of capitals in the display font.
    pub fn heading(text: &str, size: f32, colour: Color) -> Self {
        // The font's capitals sit high in their line.
        let mut el =
            Self::text(text.to_uppercase(), size, colour).with(|node| node.top = px(size * 0.1));
        el.look
            .words
            .iter_mut()
            .for_each(|words| words.is_heading = true);
        el
    }

    /// As many lines as it takes at `width`.
    pub fn paragraph(text: impl Into<String>, size: f32, colour: Color, width: f32) -> Self {
        let mut el = Self::text(text, size, colour).width(width);
        el.look
            .words
            .iter_mut()
            .for_each(|words| words.wraps = true);
        // Bevy measures wrapping text at its narrowest, unless it is in a column of fixed width.
        Self::column().width(width).child(el)
    }

    pub fn picture(picture: Handle<Image>) -> Self {
        let mut el = Self::default();
        el.look.picture = Some(picture);
        el
    }

    pub fn with(mut self, change: impl FnOnce(&mut Node)) -> Self {
        change(&mut self.look.node);
        self
    }

    pub fn width(self, width: f32) -> Self {
        self.with(|node| node.width = px(width))
    }

    pub fn height(self, height: f32) -> Self {
        self.with(|node| node.height = px(height))
    }

    pub fn pad(self, across: f32, down: f32) -> Self {
        self.with(|node| node.padding = UiRect::axes(px(across), px(down)))
    }

    pub fn gap(self, gap: f32) -> Self {
        self.with(|node| (node.row_gap, node.column_gap) = (px(gap), px(gap)))
    }

    pub fn round(self, radius: f32) -> Self {
        self.with(|node| node.border_radius = BorderRadius::all(px(radius)))
    }

    pub fn justify(self, how: JustifyContent) -> Self {
        self.with(|node| node.justify_content = how)
    }

    pub fn ground(mut self, colour: Color) -> Self {
        self.look.ground = Some(colour);
        self
    }

    /// Makes it answer to the mouse and to touch.
    pub fn target(mut self, target: Target) -> Self {
        self.look.target = Some(target);
        self
    }

    pub fn child(self, child: Self) -> Self {
        self.children([child])
    }

    pub fn children(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }
}

/// What is on top of the pitch on this frame, from back to front.
#[derive(Resource, Default)]
pub struct Layers {
    pub hints: Option<El>,
    pub hud: Option<El>,
    pub network: Option<El>,
    pub overlay: Option<El>,
    pub menu: Option<El>,
    pub news: Option<El>,
}

/// An [`El`] that has been spawned as an entity.
struct Mounted {
    entity: Entity,
    look: Look,
    children: Vec<Mounted>,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Layers>()
        .add_systems(Update, draw.in_set(UiSystems::Draw));
}

fn draw(mut commands: Commands, mut layers: ResMut<Layers>, mut mounted: Local<Vec<Mounted>>) {
    let Layers {
        hints,
        hud,
        network,
        overlay,
        menu,
        news,
    } = std::mem::take(&mut *layers);
    let layer = |layer: Option<El>| El::screen().children(layer);
    let root = El::screen().children([hints, hud, network, overlay, menu, news].map(layer));
    reconcile(&mut commands, None, &mut mounted, vec![root]);
}

fn reconcile(
    commands: &mut Commands,
    parent: Option<Entity>,
    mounted: &mut Vec<Mounted>,
    wanted: Vec<El>,
) {
    let kind = |look: &Look| (look.words.is_some(), look.picture.is_some());
    let is_same_kind = |(old, new): &(&Mounted, &El)| kind(&old.look) == kind(&new.look);
    let kept = mounted.iter().zip(&wanted).take_while(is_same_kind).count();
    for old in mounted.drain(kept..) {
        commands.entity(old.entity).despawn();
    }
    for (index, El { look, children }) in wanted.into_iter().enumerate() {
        if index >= kept {
            let mut entity = commands.spawn_empty();
            if let Some(parent) = parent {
                entity.insert(ChildOf(parent));
            }
            dress(&mut entity, &look);
            mounted.push(Mounted {
                entity: entity.id(),
                look,
                children: Vec::new(),
            });
        } else if mounted[index].look != look {
            dress(&mut commands.entity(mounted[index].entity), &look);
            mounted[index].look = look;
        }
        let this = &mut mounted[index];
        reconcile(commands, Some(this.entity), &mut this.children, children);
    }
}

fn dress(entity: &mut EntityCommands, look: &Look) {
    entity.insert((
        look.node.clone(),
        BackgroundColor(look.ground.unwrap_or(Color::NONE)),
    ));
    match look.target {
        Some(target) => entity.insert((target, Pickable::default())),
        None => entity.remove::<Target>().insert(Pickable::IGNORE),
    };
    if let Some(picture) = &look.picture {
        entity.insert(ImageNode::new(picture.clone()));
    }
    if let Some(words) = &look.words {
        let font = TextFont {
            font: if words.is_heading {
                DISPLAY.into()
            } else {
                default()
            },
            ..TextFont::from_font_size(words.size)
        };
        let breaks = if words.wraps {
            LineBreak::WordOrCharacter
        } else {
            LineBreak::NoWrap
        };
        let layout = TextLayout::new(Justify::Left, breaks);
        entity.insert((
            Text::new(&words.text),
            font,
            TextColor(words.colour),
            layout,
        ));
    }
}
