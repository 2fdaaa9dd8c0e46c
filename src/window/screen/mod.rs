//! The one path from a frame to the window: CRT shader, texture, egui.

mod viewer;

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use bevy::asset::RenderAssetUsages;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::render::render_asset::RenderAssets;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureUsages};
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::texture::GpuImage;
use bevy::render::{Render, RenderApp, RenderSystems};
use bevy_egui::egui::emath::GuiRounding;
use bevy_egui::egui::{self, Rect, Ui};
use bevy_egui::{EguiPrimaryContextPass, EguiTextureHandle, EguiUserTextures};
use octant_crt::{Crt, Geometry, Look, ScreenImage, TARGET_FORMAT, Zoom};
use octant_machine::Frame;

pub use self::viewer::{ScreenResponse, Viewer};
use super::{Layer, tasks, theme};

/// Textures come in steps of this many pixels, so that resizing a panel seldom replaces one.
const TEXTURE_STEP: u32 = 128;
const LARGEST_TEXTURE: f32 = 8192.0;

pub(super) fn plugin(app: &mut App) {
    let queue = ShadingQueue::default();
    app.insert_resource(queue.clone()).init_resource::<Targets>();
    app.add_systems(EguiPrimaryContextPass, free_unseen_targets.after(Layer::Overlay));
    let shading = shade_queued.in_set(RenderSystems::PrepareResources);
    app.sub_app_mut(RenderApp).insert_resource(queue).add_systems(Render, shading);
}

/// Images on their way to the render world, by the texture that they go into.
#[derive(Resource, Clone, Default)]
pub struct ShadingQueue(Arc<Mutex<HashMap<AssetId<Image>, ScreenImage>>>);

impl ShadingQueue {
    pub fn is_empty(&self) -> bool {
        self.0.lock().is_ok_and(|queued| queued.is_empty())
    }
}

#[derive(Resource, Default)]
struct Targets(HashMap<egui::Id, Target>);

struct Target {
    image: Handle<Image>,
    texture: egui::TextureId,
    capacity: [u32; 2],
    /// What the texture holds.
    content: Option<ScreenImage>,
    was_seen: bool,
}

/// What a screen is to show.
#[derive(Clone)]
pub struct Picture {
    pub frame: Arc<Frame>,
    pub marked: Option<Arc<[bool]>>,
    pub look: Look,
    pub zoom: Zoom,
}

impl Picture {
    pub fn plain(frame: &Arc<Frame>, look: Look) -> Self {
        Self { frame: frame.clone(), marked: None, look, zoom: Zoom::default() }
    }

    /// The largest screen of its shape in the middle of `room`, on whole physical pixels.
    pub fn fit(&self, ui: &Ui, room: Rect) -> Rect {
        let aspect = self.look.aspect(&self.frame);
        let height = room.height().min(room.width() / aspect).max(1.0);
        Rect::from_center_size(room.center(), egui::vec2(height * aspect, height))
            .round_to_pixels(ui.pixels_per_point())
    }
}

#[derive(SystemParam)]
pub struct Screens<'w> {
    targets: ResMut<'w, Targets>,
    queue: Res<'w, ShadingQueue>,
    images: ResMut<'w, Assets<Image>>,
    textures: ResMut<'w, EguiUserTextures>,
}

impl Screens<'_> {
    /// Paints a picture into `rect`. It is uploaded and shaded only if it differs from last time.
    pub fn paint(&mut self, ui: &Ui, id: egui::Id, rect: Rect, picture: Picture) -> Geometry {
        let pixels = (rect.size() * ui.pixels_per_point()).round();
        let size = [pixels.x, pixels.y].map(|side| side.clamp(1.0, LARGEST_TEXTURE) as u32);
        let Picture { frame, marked, look, zoom } = picture;
        let wanted = ScreenImage { frame, marked, look, zoom, size };
        let geometry = wanted.geometry();

        let capacity = size.map(|side| side.next_multiple_of(TEXTURE_STEP));
        let mut target = match self.targets.0.remove(&id) {
            Some(target) if target.capacity == capacity => target,
            outgrown => {
                outgrown.into_iter().for_each(|target| self.free(&target));
                self.allocate(capacity)
            }
        };
        if target.content.as_ref() != Some(&wanted)
            && let Ok(mut queue) = self.queue.0.lock()
        {
            queue.insert(target.image.id(), wanted.clone());
            target.content = Some(wanted);
        }
        let [u, v] = [0, 1].map(|axis| size[axis] as f32 / capacity[axis] as f32);
        let corner = if look.clean { 0.0 } else { (rect.height() * 0.028).min(24.0) };
        let screen = egui::epaint::RectShape::filled(rect, corner, egui::Color32::WHITE)
            .with_texture(target.texture, Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(u, v)));
        ui.painter().add(screen);
        ui.painter().rect_stroke(rect, corner, (1.0, theme::RULE), egui::StrokeKind::Outside);
        target.was_seen = true;
        self.targets.0.insert(id, target);
        geometry
    }

    fn allocate(&mut self, capacity: [u32; 2]) -> Target {
        let size = Extent3d { width: capacity[0], height: capacity[1], depth_or_array_layers: 1 };
        let mut image = Image::new_uninit(
            size,
            TextureDimension::D2,
            TARGET_FORMAT,
            RenderAssetUsages::default(),
        );
        image.texture_descriptor.usage |= TextureUsages::RENDER_ATTACHMENT;
        let image = self.images.add(image);
        let texture = self.textures.add_image(EguiTextureHandle::Weak(image.id()));
        Target { image, texture, capacity, content: None, was_seen: true }
    }

    fn free(&mut self, target: &Target) {
        self.textures.remove_image(&target.image);
        if let Ok(mut queue) = self.queue.0.lock() {
            queue.remove(&target.image.id());
        }
    }
}

fn free_unseen_targets(mut screens: Screens) {
    let is_unseen = |_: &egui::Id, target: &mut Target| !std::mem::take(&mut target.was_seen);
    let unseen: Vec<_> = screens.targets.0.extract_if(is_unseen).collect();
    unseen.iter().for_each(|(_, target)| screens.free(target));
}

fn shade_queued(
    queued: Res<ShadingQueue>,
    images: Res<RenderAssets<GpuImage>>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
    mut crt: Local<Option<Crt>>,
) {
    let Ok(mut queued) = queued.0.lock() else { return };
    if queued.is_empty() {
        return;
    }
    let crt = crt.get_or_insert_with(|| Crt::new(device.wgpu_device(), &queue));
    crt.draw(
        queued.iter().filter_map(|(&id, wanted)| Some((wanted, &*images.get(id)?.texture_view))),
    );
    // A new texture may reach the render world a frame after its first image.
    queued.retain(|&id, _| images.get(id).is_none());
    if !queued.is_empty() {
        tasks::wake();
    }
}
