//! The tube without a window, for exports and tests.

use octant_machine::{Diagnostic, DiagnosticKind, Image};
use wgpu::{BufferUsages, TextureUsages};

use crate::renderer::descriptor;
use crate::{Crt, ScreenImage, TARGET_FORMAT};

/// What to do when there is no adapter.
pub const NO_DRIVER: &str = "install a Vulkan driver; on Debian or Ubuntu: \
                             sudo apt install libvulkan1 mesa-vulkan-drivers";

fn adapter() -> Result<wgpu::Adapter, Diagnostic> {
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    pollster::block_on(instance.request_adapter(&Default::default())).map_err(|_| {
        Diagnostic::error(DiagnosticKind::Host, "no graphics driver was found").with_help(NO_DRIVER)
    })
}

pub fn has_driver() -> Result<(), Diagnostic> {
    adapter().map(drop)
}

pub struct Offscreen {
    device: wgpu::Device,
    queue: wgpu::Queue,
    crt: Crt,
}

impl Offscreen {
    pub fn new() -> Result<Self, Diagnostic> {
        let (device, queue) =
            pollster::block_on(adapter()?.request_device(&Default::default())).map_err(failed)?;
        Ok(Self { crt: Crt::new(&device, &queue), device, queue })
    }

    pub fn render(&self, image: &ScreenImage) -> Result<Image, Diagnostic> {
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
        let target = self.device.create_texture(&descriptor(image.size, TARGET_FORMAT, usage));
        self.crt.draw([(image, &target.create_view(&Default::default()))]);

        let [width, height] = image.size;
        let row = (width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(row * height),
            usage: BufferUsages::COPY_DST | BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row), ..Default::default() };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(target.as_image_copy(), destination, target.size());
        self.queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., drop);
        self.device.poll(wgpu::PollType::wait_indefinitely()).map_err(failed)?;

        let bytes = buffer.get_mapped_range(..);
        let rows = bytes.chunks(row as usize).flat_map(|row| row.chunks(4).take(width as usize));
        let pixels = rows.map(|pixel| [pixel[0], pixel[1], pixel[2]]).collect();
        Ok(Image { width: width as usize, height: height as usize, pixels })
    }
}

fn failed(error: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(DiagnosticKind::Host, format!("the graphics driver failed: {error}"))
}
