//! Drawing straight onto the window.
//!
//! Bevy's own 2D camera draws onto a texture, for effects that this game does not have, and then
//! copies it to the window. A cheap phone is held back by the pixels that it fills, and that fills each twice.

use bevy::camera::NormalizedRenderTarget;
use bevy::core_pipeline::core_2d::{Opaque2d, Transparent2d};
use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;
use bevy::render::camera::{CameraRenderGraph, ExtractedCamera};
use bevy::render::render_phase::{ViewBinnedRenderPhases, ViewSortedRenderPhases};
use bevy::render::render_resource::{RenderPassDescriptor, StoreOp};
use bevy::render::renderer::{RenderContext, ViewQuery};
use bevy::render::view::{ExtractedView, ExtractedWindows, ViewDepthTexture, ViewTarget};
use bevy::render::{Render, RenderApp, RenderSystems};
use bevy::ui_render::{TransparentUi, UiCameraView};

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct DirectDrawing;

pub(super) fn plugin(app: &mut App) {
    let match_formats = match_formats
        .after(RenderSystems::ExtractCommands)
        .before(RenderSystems::PrepareAssets)
        .before(RenderSystems::PrepareMeshes);
    app.sub_app_mut(RenderApp)
        .add_systems(Render, match_formats)
        .add_systems(DirectDrawing, draw);
}

/// The window's camera. The shapes smooth their own edges.
pub(super) fn camera() -> impl Bundle {
    (Camera2d, Msaa::Off, CameraRenderGraph::new(DirectDrawing))
}

/// Has the pipelines made for the window's order of colours, and not for that of Bevy's texture.
fn match_formats(
    cameras: Query<(Entity, &ExtractedCamera, &UiCameraView)>,
    mut views: Query<&mut ExtractedView>,
    windows: Res<ExtractedWindows>,
) {
    for (scene, camera, interface) in &cameras {
        if let Some(NormalizedRenderTarget::Window(window)) = &camera.target
            && let Some(window) = windows.get(&window.entity())
            && let Some(format) = window.swap_chain_texture_view_format
            && let Ok(views) = views.get_many_mut([scene, interface.0])
        {
            views
                .into_iter()
                .for_each(|mut it| it.target_format = format);
        }
    }
}

type Phases<'w> = (
    Res<'w, ViewBinnedRenderPhases<Opaque2d>>,
    Res<'w, ViewSortedRenderPhases<Transparent2d>>,
    Res<'w, ViewSortedRenderPhases<TransparentUi>>,
);

fn draw(
    (world, views): (&World, Query<&ExtractedView>),
    camera: ViewQuery<(&ViewTarget, &ViewDepthTexture, &UiCameraView)>,
    (ground, shapes, widgets): Phases,
    (mut context, distance): (RenderContext, Res<ClearColor>),
) -> Result {
    let scene = camera.entity();
    let (target, depth, &UiCameraView(interface)) = camera.into_inner();
    let [scene_view, interface_view] = views.get_many([scene, interface])?;
    // A new window's format is not known until its first frame.
    if target.out_texture_view_format() != Some(scene_view.target_format) {
        return Ok(());
    }
    let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
        color_attachments: &[target.out_texture_color_attachment(Some(distance.to_linear()))],
        depth_stencil_attachment: Some(depth.get_attachment(StoreOp::Discard)),
        ..default()
    });
    if let Some(ground) = ground.get(&scene_view.retained_view_entity) {
        ground.render(&mut pass, world, scene)?;
    }
    if let Some(shapes) = shapes.get(&scene_view.retained_view_entity) {
        shapes.render(&mut pass, world, scene)?;
    }
    drop(pass);

    // The interface's pipelines take no depth, so they need a pass of their own.
    if let Some(widgets) = widgets.get(&interface_view.retained_view_entity) {
        let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
            color_attachments: &[target.out_texture_color_attachment(None)],
            ..default()
        });
        widgets.render(&mut pass, world, interface)?;
    }
    Ok(())
}
