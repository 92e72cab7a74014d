// Projects the pitch onto the window, and fills in its shapes. `canvas.rs` says what a vertex holds.
//
// A cheap phone runs the fragment stages for most pixels of every frame, so they have no branches.

struct Lens {
    // Metres to pixels from the middle of the window, once divided by w.
    matrix: mat4x4<f32>,
    // Half the window's size, the pixels in a metre, and the size of one of the screen's own pixels.
    window: vec4<f32>,
    // The seconds, and how high Home's fans and Away's are jumping.
    crowd: vec4<f32>,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> lens: Lens;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var grain: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var grain_sampler: sampler;

struct Vertex {
    @location(0) start: vec3<f32>,
    @location(1) end: vec3<f32>,
    @location(2) colour: vec4<f32>,
    @location(3) form: vec4<f32>,
    @location(4) finish: vec4<f32>,
    @location(5) corner: vec4<f32>,
}

#ifdef GROUND

// The grain repeats after this many metres.
const GRAIN_M: f32 = 9.0;

struct Fragment {
    @builtin(position) position: vec4<f32>,
    @location(0) colour: vec3<f32>,
    // Where in the grain, and how strongly it shows.
    @location(1) grain: vec3<f32>,
}

@vertex
fn vertex(in: Vertex) -> Fragment {
    let at = lens.matrix * vec4(in.start, 1.0);
    let spot = vec2(in.start.x, in.start.y + in.start.z) / GRAIN_M;
    return Fragment(vec4(at.xy / lens.window.xy, 0.0, at.w), in.colour.rgb, vec3(spot, in.finish.y));
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
#ifdef GRAIN
    let speck = textureSampleLevel(grain, grain_sampler, in.grain.xy, 0.0).r - 0.5;
    return vec4(in.colour * (1.0 + speck * in.grain.z), 1.0);
#else
    return vec4(in.colour, 1.0);
#endif
}

#else

// Toward the light, on the screen.
const LIGHT: vec2<f32> = vec2(-0.26, 0.3);

// Lengths are in the screen's own pixels, along the shape and across it.
struct Fragment {
    @builtin(position) position: vec4<f32>,
    @location(0) colour: vec4<f32>,
    // The place in the shape, and half the size of the box that it is rounded from.
    @location(1) place: vec4<f32>,
    // The radius, an outline's width, the edge's sharpness, and the depth of the shade.
    @location(2) edge: vec4<f32>,
    // Toward the light, and the normal of an arc's ends.
    @location(3) ways: vec4<f32>,
}

@vertex
fn vertex(in: Vertex) -> Fragment {
    let joy = select(lens.crowd.y, lens.crowd.z, in.corner.z < 0.0);
    let beat = sin(lens.crowd.x * (7.0 + in.corner.w * 0.4) + in.corner.w * 9.0);
    let jump = vec3(0.0, 0.0, abs(in.corner.z) * joy * max(beat, 0.0));
    let start = lens.matrix * vec4(in.start + jump, 1.0);
    let end = lens.matrix * vec4(in.end + jump, 1.0);

    let pixel = lens.window.w * vec2(1.0, in.finish.z);
    let span = (end.xy / end.w - start.xy / start.w) / pixel;
    let along = select(vec2(1.0, 0.0), normalize(span), length(span) > 0.001);
    let across = vec2(-along.y, along.x);
    let scale = lens.window.z / lens.window.w / vec2(start.w, end.w);
    let wanted = in.form.xy * scale;
    // A line that is thinner than a pixel is drawn a pixel wide, and fainter.
    let radii = max(wanted, vec2(0.5));
    let faintness = min(2.0 * max(wanted.x, wanted.y), 1.0);
    let blur = max(in.finish.x * scale.x, 1.0);

    let box = vec2(length(span) / 2.0, in.form.z * scale.x);
    let place = in.corner.xy * (box + max(radii.x, radii.y) + blur * 0.5 + 0.5);
    let middle = (start.xy / start.w + end.xy / end.w) / 2.0;
    let at = middle + (along * place.x + across * place.y) * pixel;
    let sweep = vec2(sin(in.finish.w), cos(in.finish.w)) * f32(in.finish.w > 0.0);
    return Fragment(
        vec4(at / lens.window.xy, 0.0, 1.0),
        vec4(in.colour.rgb, in.colour.a * faintness),
        vec4(place, box),
        vec4(
            select(radii.x, radii.y, in.corner.x > 0.0),
            select(1e4, in.form.w * scale.x, in.form.w > 0.0),
            1.0 / blur,
            in.finish.y,
        ),
        vec4(dot(LIGHT, along), dot(LIGHT, across), sweep),
    );
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    let radius = in.edge.x;
    let from_box = in.place.xy - clamp(in.place.xy, -in.place.zw, in.place.zw);
    let outside = length(from_box) - radius;
    let cover = saturate(0.5 - max(outside, -outside - in.edge.y) * in.edge.z);
    let in_arc = saturate(1.0 + in.place.x * in.ways.z - abs(in.place.y) * in.ways.w);
    // What the same shape would not cover, if it were moved toward the light, is in shade.
    let shade = saturate(0.5 + 0.6 * (length(from_box - in.ways.xy * radius) - radius));
    return vec4(in.colour.rgb * (1.0 - in.edge.w * shade), in.colour.a * cover * in_arc);
}

#endif
