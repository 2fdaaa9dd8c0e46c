//! What entries and races share in a page: the transport, the screens and the reader's input.

use std::collections::BTreeSet;
use std::time::Duration;

use octant_archive::{Contents, Panel};
use octant_crt::{Geometry, Look, ScreenImage, Zoom};
use octant_machine::{Diagnostic, Direction, HostClock, Stride};
use octant_player::{Authorship, Command, Host, Lane, Playback, Sound};

use crate::entry::EntryStage;
use crate::input::Controls;
use crate::link::{Link, number};
use crate::markup::{controls, statement};
use crate::race::RaceStage;
use crate::update::Document;
use crate::{Event, Request, Stage, Subject, Update, Visit};

/// There is one thread, so looking ahead holds up the picture.
const SPARE_TIME: Duration = Duration::from_millis(200);
/// A page that was out of sight goes on from where it was.
const LONGEST_FRAME: f64 = 0.25;
/// Of a screen, in pixels. More would cost a phone's battery and show nothing new.
const LONGEST_SIDE: f32 = 2048.0;
const MAGNIFICATION: f32 = 6.0;

enum Scene {
    Entry(Box<EntryStage>),
    Race(Box<RaceStage>),
}

impl Scene {
    fn playback(&mut self) -> Option<&mut Playback> {
        match self {
            Self::Entry(stage) => Some(&mut stage.player.run_mut()?.playback),
            Self::Race(stage) => Some(&mut stage.player.round_mut()?.playback),
        }
    }

    /// For each screen. `None` where the program does not compile.
    fn lanes(&self) -> Vec<Option<&Lane>> {
        match self {
            Self::Entry(stage) => vec![stage.player.run().ok().map(|run| run.lane())],
            Self::Race(stage) => {
                let lanes = 0..stage.player.race().lanes.len();
                lanes.map(|number| stage.round()?.lane(number)).collect()
            }
        }
    }
}

pub struct Player {
    scene: Scene,
    document: Document,
    controls: Controls,
    look: Look,
    /// The frame pixel in the middle, and the magnification.
    zoom: Option<(f32, f32, f32)>,
    open_panels: BTreeSet<String>,
    /// `None` until the reader has clicked, before which a browser plays no sound.
    is_audible: Option<bool>,
    elapsed: Duration,
}

impl Player {
    pub fn open(
        stage: Stage,
        contents: &Contents,
        visit: &Visit,
        clock: HostClock,
    ) -> Result<Self, Diagnostic> {
        let host = Host { spare_time: Some(SPARE_TIME), ..Host::single_threaded(clock) };
        let (archive, link, cue) =
            (stage.excerpt.open(contents)?, Link::parse(&visit.query), stage.cue);
        let look = Look { square_pixels: cue.square_pixels.unwrap_or_default(), clean: false };
        let (zoom, shows_variables) = (cue.zoom, cue.panel == Some(Panel::Variables));
        let mut document = Document::default();
        let scene = match stage.subject {
            Subject::Entry(name) => {
                let listing = archive.resolve(&name)?;
                document.replace("live", controls::entry(&listing, shows_variables));
                document.replace("editor", controls::editor());
                Scene::Entry(EntryStage::open(listing, cue, link, visit, host).into())
            }
            Subject::Race(race) => {
                let stage = RaceStage::open(&archive, race, cue, link, visit, host)?;
                stage
                    .round()
                    .into_iter()
                    .for_each(|round| document.replace("live", controls::race(&round.board)));
                Scene::Race(stage.into())
            }
        };
        document.force("live", "hidden", false);
        document.force("poster", "hidden", true);
        Ok(Self {
            scene,
            document,
            controls: Controls::default(),
            look,
            zoom,
            open_panels: BTreeSet::new(),
            is_audible: None,
            elapsed: Duration::ZERO,
        })
    }

    pub fn frame(&mut self, request: Request) -> Update {
        let has_events = !request.events.is_empty();
        request.events.into_iter().for_each(|event| self.handle(event));
        self.elapsed =
            Duration::try_from_secs_f64(request.elapsed.min(LONGEST_FRAME)).unwrap_or_default();
        let is_lit = match &mut self.scene {
            Scene::Entry(stage) => {
                stage.advance(self.elapsed);
                stage.renew(&mut self.document);
                stage.needs_trace()
            }
            Scene::Race(stage) => {
                stage.advance(self.elapsed);
                stage.renew(&mut self.document);
                false
            }
        };
        let (mut author, mut is_busy) = (None, has_events);
        if let Some(playback) = self.scene.playback() {
            if (is_lit || self.controls.pixel().is_some()) && !playback.is_seeking() {
                playback.trace_selected();
                author = self.controls.author(playback);
                is_busy |= playback.trace_progress().is_some();
            }
            is_busy |= playback.is_seeking();
            controls::show_transport(playback, &mut self.document);
        }
        self.show(author.as_ref());
        self.show_screens(request.room);
        let needs_frame = match &self.scene {
            Scene::Entry(stage) => stage.player.needs_frame(),
            Scene::Race(stage) => stage.player.needs_frame(),
        };
        Update { needs_frame: needs_frame || is_busy, ..std::mem::take(&mut self.document.next) }
    }

