//! Drawing the picture in three meshes: the ground and the scenery, which are made once, and the play.
//!
//! The meshes are in the pitch's own metres. The shader projects them and makes the crowd jump, so
//! what does not move costs a frame nothing but its pixels.

pub mod canvas;
pub mod detail;
mod direct;
pub mod portraits;

use bevy::asset::{RenderAssetUsages, uuid_handle};
use bevy::camera::visibility::NoFrustumCulling;
use bevy::ecs::system::SystemParam;
use bevy::image::{ImageAddressMode, ImageSampler, ImageSamplerDescriptor};
use bevy::mesh::MeshVertexBufferLayoutRef;
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, CompareFunction, Extent3d, RenderPipelineDescriptor, SpecializedMeshPipelineError,
    TextureDimension, TextureFormat,
};
use bevy::shader::ShaderRef;
use bevy::sprite_render::{
    AlphaMode2d, Material2d, Material2dKey, Material2dPlugin, Mesh2dPipelineKey,
};

use super::Preferences;
use super::scene::camera::Projection;
use canvas::{ATTRIBUTES, Canvas};
use detail::Detail;

const SHADER: Handle<Shader> = uuid_handle!("0b6e52d1-7c39-4f58-a1d4-93e07c5b2f61");
const GRAIN: Handle<Image> = uuid_handle!("c2a9e7f4-15d8-4b63-8e0a-6f4d3b91a7c5");

/// From back to front.
#[derive(Clone, Copy, PartialEq)]
pub enum Layer {
    /// Only solid faces, which have a grain.
    Ground,
    Scenery,
    Play,
}

impl Layer {
    const ALL: [Self; 3] = [Self::Ground, Self::Scenery, Self::Play];

    /// The depth at which words go on top of it.
    pub fn lettering_depth(self) -> f32 {
        self as u8 as f32 + 0.5
    }
}

/// `Lens` in the shader, and the grain.
#[derive(Asset, TypePath, AsBindGroup, Clone)]
#[bind_group_data(HasGrain)]
struct Paint {
    #[uniform(0)]
    matrix: Mat4,
    #[uniform(0)]
    window: Vec4,
    #[uniform(0)]
    crowd: Vec4,
    #[texture(1)]
    #[sampler(2)]
    grain: Handle<Image>,
    is_ground: bool,
    has_grain: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct HasGrain(bool);

impl From<&Paint> for HasGrain {
    fn from(paint: &Paint) -> Self {
        Self(paint.has_grain)
    }
}

impl Paint {
    fn new(projection: &Projection, scale_factor: f32) -> Self {
        let Vec2 { x, y } = projection.half_window;
        Self {
            matrix: projection.matrix(),
            window: vec4(x, y, projection.pixels_per_metre(), scale_factor.recip()),
            crowd: Vec4::ZERO,
            grain: GRAIN,
            is_ground: false,
            has_grain: false,
        }
    }
}

impl Material2d for Paint {
    fn vertex_shader() -> ShaderRef {
        SHADER.into()
    }

    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn alpha_mode(&self) -> AlphaMode2d {
        match self.is_ground {
            true => AlphaMode2d::Opaque,
            false => AlphaMode2d::Blend,
        }
    }

