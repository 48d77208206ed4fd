//! Batches shapes for macroquad. Each is one quad, whose shader measures the distance to the
//! shape's edge. That gives smooth edges at any zoom without multisampling, shadows and glows for
//! nothing, and one draw call for thousands of shapes.

use macroquad::miniquad::{BlendFactor, BlendState, BlendValue, Equation};
use macroquad::prelude::*;

use super::form::Form;
use super::palette::Palette;

/// Vertices in one draw call. Indices have 16 bits.
pub const BATCH_VERTICES: usize = 16_000;
/// Device pixels over which a sharp edge fades.
const EDGE_PIXELS: f32 = 1.4;
const DASH_METRES: f32 = 0.4;
/// Bounds the work for a line or an edge of absurd length.
const MOST_DASHES: f32 = 400.0;

pub struct Painter {
    pub palette: Palette,
    /// The reader asked for reduced motion.
    pub calm: bool,
    material: Material,
    mesh: Mesh,
    /// The part of the floor in view.
    view: Rect,
    /// Metres to the device pixel.
    pixel: f32,
}

impl Painter {
    pub fn new(palette: Palette) -> Self {
        let shader = ShaderSource::Glsl {
            vertex: include_str!("shape.vert"),
            fragment: include_str!("shape.frag"),
        };
        // The shader's colours are multiplied by their alpha, as the browser expects of a canvas.
        let behind = BlendFactor::OneMinusValue(BlendValue::SourceAlpha);
        let blend = BlendState::new(Equation::Add, BlendFactor::One, behind);
        let pipeline_params = PipelineParams { color_blend: Some(blend), ..Default::default() };
        let params = MaterialParams { pipeline_params, ..Default::default() };
        let material = load_material(shader, params).expect("the shape shader compiles");
        let mesh = Mesh { vertices: Vec::new(), indices: Vec::new(), texture: None };
        Self { palette, calm: false, material, mesh, view: Rect::default(), pixel: 1.0 }
    }

    /// Runs `draw` with `view` (metres) filling `viewport` (device pixels from the bottom left).
    pub fn paint(&mut self, view: Rect, viewport: Rect, draw: impl FnOnce(&mut Self)) {
        let Rect { x, y, w, h } = viewport;
        set_camera(&Camera2D {
            target: view.center(),
            zoom: 2.0 / view.size(),
            viewport: Some((x as i32, y as i32, w as i32, h as i32)),
            ..Default::default()
        });
        gl_use_material(&self.material);
        (self.view, self.pixel) = (view, view.w / w);
        draw(self);
        self.flush();
    }

    pub fn view(&self) -> Rect {
        self.view
    }

    /// The width of the finest line that the screen can show.
    pub fn hairline(&self) -> f32 {
        self.pixel
    }

    pub fn fill(&mut self, form: Form, colour: Color) {
        self.quad(form, 0.0, 0.0, colour);
    }

    pub fn stroke(&mut self, form: Form, width: f32, colour: Color) {
        self.quad(form, width.max(self.pixel), 0.0, colour);
    }

    /// Fills with an edge that fades over `softness` metres.
    pub fn blur(&mut self, form: Form, softness: f32, colour: Color) {
        self.quad(form, 0.0, softness, colour);
    }

    /// A light that is `colour` in the middle and gone at `radius`.
    pub fn glow(&mut self, at: Vec2, radius: f32, colour: Color) {
        self.blur(Form::disc(at, radius / 2.0), radius, colour);
    }

    pub fn shadow(&mut self, form: Form) {
        self.blur(form.moved(vec2(0.07, 0.13)), 0.16, self.palette.shadow);
    }

    pub fn line(&mut self, from: Vec2, to: Vec2, width: f32, colour: Color) {
        self.fill(Form::line(from, to, width.max(self.pixel)), colour);
    }

    pub fn dashed(&mut self, form: Form, width: f32, colour: Color) {
        let dashes = (form.perimeter() / DASH_METRES).round().clamp(4.0, MOST_DASHES);
        let step = form.perimeter() / dashes;
        for dash in 0..dashes as u32 {
            let start = dash as f32 * step;
            self.line(form.on_edge(start), form.on_edge(start + step * 0.42), width, colour);
        }
    }

    pub fn dotted_line(&mut self, from: Vec2, to: Vec2, width: f32, colour: Color) {
        let gaps = (from.distance(to) / (width * 2.6)).round().clamp(1.0, MOST_DASHES);
        for dot in 0..=gaps as u32 {
            self.fill(Form::disc(from.lerp(to, dot as f32 / gaps), width / 2.0), colour);
        }
    }

    /// A triangle whose corners' colours run into each other.
    pub fn triangle(&mut self, corners: [(Vec2, Color); 3]) {
        let solid = vec4(1.0, 1.0, 0.0, 0.0);
        let vertices = corners.map(|(at, colour)| Vertex {
            position: at.extend(1.0),
            uv: Vec2::ZERO,
            color: colour.into(),
            normal: solid,
        });
        self.push(&vertices, [0, 1, 2]);
    }

    fn quad(&mut self, form: Form, outline: f32, softness: f32, colour: Color) {
        let fade = softness.max(self.pixel * EDGE_PIXELS);
        let reach = form.half + (outline + fade) / 2.0;
        let beyond = (form.at - self.view.center()).abs() - self.view.size() / 2.0;
        if beyond.max_element() > reach.x + reach.y {
            return;
        }
        let (color, normal) = (colour.into(), vec4(form.half.x, form.half.y, form.round, outline));
        let corner = |uv| Vertex { position: form.place(uv).extend(fade), uv, color, normal };
        let across = vec2(reach.x, -reach.y);
        let corners = [corner(-reach), corner(across), corner(reach), corner(-across)];
        self.push(&corners, [0, 1, 2, 0, 2, 3]);
    }

    fn push<const N: usize>(&mut self, vertices: &[Vertex], mut indices: [u16; N]) {
        if self.mesh.vertices.len() + vertices.len() >= BATCH_VERTICES {
            self.flush();
        }
        for index in &mut indices {
            *index += self.mesh.vertices.len() as u16;
        }
        self.mesh.vertices.extend_from_slice(vertices);
        self.mesh.indices.extend_from_slice(&indices);
    }

    fn flush(&mut self) {
        draw_mesh(&self.mesh);
        self.mesh.vertices.clear();
        self.mesh.indices.clear();
    }
}
