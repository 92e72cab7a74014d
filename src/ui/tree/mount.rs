//! Making Bevy's UI nodes match this frame's description.

use bevy::prelude::*;

use super::{El, Look};
use crate::ui::UiSystems;
use crate::ui::menu::Target;
use crate::ui::space::{FINGERTIP, Space};
use crate::view::Portraits;
use crate::view::typeface::{DISPLAY, Inscriber, Inscription, LEAST_TEXT};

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

fn draw(
    (mut commands, mut layers, mut inscriber): (Commands, ResMut<Layers>, Inscriber),
    (space, scale, window): (Res<Space>, Res<UiScale>, Single<&Window>),
    (mut portraits, mut mounted): (ResMut<Portraits>, Local<Vec<Mounted>>),
) {
    let Layers {
        hints,
        hud,
        network,
        overlay,
        menu,
        news,
    } = std::mem::take(&mut *layers);
    let layer = |layer: Option<El>| El::screen().children(layer);
    let mut root = El::screen().children([hints, hud, network, overlay, menu, news].map(layer));
    if space.is_for_fingers {
        root.enlarge_for_fingers();
    }
    root.inscribe(&mut inscriber, scale.0 * window.scale_factor());
    inscriber.end_frame();
    root.portray(&mut portraits, scale.0 * window.scale_factor());
    reconcile(&mut commands, None, &mut mounted, vec![root]);
}

impl El {
    /// Makes the words large enough to read on a phone, and the targets large enough to press.
    fn enlarge_for_fingers(&mut self) {
        if let Some(words) = &mut self.look.words {
            words.size = words.size.max(LEAST_TEXT);
        }
        if self.look.target.is_some_and(Target::is_control) {
            let node = &mut self.look.node;
            (node.min_width, node.min_height) = (px(FINGERTIP), px(FINGERTIP));
        }
        self.children.iter_mut().for_each(Self::enlarge_for_fingers);
    }

    /// Finds the picture for each portrait.
    fn portray(&mut self, portraits: &mut Portraits, pixels_per_unit: f32) {
        if let Some((likeness, height)) = self.look.portrait {
            let (sheet, part) = portraits.find(likeness, height * pixels_per_unit);
            self.look.picture = Some((sheet, Some(part)));
        }
        for child in &mut self.children {
            child.portray(portraits, pixels_per_unit);
        }
    }

    /// Puts a picture in place of any words that Bevy has no font for.
    fn inscribe(&mut self, inscriber: &mut Inscriber, pixels_per_unit: f32) {
        for child in &mut self.children {
            child.inscribe(inscriber, pixels_per_unit);
        }
        let Some(words) = self.look.words.take_if(|it| Inscriber::is_needed(&it.text)) else {
            return;
        };
        let picture = inscriber.picture(Inscription {
            text: words.text,
            size: (words.size * pixels_per_unit).round() as u32,
            colour: words.colour.to_srgba().to_u8_array(),
            most_width: match self.look.node.width {
                Val::Px(width) if words.wraps => Some((width * pixels_per_unit) as u32),
                _ => None,
            },
            has_shadow: false,
        });
        self.children.extend(picture.map(|(picture, pixels)| {
            let size = pixels / pixels_per_unit;
            Self::picture(picture).width(size.x).height(size.y).rigid()
        }));
    }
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
        UiTransform::from_rotation(Rot2::degrees(look.tilt)),
        ScrollPosition(Vec2::Y * look.scrolled),
        BackgroundColor(look.ground.unwrap_or(Color::NONE)),
    ));
    match look.target {
        Some(target) => entity.insert((target, Pickable::default())),
        None => entity.remove::<Target>().insert(Pickable::IGNORE),
    };
    if let Some((picture, rect)) = look.picture.clone() {
        entity.insert(ImageNode {
            rect,
            ..ImageNode::new(picture)
        });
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