    fn specialize(
        pipeline: &mut RenderPipelineDescriptor,
        layout: &MeshVertexBufferLayoutRef,
        key: Material2dKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        let places = (0..).zip(ATTRIBUTES);
        let places = Vec::from_iter(places.map(|(place, it)| it.at_shader_location(place)));
        pipeline.vertex.buffers = vec![layout.0.get_layout(&places)?];
        // Later shapes simply cover earlier ones.
        if let Some(depth) = &mut pipeline.depth_stencil {
            (depth.depth_write_enabled, depth.depth_compare) =
                (Some(false), Some(CompareFunction::Always));
        }
        if let Some(fragment) = &mut pipeline.fragment
            && !key.mesh_key.contains(Mesh2dPipelineKey::BLEND_ALPHA)
        {
            fragment.shader_defs.push("GROUND".into());
            fragment
                .shader_defs
                .extend(key.bind_group_data.0.then(|| "GRAIN".into()));
            pipeline.vertex.shader_defs.push("GROUND".into());
        }
        Ok(())
    }
}

#[derive(Resource)]
struct Handles {
    /// By [`Layer`].
    meshes: [Handle<Mesh>; 3],
    /// For the other layers, and for the ground.
    paints: [Handle<Paint>; 2],
}

/// Where each frame's picture goes.
#[derive(SystemParam)]
pub struct Easel<'w, 's> {
    handles: Res<'w, Handles>,
    meshes: ResMut<'w, Assets<Mesh>>,
    paints: ResMut<'w, Assets<Paint>>,
    detail: Res<'w, Detail>,
    preferences: Res<'w, Preferences>,
    window: Single<'w, 's, &'static Window>,
}

impl Easel<'_, '_> {
    /// Shows `canvas` until it is replaced.
    pub fn put(&mut self, layer: Layer, canvas: Canvas) {
        let id = &self.handles.meshes[layer as usize];
        (self.meshes.insert(id, canvas.into_mesh())).expect("the handle is held");
    }

    /// Sets the view. `joy` is how high each side's fans are jumping, from 0 to 1.
    pub fn look(&mut self, projection: &Projection, seconds: f32, [home, away]: [f32; 2]) {
        for (id, is_ground) in self.handles.paints.iter().zip([false, true]) {
            let paint = Paint {
                crowd: vec4(seconds, home, away, 0.0),
                is_ground,
                has_grain: is_ground && self.detail.has_grain(&self.preferences),
                ..Paint::new(projection, self.window.scale_factor())
            };
            self.paints.insert(id, paint).expect("the handle is held");
        }
    }
}

pub fn plugin(app: &mut App) {
    app.add_plugins((Material2dPlugin::<Paint>::default(), direct::plugin))
        .add_systems(Startup, spawn)
        .init_resource::<Detail>()
        .add_systems(Update, (detail::watch, portraits::sit));
}

fn spawn(
    mut commands: Commands,
    (mut shaders, mut images): (ResMut<Assets<Shader>>, ResMut<Assets<Image>>),
    (meshes, paints): (Res<Assets<Mesh>>, Res<Assets<Paint>>),
) {
    let shader = Shader::from_wgsl(include_str!("paint.wgsl"), "paint.wgsl");
    (shaders.insert(&SHADER, shader))
        .and(images.insert(&GRAIN, grain()))
        .expect("a UUID is always a valid id");
    let handles = Handles {
        meshes: Layer::ALL.map(|_| meshes.reserve_handle()),
        paints: [(); 2].map(|()| paints.reserve_handle()),
    };
    for layer in Layer::ALL {
        commands.spawn((
            Mesh2d(handles.meshes[layer as usize].clone()),
            MeshMaterial2d(handles.paints[usize::from(layer == Layer::Ground)].clone()),
            Transform::from_xyz(0.0, 0.0, layer as u8 as f32),
            NoFrustumCulling,
        ));
    }
    commands.insert_resource(handles);
    commands.spawn(direct::camera());
}

/// Specks that tile. Each is two rows tall, so that the tilted view shows them upright.
fn grain() -> Image {
    const SIDE: usize = 128;
    let mut random = fastrand::Rng::with_seed(0);
    let specks = Vec::from_iter((0..SIDE * SIDE).map(|_| random.u8(..128)));
    let smeared = (0..specks.len()).map(|it| specks[it] + specks[(it + SIDE) % specks.len()]);
    let mut image = Image::new(
        Extent3d {
            width: SIDE as u32,
            height: SIDE as u32,
            depth_or_array_layers: 1,
        },
        TextureDimension::D2,
        smeared.collect(),
        TextureFormat::R8Unorm,
        RenderAssetUsages::RENDER_WORLD,
    );
    image.sampler = ImageSampler::Descriptor(ImageSamplerDescriptor {
        address_mode_u: ImageAddressMode::Repeat,
        address_mode_v: ImageAddressMode::Repeat,
        ..ImageSamplerDescriptor::linear()
    });
    image
}
