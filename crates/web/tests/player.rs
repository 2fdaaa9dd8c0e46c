//! The player as a page's script drives it.

use std::collections::HashMap;
use std::time::Duration;

use octant_archive::{Archive, Cue, Excerpt, MemoryFiles, Origin, Overrides, Serial, Store, Tree};
use octant_crt::{Geometry, ScreenImage};
use octant_web::{Event, Player, Request, Stage, Subject, Update, Visit};
use serde_json::Value;

struct Page {
    player: Player,
    properties: HashMap<(String, &'static str), Value>,
    screen: Option<ScreenImage>,
}

impl Page {
    /// Through JSON, as the stage goes into a page and comes out of it.
    fn open(archive: &Archive, names: &[&str], subject: Subject, cue: Cue, query: &str) -> Self {
        let files = |name: &&str| archive.resolve(name).unwrap().try_load(&Overrides::default()).1;
        let (excerpt, contents) = Excerpt::of(&names.iter().map(files).collect::<Vec<_>>());
        let json = serde_json::to_string(&Stage { subject, cue, excerpt }).unwrap();
        let visit = Visit { query: query.to_owned(), ..Visit::default() };
        let player = Player::open(serde_json::from_str(&json).unwrap(), &contents, &visit, || {
            Duration::ZERO
        });
        let mut page = Self { player: player.unwrap(), properties: HashMap::new(), screen: None };
        page.frame(Vec::new());
        page
    }

    fn built_in(id: &str, query: &str) -> Self {
        Self::open(&built_in(), &[id], Subject::Entry(id.to_owned()), Cue::default(), query)
    }

    fn of(name: &str, text: &str, query: &str) -> Self {
        let tree = Tree::new(MemoryFiles::default().with(name, text), Origin::default());
        let archive = Archive::scan(tree, &Store::in_memory(), &Serial);
        Self::open(&archive, &[name], Subject::Entry(name.to_owned()), Cue::default(), query)
    }

    fn frame(&mut self, events: Vec<Event>) -> Update {
        let update = self.player.frame(Request { elapsed: 0.25, room: [640.0, 480.0], events });
        let changes = update.changes.iter().cloned();
        self.properties.extend(changes.map(|(id, property, value)| ((id, property), value)));
        self.screen = update.screens[0].clone().or(self.screen.take());
        update
    }

    fn click(&mut self, id: &str) -> Update {
        self.frame(vec![Event::Click { id: id.to_owned() }])
    }

    fn input(&mut self, id: &str, value: &str) {
        self.frame(vec![Event::Input { id: id.to_owned(), value: value.to_owned() }]);
    }

    fn type_key(&mut self, key: &str) {
        let event = |is_down| Event::Key { key: key.to_owned(), code: key.to_owned(), is_down };
        self.frame(vec![event(true), event(false)]);
    }

    fn come_to_rest(&mut self) {
        assert!((0..2000).any(|_| !self.frame(Vec::new()).needs_frame), "it never rests");
    }

    fn get(&self, id: &str, property: &'static str) -> &str {
        self.properties[&(id.to_owned(), property)].as_str().unwrap()
    }

    fn text(&self, id: &str) -> &str {
        self.get(id, "textContent")
    }

