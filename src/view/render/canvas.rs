//! A list of shapes, as the one mesh that draws them all.

use bevy::asset::RenderAssetUsages;
use bevy::mesh::{Indices, MeshVertexAttribute, PrimitiveTopology, VertexFormat};
use bevy::prelude::*;

/// In the order of `Vertex` in the shader.
pub const ATTRIBUTES: [MeshVertexAttribute; 6] = [
    Mesh::ATTRIBUTE_POSITION,
    MeshVertexAttribute::new("end", 0xd7a6_0001, VertexFormat::Float32x3),
    MeshVertexAttribute::new("colour", 0xd7a6_0002, VertexFormat::Float32x4),
    MeshVertexAttribute::new("form", 0xd7a6_0003, VertexFormat::Float32x4),
    MeshVertexAttribute::new("finish", 0xd7a6_0004, VertexFormat::Float32x4),
    MeshVertexAttribute::new("corner", 0xd7a6_0005, VertexFormat::Float32x4),
];

/// All that is within some radius of a line. Lengths are in metres.
#[derive(Clone, Copy, Default)]
pub struct Shape {
    pub ends: [Vec3; 2],
    /// At each end.
    pub radii: [f32; 2],
    /// Widens the line to a box, by this much on each side.
    pub girth: f32,
    /// If this is above zero, only an outline of this width is drawn.
    pub outline: f32,
    /// The width over which its edge fades.
    pub blur: f32,
    /// How much darker its side is that faces away from the light, from 0 to 1.
    pub shade: f32,
    /// How much of its height it loses on the screen, by lying on the ground.
    pub flattening: f32,
    /// If this is above zero, it is cut to this many radians each side of the line's direction.
    pub sweep: f32,
}

/// How something moves with the crowd.
#[derive(Clone, Copy, Default)]
pub struct Jump {
    /// How high it goes for a goal: positive for Home's, and negative for Away's.
    pub height: f32,
    /// From 0 to 10. Things with the same beat move together.
    pub beat: f32,
}

#[derive(Default)]
pub struct Canvas {
    points: [Vec<[f32; 3]>; 2],
    quantities: [Vec<[f32; 4]>; 4],
}

impl Canvas {
    fn vertex(&mut self, points: [Vec3; 2], quantities: [[f32; 4]; 4]) {
        for (list, point) in self.points.iter_mut().zip(points) {
            list.push(point.to_array());
        }
        for (list, quantity) in self.quantities.iter_mut().zip(quantities) {
            list.push(quantity);
        }
    }

    pub fn shape(&mut self, shape: Shape, colour: Color, jump: Jump) {
        let colour = colour.to_linear().to_f32_array();
        let form = [shape.radii[0], shape.radii[1], shape.girth, shape.outline];
        let finish = [shape.blur, shape.shade, 1.0 - shape.flattening, shape.sweep];
        for [x, y] in [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]] {
            let corner = [x, y, jump.height, jump.beat];
            self.vertex(shape.ends, [colour, form, finish, corner]);
        }
    }

    /// A face with hard edges, whose colour blends between its corners. `grain` shows only on the ground.
    pub fn face(&mut self, corners: [(Vec3, Color); 4], grain: f32) {
        // To the shader, each corner is the middle of a disc, and so is every point between them.
        let (form, finish) = ([1.0, 1.0, 0.0, 0.0], [0.0, grain, 1.0, 0.0]);
        for (at, colour) in corners {
            let colour = colour.to_linear().to_f32_array();
            self.vertex([at; 2], [colour, form, finish, [0.0; 4]]);
        }
    }

    pub fn into_mesh(self) -> Mesh {
        let quads = (0..self.points[0].len() as u32).step_by(4);
        let indices = quads.flat_map(|first| [0, 1, 2, 0, 2, 3].map(|corner| first + corner));
        let mut mesh = Mesh::new(
            PrimitiveTopology::TriangleList,
            RenderAssetUsages::RENDER_WORLD,
        );
        mesh.insert_indices(Indices::U32(indices.collect()));
        for (attribute, list) in ATTRIBUTES.into_iter().zip(self.points) {
            mesh.insert_attribute(attribute, list);
        }
        for (attribute, list) in ATTRIBUTES.into_iter().skip(2).zip(self.quantities) {
            mesh.insert_attribute(attribute, list);
        }
        mesh
    }
}
