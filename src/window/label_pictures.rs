//! Gives egui the pictures that labels name, which are files of the archive.

use std::collections::HashMap;
use std::io::Cursor;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bevy::prelude::*;
use bevy_egui::egui::load::{ImageLoadResult, ImageLoader, ImagePoll, LoadError};
use bevy_egui::egui::{ColorImage, Context, SizeHint};
use bevy_egui::{EguiContext, EguiPrimaryContextPass};
use octant_archive::Archive;
use octant_player::Task;

use super::{Layer, OpenArchive, tasks};

/// What the Markdown viewer puts before a picture's address.
pub const SCHEME: &str = "label://";
/// A photograph is shrunk to this many pixels a side, which every graphics driver takes.
const LARGEST_SIDE: u32 = 2048;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, follow_archive.before(Layer::Bar));
}

type Decoded = Result<Arc<ColorImage>, String>;

enum Slot {
    Decoding(Task<Decoded>),
    Ready(Decoded),
}

struct Loader {
    archive: Mutex<Archive>,
    pictures: Mutex<HashMap<String, Slot>>,
}

fn follow_archive(
    mut context: Single<&mut EguiContext>,
    open: Res<OpenArchive>,
    mut installed: Local<Option<(Arc<Loader>, u64)>>,
) {
    let context = context.get_mut();
    let (loader, revision) = installed.get_or_insert_with(|| {
        let loader = Arc::new(Loader { archive: open.archive.clone().into(), pictures: default() });
        context.add_image_loader(loader.clone());
        (loader, open.revision)
    });
    if std::mem::replace(revision, open.revision) != open.revision {
        *lock(&loader.archive) = open.archive.clone();
        context.forget_all_images();
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn decode(archive: &Archive, address: &str) -> Decoded {
    let bytes = archive.label_picture(address).map_err(|problem| problem.message)?.bytes;
    let reader = image::ImageReader::new(Cursor::new(bytes)).with_guessed_format();
    let decoded = reader.map_err(image::ImageError::from).and_then(image::ImageReader::decode);
    let mut picture = decoded.map_err(|error| format!("cannot read {address}: {error}"))?;
    if picture.width().max(picture.height()) > LARGEST_SIDE {
        picture = picture.thumbnail(LARGEST_SIDE, LARGEST_SIDE);
    }
    let size = [picture.width() as usize, picture.height() as usize];
    Ok(Arc::new(ColorImage::from_rgba_unmultiplied(size, &picture.into_rgba8())))
}

impl ImageLoader for Loader {
    fn id(&self) -> &str {
        module_path!()
    }

    fn load(&self, _: &Context, uri: &str, _: SizeHint) -> ImageLoadResult {
        let mut pictures = lock(&self.pictures);
        let slot = pictures.entry(uri.to_owned()).or_insert_with(|| {
            let archive = lock(&self.archive).clone();
            let address = uri.strip_prefix(SCHEME).unwrap_or(uri).to_owned();
            Slot::Decoding(tasks::COMPUTE.start(move |_| decode(&archive, &address)))
        });
        if let Slot::Decoding(task) = slot
            && let Some(decoded) = task.poll()
        {
            *slot = Slot::Ready(decoded);
        }
        match slot {
            Slot::Decoding(_) => Ok(ImagePoll::Pending { size: None }),
            Slot::Ready(Ok(image)) => Ok(ImagePoll::Ready { image: image.clone() }),
            Slot::Ready(Err(cause)) => Err(LoadError::Loading(cause.clone())),
        }
    }

    fn forget(&self, uri: &str) {
        lock(&self.pictures).remove(uri);
    }

    fn forget_all(&self) {
        lock(&self.pictures).clear();
    }

    fn byte_size(&self) -> usize {
        let size = |slot: &Slot| match slot {
            Slot::Ready(Ok(image)) => size_of_val(&image.pixels[..]),
            _ => 0,
        };
        lock(&self.pictures).values().map(size).sum()
    }
}