    fn indices(&self) -> &[u8] {
        &self.screen.as_ref().unwrap().frame.indices
    }
}

fn built_in() -> Archive {
    Archive::built_in(&Store::in_memory())
}

#[test]
fn a_finished_program_asks_for_no_frames_and_sends_nothing() {
    let mut page = Page::built_in("program5", "");
    page.come_to_rest();
    assert_eq!((page.text("status"), page.text("play")), ("The program has ended.", "Again"));
    let idle = page.frame(Vec::new());
    assert!(idle.changes.is_empty() && idle.screens == [None]);
}

#[test]
fn a_link_brings_back_the_parameter_and_the_moment() {
    let mut page = Page::built_in("program4", "");
    page.input("slider-0", "33");
    (0..4).for_each(|_| drop(page.frame(Vec::new())));
    let link = page.click("link").link.unwrap();
    assert!(link.starts_with("set.radius=33&at=1."), "{link}");
    let mut linked = Page::built_in("program4", &link);
    linked.come_to_rest();
    assert_eq!((linked.text("clock"), linked.text("status")), (page.text("clock"), "Paused."));
    assert!(linked.indices() == page.indices());
    assert_eq!(Page::built_in("program4", "set.radius=9e9&set.other=1").text("value-0"), "79");
}

#[test]
fn a_link_types_the_keys_again() {
    let asks = "10 DIM A$(9):INPUT A$:PRINT \"GOT \";A$\n";
    let mut page = Page::of("A.LST", asks, "");
    page.come_to_rest();
    ["H", "I", "Enter"].into_iter().for_each(|key| page.type_key(key));
    page.come_to_rest();
    let mut linked = Page::of("A.LST", asks, &page.click("link").link.unwrap());
    linked.frame(vec![Event::Toggle { id: "words".to_owned(), is_open: true }]);
    linked.come_to_rest();
    assert!(linked.text("words-text").contains("GOT HI"), "{}", linked.text("words-text"));
}

#[test]
fn a_pixel_names_its_line_and_leads_to_its_moment() {
    let mut page = Page::of(
        "A.LST",
        "10 GRAPHICS 19:COLOR 1\n20 PLOT 20,12\n30 FOR I=1 TO 300:NEXT I\n40 PLOT 0,0\n50 GOTO 50\n",
        "at=2",
    );
    page.come_to_rest();
    let ScreenImage { frame, look, zoom, .. } = page.screen.clone().unwrap();
    let area = frame.picture_area.unwrap();
    let place =
        [(area.x + 164) as f32 / frame.width as f32, (area.y + 100) as f32 / frame.height as f32];
    let at = Some(Geometry::new(frame.monitor, look, zoom).to_screen(place));
    page.click("inspect");
    page.frame(vec![Event::Pointer { screen: 0, at, buttons: 1, is_press: true }]);
    assert!(page.text("status").ends_with("PLOT 20,12"), "{}", page.text("status"));
    assert_eq!((page.get("L2", "className"), page.get("L5", "className")), ("author", "running"));
    page.click("drawn");
    page.come_to_rest();
    assert!(page.text("clock").ends_with(" ms"), "{}", page.text("clock"));
}

#[test]
fn an_edit_runs_or_shows_its_mistake_and_the_original_comes_back() {
    let mut page = Page::of("A.PAS", "begin\nWrite('<b>')\nend.", "");
    let original = page.indices().to_vec();
    assert!(page.get("source", "innerHTML").contains("&lt;b&gt;"));
    page.click("edit");
    page.input("draft", "begin\n\noops\nend.");
    page.click("run");
    assert!(page.text("mistake").contains("oops") && page.get("L3", "className") == "failed");
    page.input("draft", "begin Write('Mine') end.");
    page.click("run");
    page.come_to_rest();
    assert_eq!((page.text("standing"), page.text("problem")), ("your edit", ""));
    let edited = page.indices().to_vec();
    page.click("original");
    page.come_to_rest();
    assert!(page.text("standing") == "original" && page.indices() != edited && edited != original);
    page.click("edit");
    assert_eq!(page.get("draft", "value"), "begin Write('Mine') end.");
}

#[test]
fn sound_waits_for_a_click() {
    let mut page = Page::of("A.LST", "10 SOUND 0,72,10,8:GOTO 10\n", "");
    assert!(page.player.take_sound().is_none());
    page.click("sound");
    page.player.take_sound();
    page.frame(Vec::new());
    assert!(!page.player.take_sound().unwrap().is_silent());
}

#[test]
fn a_race_fills_its_scoreboard_as_the_lanes_finish() {
    let (archive, names) = (built_in(), ["program1", "program7"]);
    let race = archive.race(&names.join(",")).unwrap();
    let mut page = Page::open(&archive, &names, Subject::Race(race), Cue::default(), "");
    assert!(!page.get("scores", "innerHTML").contains("<td>1</td>"));
    page.come_to_rest();
    assert!(
        page.text("note-0").starts_with("Place 2: ") && page.text("note-1").starts_with("Place 1")
    );
    assert!(page.get("scores", "innerHTML").contains("<td>2</td>"));
}

#[test]
fn every_cue_of_the_built_in_tours_survives_the_page() {
    let archive = built_in();
    for cue in archive.tours().iter().flat_map(|tour| &tour.steps).map(|step| &step.cue) {
        assert_eq!(
            &serde_json::from_str::<Cue>(&serde_json::to_string(cue).unwrap()).unwrap(),
            cue
        );
    }
}
