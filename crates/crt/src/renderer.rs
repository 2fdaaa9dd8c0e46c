//! The three passes of `crt.wgsl` on wgpu.

use wgpu::util::{BufferInitDescriptor, DeviceExt, TextureDataOrder};
use wgpu::{Device, Queue, RenderPipeline, TextureFormat, TextureUsages, TextureView};

use crate::ScreenImage;
use crate::image::{GLOW_SIZE, Uniforms};

pub const TARGET_FORMAT: TextureFormat = TextureFormat::Rgba8UnormSrgb;
/// Light, between the passes.
const LINEAR_FORMAT: TextureFormat = TextureFormat::Rgba16Float;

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
        let frame_size = image.frame_size();
        let uniforms = self.device.create_buffer_init(&BufferInitDescriptor {
            label: None,
            contents: bytemuck::bytes_of(&Uniforms::of(image)),
            usage: wgpu::BufferUsages::UNIFORM,
        });
        let ((colours, palettes_size), (marks, marks_size)) =
            (image.palettes_texture(), image.marks_texture());
        let palettes = self.upload(palettes_size, TextureFormat::Rgba8Unorm, &colours);
        let indices = self.upload(frame_size, TextureFormat::R8Uint, &image.frame.indices);
        let marks = self.upload(marks_size, TextureFormat::R8Uint, marks);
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
