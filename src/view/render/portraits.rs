//! Players' portraits, drawn onto sheets as they are asked for, for the interface to cut them from.

use bevy::asset::uuid_handle;
use bevy::camera::RenderTarget;
use bevy::camera::visibility::{NoFrustumCulling, RenderLayers};
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;

use super::Paint;
use crate::view::paint::brush::Brush;
use crate::view::paint::figure::{self, Likeness};
use crate::view::scene::camera::Projection;

/// A portrait's width and height, in metres.
pub const PORTRAIT_M: Vec2 = vec2(2.5, 3.1);
/// Each sheet, and its pixels in a metre. There are two, because a picture that is shrunk far looks rough.
const SHEETS: [(Handle<Image>, f32); 2] = [
    (uuid_handle!("5d03f8b6-2e71-4c9a-b845-1a7e60c9d3f2"), 30.0),
    (uuid_handle!("e8417a2c-b6d0-4395-9f1b-74c5028e6ad9"), 70.0),
];
/// A sheet's columns and rows. It holds more than any screen shows.
const CELLS: UVec2 = uvec2(4, 4);
/// A new camera and mesh may take a frame to reach the renderer.
const SITTING_FRAMES: u8 = 2;

/// Who is on each sheet.
#[derive(Resource, Default)]
pub struct Portraits {
    sitters: [Vec<Likeness>; 2],
    is_stale: [bool; 2],
}

fn cell(index: usize) -> Vec2 {
    uvec2(index as u32 % CELLS.x, index as u32 / CELLS.x).as_vec2()
}

impl Portraits {
    /// The sheet that has `likeness` at a size to suit a height of `pixels`, and the part of it to show.
    pub fn find(&mut self, likeness: Likeness, pixels: f32) -> (Handle<Image>, Rect) {
        let number = usize::from(pixels > 1.1 * SHEETS[0].1 * PORTRAIT_M.y);
        let sitters = &mut self.sitters[number];
        let index = sitters.iter().position(|&it| it == likeness);
        let index = index.unwrap_or_else(|| {
            if sitters.len() == CELLS.element_product() as usize {
                sitters.clear();
            }
            sitters.push(likeness);
            self.is_stale[number] = true;
            sitters.len() - 1
        });
        let (sheet, scale) = SHEETS[number].clone();
        let (cell, size) = (cell(index), PORTRAIT_M * scale);
        (sheet, Rect::from_corners(cell * size, (cell + 1.0) * size))
    }
}

/// A camera or a mesh that draws a sheet, and goes once it has.
#[derive(Component, Clone, Copy)]
pub(super) struct Studio {
    sheet: usize,
    frames_left: u8,
}

pub(super) fn sit(
    (mut commands, mut studios): (Commands, Query<(Entity, &mut Studio)>),
    (mut images, mut meshes): (ResMut<Assets<Image>>, ResMut<Assets<Mesh>>),
    (mut paints, mut portraits): (ResMut<Assets<Paint>>, ResMut<Portraits>),
) {
    let is_stale = std::mem::take(&mut portraits.is_stale);
    for (entity, mut studio) in &mut studios {
        match studio.frames_left.checked_sub(1) {
            Some(left) if !is_stale[studio.sheet] => studio.frames_left = left,
            _ => commands.entity(entity).despawn(),
        }
    }
    for (number, (sheet, scale)) in SHEETS.into_iter().enumerate().filter(|it| is_stale[it.0]) {
        let size = CELLS.as_vec2() * PORTRAIT_M * scale;
        let mut brush = Brush::new(Projection::head_on(size, scale));
        for (index, &likeness) in portraits.sitters[number].iter().enumerate() {
            let feet = (cell(index) + vec2(0.5, 0.88)) * PORTRAIT_M * scale - size / 2.0;
            let at = brush.projection.at_pixel(feet * vec2(1.0, -1.0));
            figure::paint_portrait(&mut brush, likeness, at);
        }
        if !images.contains(&sheet) {
            let UVec2 { x, y } = size.round().as_uvec2();
            let image = Image::new_target_texture(x, y, TextureFormat::Rgba8UnormSrgb, None);
            (images.insert(&sheet, image)).expect("a UUID is always a valid id");
        }
        let studio = Studio {
            sheet: number,
            frames_left: SITTING_FRAMES,
        };
        let camera = Camera {
            order: -1 - number as isize,
            clear_color: Color::NONE.into(),
            ..default()
        };
        let (layer, target) = (RenderLayers::layer(1 + number), RenderTarget::from(sheet));
        commands.spawn((studio, layer.clone(), Camera2d, camera, target, Msaa::Off));
        commands.spawn((
            (studio, layer, NoFrustumCulling),
            MeshMaterial2d(paints.add(Paint::new(&brush.projection, 1.0))),
            Mesh2d(meshes.add(brush.canvas.into_mesh())),
        ));
    }
}
