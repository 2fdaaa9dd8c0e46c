//! What `web/worker.js` calls: the player, with a canvas to shade its screens on and a queue for its sound.

use std::task::Waker;
use std::time::Duration;

use js_sys::Uint8Array;
use octant_archive::{Contents, Overrides};
use octant_audio::{DcBlocker, Queue};
use octant_crt::{CanvasCrt, ScreenImage};
use octant_machine::{PeriodTime, run_unattended};
use octant_player::stop_name;
use wasm_bindgen::prelude::*;
use web_sys::{ImageBitmap, OffscreenCanvas};

use crate::{Stage, Subject};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance)]
    fn now() -> f64;
}

fn clock() -> Duration {
    Duration::from_secs_f64(now() / 1000.0)
}

fn read(stage: &str, files: &[Uint8Array]) -> Result<(Stage, Contents), JsError> {
    let stage: Stage = serde_json::from_str(stage)?;
    let contents =
        stage.content_keys().cloned().zip(files.iter().map(Uint8Array::to_vec)).collect();
    Ok((stage, contents))
}

/// One canvas serves every screen, because a worker may have only a few.
#[wasm_bindgen]
pub struct Tube {
    canvas: OffscreenCanvas,
    crt: CanvasCrt,
}

#[wasm_bindgen]
impl Tube {
    /// `None` without WebGL 2.
    pub fn open() -> Option<Self> {
        let canvas = OffscreenCanvas::new(1, 1).ok()?;
        let options =
            js_sys::JSON::parse(r#"{"alpha": false, "antialias": false, "depth": false}"#).ok()?;
        let context = canvas.get_context_with_context_options("webgl2", &options).ok()??;
        Some(Self { crt: CanvasCrt::new(context.unchecked_into())?, canvas })
    }

    /// A phone takes the context away from a page in the background, so it is opened again once.
    fn shade(&mut self, image: &ScreenImage) -> Option<ImageBitmap> {
        self.try_shade(image).or_else(|| {
            *self = Self::open()?;
            self.try_shade(image)
        })
    }

    fn try_shade(&self, image: &ScreenImage) -> Option<ImageBitmap> {
        if [self.canvas.width(), self.canvas.height()] != image.size {
            self.canvas.set_width(image.size[0]);
            self.canvas.set_height(image.size[1]);
        }
        self.crt.draw(image)?;
        self.canvas.transfer_to_image_bitmap().ok()
    }
}

#[wasm_bindgen]
pub struct Player {
    player: crate::Player,
    screens: Vec<Option<ScreenImage>>,
    queue: Queue,
    dc_blocker: DcBlocker,
}

#[wasm_bindgen]
impl Player {
    /// `stage` and `visit` are JSON.
    #[wasm_bindgen(constructor)]
    pub fn new(stage: &str, files: Vec<Uint8Array>, visit: &str) -> Result<Self, JsError> {
        let (stage, contents) = read(stage, &files)?;
        let player = crate::Player::open(stage, &contents, &serde_json::from_str(visit)?, clock)?;
        Ok(Self {
            player,
            screens: Vec::new(),
            queue: Queue::default(),
            dc_blocker: DcBlocker::default(),
        })
    }

    /// Takes a request and gives an update, as JSON.
    pub fn frame(&mut self, request: &str) -> Result<String, JsError> {
        let mut update = self.player.frame(serde_json::from_str(request)?);
        self.screens = std::mem::take(&mut update.screens);
        let sound = self.player.take_sound();
        if sound.as_ref().is_none_or(|sound| sound.is_restart) {
            self.queue.stop();
        }
        if let Some(sound) = sound {
            let samples: Vec<i16> =
                sound.samples.iter().map(|&it| self.dc_blocker.apply(it)).collect();
            self.queue.push(&samples);
            update.needs_frame = true;
        }
        Ok(serde_json::to_string(&update)?)
    }

    /// For each screen, its picture if the last frame changed it.
    #[wasm_bindgen(unchecked_return_type = "(ImageBitmap | undefined)[]")]
    pub fn screens(&mut self, tube: &mut Tube) -> Vec<JsValue> {
        self.screens
            .drain(..)
            .map(|image| image.and_then(|image| tube.shade(&image)).into())
            .collect()
    }

    /// The next samples, at 48 kHz. `None` after a second of silence.
    pub fn sound(&mut self, count: usize) -> Option<Vec<f32>> {
        let mut samples = (!self.queue.sleep(Waker::noop())).then(|| vec![[0; 2]; count])?;
        self.queue.fill(&mut samples);
        Some(
            samples
                .into_iter()
                .map(|bytes| f32::from(i16::from_le_bytes(bytes)) / 32768.0)
                .collect(),
        )
    }
}

/// Runs an entry as `octant run` does, so that the two can be compared. The result is JSON.
#[wasm_bindgen]
pub fn run(
    stage: &str,
    files: Vec<Uint8Array>,
    keys: &str,
    seconds: f64,
) -> Result<String, JsError> {
    let (stage, contents) = read(stage, &files)?;
    let Subject::Entry(name) = &stage.subject else { return Err(JsError::new("it is a race")) };
    let mut machine =
        stage.excerpt.open(&contents)?.resolve(name)?.load(&Overrides::default())?.machine;
    let stop = run_unattended(&mut *machine, keys, PeriodTime::from_secs_f64(seconds));
    let report = serde_json::json!({
        "stop": stop_name(&stop),
        "output": machine.output(),
        "text_screen": machine.text_screen(),
        "period_seconds": machine.now().as_secs_f64(),
        "palette": machine.colour_registers(),
        "picture": machine.picture().map(|picture| picture.values),
    });
    Ok(report.to_string())
}
