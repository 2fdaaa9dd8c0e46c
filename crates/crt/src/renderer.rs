//! The three passes of `crt.wgsl`.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use octant_machine::{Frame, Monitor};
use wgpu::util::{BufferInitDescriptor, DeviceExt, TextureDataOrder};
use wgpu::{Device, Queue, RenderPipeline, TextureFormat, TextureUsages, TextureView};

use crate::{Geometry, Look, Zoom};

pub const TARGET_FORMAT: TextureFormat = TextureFormat::Rgba8UnormSrgb;
/// Light, between the passes.
const LINEAR_FORMAT: TextureFormat = TextureFormat::Rgba16Float;
/// The glow is so soft that it needs few pixels.
const GLOW_SIZE: [u32; 2] = [96, 72];

/// Everything that decides what a screen looks like.
#[derive(Clone, Debug, PartialEq)]
pub struct ScreenImage {
    pub frame: Arc<Frame>,
    /// For each pixel of the frame, whether it is lit up while the others are dimmed.
    pub marked: Option<Arc<[bool]>>,
    pub look: Look,
    pub zoom: Zoom,
    /// In the output's physical pixels.
    pub size: [u32; 2],
}

impl ScreenImage {
    pub fn geometry(&self) -> Geometry {
        Geometry::new(self.frame.monitor, self.look, self.zoom)
    }
}

/// `Tube` in `crt.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Uniforms {
    frame_size: [f32; 2],
    output_size: [f32; 2],
    centre: [f32; 2],
    zoom: f32,
    curvature: f32,
    margin: f32,
    scans_per_row: f32,
    style: u32,
    has_marks: u32,
}

impl Uniforms {
    fn of(image: &ScreenImage) -> Self {
        let Geometry { curvature, margin, zoom } = image.geometry();
        let (style, scans_per_row) = match image.frame.monitor {
            _ if image.look.clean => (0, 1),
            Monitor::Vga { scans_per_row } => (1, scans_per_row),
            Monitor::Television => (2, 1),
        };
        Self {
            frame_size: [image.frame.width as f32, image.frame.height as f32],
            output_size: image.size.map(|pixels| pixels as f32),
            centre: zoom.centre,
            zoom: zoom.factor,
            curvature,
            margin,
            scans_per_row: f32::from(scans_per_row),
            style,
            has_marks: image.marked.is_some().into(),
        }
    }
}

pub struct Crt {
    device: Device,
    queue: Queue,
    signal: RenderPipeline,
    glow: RenderPipeline,
    tube: RenderPipeline,
    smooth: wgpu::Sampler,
}

impl Crt {
    pub fn new(device: &Device, queue: &Queue) -> Self {
        let module = device.create_shader_module(wgpu::include_wgsl!("../../../assets/crt.wgsl"));
        let pipeline = |entry_point, format: TextureFormat| {
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(entry_point),
                layout: None,
                vertex: wgpu::VertexState {
                    module: &module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    buffers: &[],
                },
                fragment: Some(wgpu::FragmentState {
                    module: &module,
                    entry_point: Some(entry_point),
                    compilation_options: Default::default(),
                    targets: &[Some(format.into())],
                }),
                primitive: Default::default(),
                depth_stencil: None,
                multisample: Default::default(),
                multiview_mask: None,
                cache: None,
            })
        };
        let filter = wgpu::FilterMode::Linear;
        let smooth = wgpu::SamplerDescriptor {
            mag_filter: filter,
            min_filter: filter,
            ..Default::default()
        };
        Self {
            device: device.clone(),
            queue: queue.clone(),
            signal: pipeline("signal", LINEAR_FORMAT),
            glow: pipeline("glow", LINEAR_FORMAT),
            tube: pipeline("tube", TARGET_FORMAT),
            smooth: device.create_sampler(&smooth),
        }
    }

    /// Shades each image into the top left of its target, which has [`TARGET_FORMAT`].
    pub fn draw<'a>(&self, images: impl IntoIterator<Item = (&'a ScreenImage, &'a TextureView)>) {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        for (image, target) in images {
            self.encode(&mut encoder, image, target);
        }
        self.queue.submit([encoder.finish()]);
    }

    fn encode(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        image: &ScreenImage,
        target: &TextureView,
    ) {
        let frame = &*image.frame;
        let frame_size = [frame.width as u32, frame.height as u32];
        let uniforms = self.device.create_buffer_init(&BufferInitDescriptor {
            label: None,
            contents: bytemuck::bytes_of(&Uniforms::of(image)),
            usage: wgpu::BufferUsages::UNIFORM,
        });
        let colours: Vec<[u8; 4]> =
            frame.palettes.as_flattened().iter().map(|&[r, g, b]| [r, g, b, 255]).collect();
        let palettes_size = [256, frame.palettes.len() as u32];
        let palettes =
            self.upload(palettes_size, TextureFormat::Rgba8Unorm, colours.as_flattened());
        let indices = self.upload(frame_size, TextureFormat::R8Uint, &frame.indices);
        let marks = match image.marked.as_deref().filter(|marks| marks.len() == frame.indices.len())
        {
            Some(marks) => {
                self.upload(frame_size, TextureFormat::R8Uint, bytemuck::cast_slice(marks))
            }
            None => self.upload([1, 1], TextureFormat::R8Uint, &[0]),
        };
        let [light, halo] = [frame_size, GLOW_SIZE].map(|size| {
            let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
            let texture = self.device.create_texture(&descriptor(size, LINEAR_FORMAT, usage));
            texture.create_view(&Default::default())
        });

        // Numbered as in the shader.
        let resources = [
            uniforms.as_entire_binding(),
            wgpu::BindingResource::TextureView(&indices),
            wgpu::BindingResource::TextureView(&palettes),
            wgpu::BindingResource::TextureView(&marks),
            wgpu::BindingResource::TextureView(&light),
            wgpu::BindingResource::TextureView(&halo),
            wgpu::BindingResource::Sampler(&self.smooth),
        ];
        let passes: [(_, &[u32], _, _); 3] = [
            (&self.signal, &[0, 1, 2, 3], &light, frame_size),
            (&self.glow, &[4, 6], &halo, GLOW_SIZE),
            (&self.tube, &[0, 4, 5, 6], target, image.size),
        ];
        for (pipeline, bindings, view, [width, height]) in passes {
            let entry = |&binding: &u32| wgpu::BindGroupEntry {
                binding,
                resource: resources[binding as usize].clone(),
            };
            let group = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &pipeline.get_bind_group_layout(0),
                entries: &bindings.iter().map(entry).collect::<Vec<_>>(),
            });
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                    view,
                    depth_slice: None,
                    resolve_target: None,
                    ops: Default::default(),
                })],
                ..Default::default()
            });
            pass.set_viewport(0.0, 0.0, width as f32, height as f32, 0.0, 1.0);
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &group, &[]);
            pass.draw(0..3, 0..1);
        }
    }

    fn upload(&self, size: [u32; 2], format: TextureFormat, bytes: &[u8]) -> TextureView {
        let descriptor = descriptor(size, format, TextureUsages::TEXTURE_BINDING);
        let order = TextureDataOrder::default();
        let texture = self.device.create_texture_with_data(&self.queue, &descriptor, order, bytes);
        texture.create_view(&Default::default())
    }
}

pub(crate) fn descriptor(
    [width, height]: [u32; 2],
    format: TextureFormat,
    usage: TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    }
}
