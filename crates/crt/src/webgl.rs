//! The three passes of `crt.wgsl` on WebGL 2.

use web_sys::{WebGl2RenderingContext as Gl, WebGlProgram, WebGlTexture};

use crate::ScreenImage;
use crate::image::{GLOW_SIZE, Uniforms};

macro_rules! translated {
    ($entry_point:literal) => {
        include_str!(concat!(env!("OUT_DIR"), "/", $entry_point, ".glsl"))
    };
}

/// Numbered as in the shader. Each has the texture unit of its number.
const INDICES: u32 = 1;
const PALETTES: u32 = 2;
const MARKS: u32 = 3;
const LIGHT: u32 = 4;
const HALO: u32 = 5;

/// An internal format, and the format of the bytes that fill it.
type Format = (u32, u32);
const BYTES: Format = (Gl::R8UI, Gl::RED_INTEGER);
const COLOURS: Format = (Gl::RGBA8, Gl::RGBA);
/// Light, between the passes. Not every browser can draw into floats, and this is as fine in the dark.
const LINEAR: Format = (Gl::SRGB8_ALPHA8, Gl::RGBA);

pub struct CanvasCrt {
    gl: Gl,
    /// Signal, glow and tube.
    passes: [WebGlProgram; 3],
    /// From [`INDICES`] on.
    textures: Vec<WebGlTexture>,
    framebuffer: web_sys::WebGlFramebuffer,
}

impl CanvasCrt {
    /// `None` if the context is lost or refuses the shader.
    pub fn new(gl: Gl) -> Option<Self> {
        let [signal, glow, tube] =
            [translated!("signal"), translated!("glow"), translated!("tube_on_canvas")]
                .map(|fragment| link(&gl, fragment));
        let texture = |unit| {
            let texture = gl.create_texture()?;
            gl.active_texture(Gl::TEXTURE0 + unit);
            gl.bind_texture(Gl::TEXTURE_2D, Some(&texture));
            let filter = if unit < LIGHT { Gl::NEAREST } else { Gl::LINEAR };
            let settings = [
                (Gl::TEXTURE_MIN_FILTER, filter),
                (Gl::TEXTURE_MAG_FILTER, filter),
                (Gl::TEXTURE_WRAP_S, Gl::CLAMP_TO_EDGE),
                (Gl::TEXTURE_WRAP_T, Gl::CLAMP_TO_EDGE),
            ];
            for (name, value) in settings {
                gl.tex_parameteri(Gl::TEXTURE_2D, name, value as i32);
            }
            Some(texture)
        };
        let textures = (INDICES..=HALO).map(texture).collect::<Option<_>>()?;
        gl.pixel_storei(Gl::UNPACK_ALIGNMENT, 1);
        gl.bind_buffer_base(Gl::UNIFORM_BUFFER, 0, gl.create_buffer().as_ref());
        Some(Self {
            passes: [signal?, glow?, tube?],
            textures,
            framebuffer: gl.create_framebuffer()?,
            gl,
        })
    }

    /// Fills the canvas, which must have the image's size. `None` if the context is lost.
    pub fn draw(&self, image: &ScreenImage) -> Option<()> {
        let (gl, frame_size) = (&self.gl, image.frame_size());
        let uniforms = Uniforms::of(image);
        gl.buffer_data_with_u8_array(
            Gl::UNIFORM_BUFFER,
            bytemuck::bytes_of(&uniforms),
            Gl::STREAM_DRAW,
        );
        let ((colours, palettes_size), (marks, marks_size)) =
            (image.palettes_texture(), image.marks_texture());
        self.fill(INDICES, BYTES, frame_size, Some(&image.frame.indices))?;
        self.fill(PALETTES, COLOURS, palettes_size, Some(&colours))?;
        self.fill(MARKS, BYTES, marks_size, Some(marks))?;

        let targets = [(Some(LIGHT), frame_size), (Some(HALO), GLOW_SIZE), (None, image.size)];
        for (pass, (target, size)) in self.passes.iter().zip(targets) {
            gl.bind_framebuffer(Gl::FRAMEBUFFER, target.map(|_| &self.framebuffer));
            if let Some(unit) = target {
                self.fill(unit, LINEAR, size, None)?;
                let texture = self.textures.get((unit - INDICES) as usize);
                gl.framebuffer_texture_2d(
                    Gl::FRAMEBUFFER,
                    Gl::COLOR_ATTACHMENT0,
                    Gl::TEXTURE_2D,
                    texture,
                    0,
                );
            }
            gl.viewport(0, 0, size[0] as i32, size[1] as i32);
            gl.use_program(Some(pass));
            gl.draw_arrays(Gl::TRIANGLES, 0, 3);
        }
        (!gl.is_context_lost()).then_some(())
    }

    fn fill(
        &self,
        unit: u32,
        (internal, format): Format,
        size: [u32; 2],
        bytes: Option<&[u8]>,
    ) -> Option<()> {
        let [width, height] = size.map(|texels| texels as i32);
        self.gl.active_texture(Gl::TEXTURE0 + unit);
        self.gl
            .tex_image_2d_with_i32_and_i32_and_i32_and_format_and_type_and_opt_u8_array(
                Gl::TEXTURE_2D,
                0,
                internal as i32,
                width,
                height,
                0,
                format,
                Gl::UNSIGNED_BYTE,
                bytes,
            )
            .ok()
    }
}

fn link(gl: &Gl, fragment: &str) -> Option<WebGlProgram> {
    let program = gl.create_program()?;
    for (stage, source) in
        [(Gl::VERTEX_SHADER, translated!("cover")), (Gl::FRAGMENT_SHADER, fragment)]
    {
        let shader = gl.create_shader(stage)?;
        gl.shader_source(&shader, source);
        gl.compile_shader(&shader);
        gl.attach_shader(&program, &shader);
    }
    gl.link_program(&program);
    gl.get_program_parameter(&program, Gl::LINK_STATUS).as_bool().filter(|&is_linked| is_linked)?;
    gl.use_program(Some(&program));
    for unit in INDICES..=HALO {
        // naga names a texture by its place in the bind group.
        let place = gl.get_uniform_location(&program, &format!("_group_0_binding_{unit}_fs"));
        gl.uniform1i(place.as_ref(), unit as i32);
    }
    Some(program)
}