    /// Call it after each frame. `None` is silence.
    pub fn take_sound(&mut self) -> Option<Sound> {
        let playback = self.scene.playback()?;
        if self.is_audible != Some(true) {
            playback.stop_sound();
            return None;
        }
        playback.take_sound(self.elapsed)
    }

    fn handle(&mut self, event: Event) {
        match event {
            Event::Click { id } => self.click(&id),
            Event::Input { id, value } => self.input(&id, value),
            Event::Toggle { id, is_open: true } => _ = self.open_panels.insert(id),
            Event::Toggle { id, is_open: false } => _ = self.open_panels.remove(&id),
            Event::Pointer { screen, at, buttons, is_press } => {
                self.point(screen, at, buttons, is_press)
            }
            Event::Key { key, code, is_down } => {
                // A race is scored with nobody at the keyboard.
                let takes_keys =
                    matches!(self.scene, Scene::Entry(_)) || self.controls.is_inspecting;
                if let Some(playback) = self.scene.playback().filter(|_| takes_keys) {
                    self.is_audible.get_or_insert(true);
                    self.controls.key(&key, code, is_down, playback);
                }
            }
            Event::Blur => self
                .scene
                .playback()
                .into_iter()
                .for_each(|playback| self.controls.release(playback)),
        }
    }

    fn click(&mut self, id: &str) {
        let command = match id {
            "play" => Some(Command::PlayOrPause),
            "restart" => Some(Command::Restart),
            "back" => Some(Command::Step(Direction::Backwards, Stride::Statement)),
            "step" => Some(Command::Step(Direction::Forwards, Stride::Statement)),
            "link" => Some(Command::Pause),
            _ => None,
        };
        if let Some((command, playback)) = command.zip(self.scene.playback()) {
            playback.execute(command);
        }
        match (id, &mut self.scene) {
            ("play" | "restart", _) => _ = self.is_audible.get_or_insert(true),
            ("sound", _) => self.is_audible = Some(self.is_audible != Some(true)),
            ("tube", _) => self.look.clean ^= true,
            ("capitals", _) => self.controls.types_capitals ^= true,
            ("drawn", _) => self.controls.choose(),
            ("zoom", _) => self.toggle_zoom(),
            ("inspect", scene) => {
                scene.playback().into_iter().for_each(|it| self.controls.toggle_inspecting(it))
            }
            ("link", scene) => {
                let at = scene.playback().map(|playback| playback.clock()).unwrap_or_default();
                let link = match scene {
                    Scene::Entry(stage) => stage.link(at),
                    Scene::Race(stage) => stage.link(at),
                };
                self.document.next.link = Some(link.query());
            }
            (_, Scene::Entry(stage)) if command.is_none() => stage.click(id, &mut self.document),
            _ => {}
        }
    }

    fn toggle_zoom(&mut self) {
        let Some(frame) = self.scene.playback().map(|playback| playback.lane().frame()) else {
            return;
        };
        let [x, y] = self.controls.pixel().unwrap_or([frame.width / 2, frame.height / 2]);
        self.zoom = self.zoom.is_none().then_some((x as f32, y as f32, MAGNIFICATION));
    }

    fn input(&mut self, id: &str, value: String) {
        match (id, &mut self.scene) {
            ("timeline" | "speed", scene) => {
                let Some((playback, value)) = scene.playback().zip(number(&value)) else { return };
                let command = match id {
                    "timeline" => Some(Command::SeekPosition(value / controls::TIMELINE_STEPS)),
                    _ => playback.speeds().nth(value as usize).map(Command::SetSpeed),
                };
                command.into_iter().for_each(|command| playback.execute(command));
            }
            (_, Scene::Entry(stage)) => stage.input(id, value),
            (_, Scene::Race(stage)) => stage.input(id, &value),
        }
    }

