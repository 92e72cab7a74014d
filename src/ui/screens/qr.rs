//! The invite as a QR code, for a friend's phone.

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use qrcode::{EcLevel, QrCode};

use crate::drive::JoinedRoom;
use crate::net::Invite;

/// The white border, in modules.
const MARGIN: usize = 3;
/// Several pixels to a module keep its edges sharp at any size on screen.
const PIXELS_PER_MODULE: usize = 4;

/// The picture of the last invite that was shown.
#[derive(Resource, Default)]
pub struct InviteCode {
    invite: Option<Invite>,
    pub picture: Option<Handle<Image>>,
}

pub fn draw(
    room: If<Res<JoinedRoom>>,
    mut code: ResMut<InviteCode>,
    mut images: If<ResMut<Assets<Image>>>,
) {
    if code.invite.as_ref() != Some(&room.invite) {
        code.invite = Some(room.invite.clone());
        code.picture = picture(&room.invite.to_string()).map(|image| images.add(image));
    }
}

fn picture(text: &str) -> Option<Image> {
    // A screen has no smudges to correct, and less correction means larger modules.
    let code = QrCode::with_error_correction_level(text, EcLevel::L).ok()?;
    let side = (code.width() + 2 * MARGIN) * PIXELS_PER_MODULE;
    let module = |pixel: usize| {
        let index = (pixel / PIXELS_PER_MODULE).checked_sub(MARGIN);
        index.filter(|&index| index < code.width())
    };
    let pixels = (0..side * side).flat_map(|index| {
        let place = module(index % side).zip(module(index / side));
        let grey = place.map_or(255, |place| code[place].select(0, 255));
        [grey, grey, grey, 255]
    });
    let size = Extent3d {
        width: side as u32,
        height: side as u32,
        depth_or_array_layers: 1,
    };
    let (format, usage) = (TextureFormat::Rgba8UnormSrgb, RenderAssetUsages::default());
    Some(Image::new(
        size,
        TextureDimension::D2,
        pixels.collect(),
        format,
        usage,
    ))
}
