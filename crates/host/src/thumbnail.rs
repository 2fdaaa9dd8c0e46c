//! An entry's picture in the gallery, with a cache in the data folder.

use std::io::{Read, Write};
use std::sync::Arc;

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use octant_archive::{Entry, FILE_LIMIT, Overrides};
use octant_machine::{Area, Diagnostic, Frame, Monitor, Palette};
use octant_player::{RunInputs, Worker};
use serde::{Deserialize, Serialize};

use crate::DataFolder;
use crate::cache::CacheFile;

#[derive(Clone, Debug)]
pub struct Thumbnail {
    pub frame: Arc<Frame>,
    origin: Arc<Origin>,
}

/// What the picture was made from.
#[derive(Debug, Serialize, Deserialize)]
struct Origin {
    inputs: RunInputs,
    keys: String,
    /// The bits of the entry's `thumbnail_seconds`, which must be read back exactly.
    moment: Option<u64>,
    standing: String,
}

/// The first line of a cached file. The pixels and then the palettes follow.
#[derive(Serialize, Deserialize)]
struct Layout {
    size: [usize; 2],
    pixel_aspect: f32,
    /// `None` on a television.
    scans_per_row: Option<u8>,
    picture_area: Option<[usize; 4]>,
}

impl Thumbnail {
    /// Runs the entry's default version with `keys`, and caches the picture.
    pub fn make(
        entry: &Entry,
        keys: &str,
        data: &DataFolder,
        worker: &Worker,
    ) -> Result<Self, Diagnostic> {
        let program = entry.default_listing()?.load(&Overrides::default())?;
        let frame = octant_player::thumbnail(&program, keys, worker).frame;
        let origin = Origin {
            inputs: RunInputs::of(&program.listing, &program.files),
            keys: keys.to_owned(),
            moment: entry.thumbnail_seconds.map(f64::to_bits),
            standing: program.listing.standing(),
        };
        let thumbnail = Self { frame, origin: Arc::new(origin) };
        // A run that was cut short shows the wrong moment.
        if let Some(bytes) = thumbnail.encode().filter(|_| !worker.is_cancelled()) {
            cache_file(entry, keys, data).write(&bytes);
        }
        Ok(thumbnail)
    }

    /// What [`Thumbnail::make`] would give, if that is in the cache. Nothing is run.
    pub fn cached(entry: &Entry, keys: &str, data: &DataFolder) -> Option<Self> {
        let cached = Self::decode(&cache_file(entry, keys, data).read()?)?;
        cached.holds_for(entry, keys).then_some(cached)
    }

    /// Whether making it now would give the same.
    pub fn holds_for(&self, entry: &Entry, keys: &str) -> bool {
        let Origin { inputs, keys: typed, moment, .. } = &*self.origin;
        typed == keys
            && *moment == entry.thumbnail_seconds.map(f64::to_bits)
            && inputs.hold_for(entry)
    }

    /// Which version it shows, as a label says it.
    pub fn standing(&self) -> &str {
        &self.origin.standing
    }

    fn encode(&self) -> Option<Vec<u8>> {
        let frame = &*self.frame;
        let layout = Layout {
            size: [frame.width, frame.height],
            pixel_aspect: frame.pixel_aspect,
            scans_per_row: match frame.monitor {
                Monitor::Vga { scans_per_row } => Some(scans_per_row),
                Monitor::Television => None,
            },
            picture_area: frame.picture_area.map(|a| [a.x, a.y, a.width, a.height]),
        };
        let heading = serde_json::to_vec(&(&*self.origin, layout)).ok()?;
        let palettes = frame.palettes.as_flattened().as_flattened();
        let mut packed = GzEncoder::new(Vec::new(), Compression::fast());
        packed.write_all(&[&heading, &b"\n"[..], &frame.indices, palettes].concat()).ok()?;
        packed.finish().ok()
    }

    fn decode(packed: &[u8]) -> Option<Self> {
        let mut bytes = Vec::new();
        GzDecoder::new(packed).take(FILE_LIMIT).read_to_end(&mut bytes).ok()?;
        let (heading, rest) = bytes.split_at(bytes.iter().position(|&byte| byte == b'\n')? + 1);
        let (origin, layout): (Origin, Layout) = serde_json::from_slice(heading).ok()?;
        let [width, height] = layout.size;
        let (indices, palettes) = rest.split_at_checked(width.checked_mul(height)?)?;
        let palettes: Vec<Palette> = palettes.as_chunks().0.as_chunks().0.to_vec();
        let frame = Frame {
            width,
            height,
            indices: indices.to_vec(),
            palettes,
            pixel_aspect: layout.pixel_aspect,
            monitor: (layout.scans_per_row)
                .map_or(Monitor::Television, |scans_per_row| Monitor::Vga { scans_per_row }),
            picture_area: (layout.picture_area).map(|[x, y, width, height]| Area {
                x,
                y,
                width,
                height,
            }),
        };
        let is_whole = !frame.indices.is_empty() && !frame.palettes.is_empty();
        is_whole.then(|| Self { frame: Arc::new(frame), origin: Arc::new(origin) })
    }
}

/// The keys are in its name, because a gallery asks without them until the survey has found them.
fn cache_file<'a>(entry: &Entry, keys: &str, data: &'a DataFolder) -> CacheFile<'a> {
    let name = format!("{:?}", (&entry.id, entry.kind, keys));
    CacheFile::of_thumbnail(data, entry.archive(), &name)
}