    fn point(&mut self, screen: usize, at: Option<[f32; 2]>, buttons: u8, is_press: bool) {
        let Some(&Some(lane)) = self.scene.lanes().get(screen) else { return };
        let (frame, geometry) = (lane.frame(), self.geometry(lane));
        let place = at
            .map(|at| geometry.to_frame(at))
            .filter(|at| at.iter().all(|it| (0.0..1.0).contains(it)));
        let pixel = place
            .map(|[x, y]| [(x * frame.width as f32) as usize, (y * frame.height as f32) as usize]);
        if is_press {
            self.is_audible.get_or_insert(true);
        }
        if let Scene::Race(stage) = &mut self.scene {
            let Some(round) = stage.player.round_mut() else { return };
            if is_press || (self.controls.is_inspecting && pixel.is_some()) {
                round.select(screen);
            }
            if !self.controls.is_inspecting {
                return;
            }
        }
        let playback = self.scene.playback();
        playback
            .into_iter()
            .for_each(|playback| self.controls.point(pixel, buttons, is_press, playback));
    }

    fn zoom_of(&self, lane: &Lane) -> Zoom {
        self.zoom.map(|cue| Zoom::on_pixel(lane.frame(), cue)).unwrap_or_default()
    }

    fn geometry(&self, lane: &Lane) -> Geometry {
        Geometry::new(lane.frame().monitor, self.look, self.zoom_of(lane))
    }

    fn show(&mut self, author: Option<&Authorship>) {
        let document = &mut self.document;
        let (status, running) = match &mut self.scene {
            Scene::Entry(stage) => {
                stage.show(author, document);
                for id in &self.open_panels {
                    stage
                        .panel(id)
                        .into_iter()
                        .for_each(|text| document.text(&format!("{id}-text"), text));
                }
                (stage.status(), stage.player.run().ok().map(|run| statement(run.lane())))
            }
            Scene::Race(stage) => {
                stage.show(document);
                (stage.status(), None)
            }
        };
        let is_inspecting = self.controls.is_inspecting;
        let answer = match (author, self.controls.pixel()) {
            (Some(author), _) => author.sentence.clone(),
            (None, Some(_)) => "Nothing has drawn this pixel.".to_owned(),
            (None, None) => "Point at a pixel, or use the arrow keys on the screen.".to_owned(),
        };
        document.text(
            "statement",
            if author.is_some() && !is_inspecting {
                answer.clone()
            } else {
                running.unwrap_or_default()
            },
        );
        document.text("status", if is_inspecting { answer } else { status });
        document.set("drawn", "hidden", !is_inspecting);
        document.set("drawn", "disabled", author.is_none());
        document.pressed("capitals", self.controls.types_capitals);
        document.pressed("inspect", is_inspecting);
        document.pressed("sound", self.is_audible == Some(true));
        document.pressed("tube", !self.look.clean);
        document.pressed("zoom", self.zoom.is_some());
        let takes_pointer =
            is_inspecting || self.scene.playback().is_some_and(|it| it.has_keyboard());
        document.set("live", "className", if takes_pointer { "pointing" } else { "" });
    }

    fn show_screens(&mut self, [width, height]: [f32; 2]) {
        let (lit, selected) = match &self.scene {
            Scene::Entry(stage) => (stage.lit_pixels(), 0),
            Scene::Race(stage) => (None, stage.round().map_or(0, |round| round.selected())),
        };
        for (number, lane) in self.scene.lanes().into_iter().enumerate() {
            let pixel =
                self.controls.pixel().filter(|_| self.controls.is_inspecting && number == selected);
            let place = lane.zip(pixel).map(|(lane, [x, y])| {
                let frame = lane.frame();
                let at =
                    [(x as f32 + 0.5) / frame.width as f32, (y as f32 + 0.5) / frame.height as f32];
                self.geometry(lane).to_screen(at)
            });
            let image = lane.filter(|_| width >= 1.0 && height >= 1.0).map(|lane| {
                let aspect = self.look.aspect(lane.frame());
                let high = height.min(width / aspect).min(LONGEST_SIDE / aspect.max(1.0));
                let size = [high * aspect, high].map(|pixels| pixels.round().max(1.0) as u32);
                ScreenImage {
                    frame: lane.frame().clone(),
                    marked: lit.clone(),
                    look: self.look,
                    zoom: self.zoom_of(lane),
                    size,
                }
            });
            // The marker lies over the screen's room, which the picture may not fill.
            let within = |(at, image): ([f32; 2], &ScreenImage)| {
                let [wide, high] = image.size.map(|pixels| pixels as f32);
                let fit = (width / wide).min(height / high);
                [
                    0.5 + (at[0] - 0.5) * wide * fit / width,
                    0.5 + (at[1] - 0.5) * high * fit / height,
                ]
            };
            controls::show_marker(
                number,
                place.zip(image.as_ref()).map(within),
                &mut self.document,
            );
            self.document.screen(image);
        }
    }
}
