//! An entry's stage: its status, sliders, source and editor.

use std::sync::Arc;
use std::time::Duration;

use octant_archive::{Cue, Listing};
use octant_machine::{PeriodTime, SiteId, Stop};
use octant_player::{Authorship, Draft, EntryPlayer, Host, Run};

use crate::Visit;
use crate::link::{Link, number};
use crate::markup::controls;
use crate::source::SourceView;
use crate::update::Document;

/// How often the source follows a running program. More often, it could not be read.
const FOLLOWING: Duration = Duration::from_secs(2);

const MOST_WARNINGS: usize = 5;

pub(crate) struct EntryStage {
    host: Host,
    pub player: EntryPlayer,
    original: Listing,
    /// `None` when the page is to be given the source again.
    source: Option<SourceView>,
    has_new_sliders: bool,
    /// The text in the editor, or what it will open with.
    draft: Option<String>,
    is_editing: bool,
    /// Whether the keys on the screen are to open when the program first asks for one.
    offers_keys: bool,
    /// The line whose pixels are lit, and its statements.
    lit: Option<(String, Vec<SiteId>)>,
    /// The line last scrolled to, and when by the host's clock.
    revealed: (Option<String>, Duration),
}

impl EntryStage {
    pub fn open(listing: Listing, mut cue: Cue, link: Link, visit: &Visit, host: Host) -> Self {
        for parameter in
            listing.entry.parameters.iter().filter(|it| listing.place_of(&it.name).is_some())
        {
            let value = link
                .set
                .get(&parameter.name)
                .filter(|&it| cue.set.get(&parameter.name) != Some(it));
            let (least, most) = parameter.range;
            cue.set.extend(value.map(|value| (parameter.name.clone(), value.clamp(least, most))));
        }
        if !link.keys.is_empty() {
            cue.keys = link.keys;
        }
        let mut player = EntryPlayer::open(listing.clone(), cue, &host.worker());
        match (player.run_mut(), link.at) {
            (Some(run), Some(moment)) => run.pause_at(moment),
            (Some(run), None) if visit.prefers_stillness => {
                run.pause_for_picture(None, &host.worker())
            }
            _ => {}
        }
        Self {
            host,
            player,
            original: listing,
            source: None,
            has_new_sliders: true,
            draft: visit.draft.clone(),
            is_editing: false,
            offers_keys: visit.has_touch,
            lit: None,
            revealed: Default::default(),
        }
    }

    /// With the parameters' values written in.
    fn shown(&self) -> &Listing {
        self.player.run().map_or(self.player.listing(), Run::listing)
    }

    pub fn link(&self, at: PeriodTime) -> Link {
        Link {
            set: self.player.values().clone(),
            keys: self.player.present_cue().keys,
            at: Some(at),
        }
    }

    pub fn click(&mut self, id: &str, document: &mut Document) {
        match id {
            "edit" if self.is_editing => self.is_editing = false,
            "edit" => {
                let text =
                    self.draft.clone().unwrap_or_else(|| self.shown().source.text().to_owned());
                document.force("draft", "value", text);
                (self.is_editing, document.next.focus) = (true, Some("draft"));
            }
            "run" => {
                let mut draft = Draft::new(self.original.clone(), self.host);
                *draft.text_mut() =
                    self.draft.clone().unwrap_or_else(|| self.shown().source.text().to_owned());
                self.player.set_listing(draft.listing());
                self.has_new_sliders = true;
            }
            // The reader's text is kept, so that pressing this loses nothing.
            "original" => {
                self.player.set_listing(self.original.clone());
                (self.is_editing, self.has_new_sliders, document.next.focus) =
                    (false, true, Some("edit"));
            }
            "discard" => {
                self.draft = Some(self.original.source.text().to_owned());
                document.force("draft", "value", self.original.source.text());
            }
            line => {
                let sources = self.player.run().ok().map(|run| run.lane().machine().sources());
                let sites = self
                    .source
                    .as_ref()
                    .zip(sources)
                    .map(|(view, sources)| view.sites_on(sources, line));
                let is_lit = self.lit.as_ref().is_some_and(|(lit, _)| lit == line);
                self.lit = sites
                    .filter(|sites| !sites.is_empty() && !is_lit)
                    .map(|sites| (line.to_owned(), sites));
            }
        }
    }

    pub fn input(&mut self, id: &str, value: String) {
        let slider =
            controls::slider_number(id).and_then(|number| self.player.sliders().get(number));
        match (slider.map(|slider| slider.name.clone()), number(&value)) {
            (Some(name), Some(value)) => {
                self.player.set_parameter(&name, (value * 1e4).round() / 1e4)
            }
            _ if id == "draft" => self.draft = Some(value),
            _ => {}
        }
    }

    pub fn advance(&mut self, elapsed: Duration) {
        if self.player.advance(elapsed) {
            (self.source, self.lit) = (None, None);
        }
    }

    pub fn needs_trace(&self) -> bool {
        self.lit.is_some()
    }

    /// For each frame pixel, whether the lit line drew it.
    pub fn lit_pixels(&self) -> Option<Arc<[bool]>> {
        let (playback, (_, sites)) = (&self.player.run().ok()?.playback, self.lit.as_ref()?);
        let either =
            |a: Vec<bool>, b: Vec<bool>| a.into_iter().zip(b).map(|(a, b)| a || b).collect();
        sites.iter().filter_map(|&site| playback.pixels_of(site)).reduce(either).map(Arc::from)
    }

    /// The parts that are sent as markup, before anything in them is set.
    pub fn renew(&mut self, document: &mut Document) {
        if std::mem::take(&mut self.has_new_sliders) {
            document.replace("sliders", controls::sliders(self.player.sliders()));
        }
        if self.source.is_none() {
            let sources = self.player.run().ok().map(|run| &**run.lane().machine().sources());
            let view = SourceView::new(self.shown(), sources);
            document.replace("source", view.markup());
            (self.source, self.revealed) = (Some(view), Default::default());
        }
    }

    pub fn show(&mut self, author: Option<&Authorship>, document: &mut Document) {
        controls::show_sliders(self.player.sliders(), document);
        let is_edited = self.player.listing().version != self.original.version
            || self.player.listing().source != self.original.source;
        let standing = if is_edited { "your edit".to_owned() } else { self.original.standing() };
        document.text("standing", standing);
        let asks =
            |run: &Run| run.lane().machine().wants_key() || run.lane().timeline().needs_key();
        if self.offers_keys && self.player.run().is_ok_and(asks) {
            document.force("keys", "open", true);
            self.offers_keys = false;
        }
        document.pressed("edit", self.is_editing);
        document.set("editing", "hidden", !self.is_editing);
        document.set("source", "hidden", self.is_editing);
        document.set("original", "hidden", !is_edited);
        document.set("link-note", "hidden", !is_edited);
        let problem = self.player.run().err().map(ToString::to_string).unwrap_or_default();
        document.text(
            "mistake",
            if self.is_editing { self.mistakes().join("\n") } else { String::new() },
        );
        document.text("problem", problem);
        self.show_lines(author, document);
    }

    /// Atari BASIC takes a faulty line, and stops only when it gets there.
    fn mistakes(&self) -> Vec<String> {
        let lane = match self.player.run() {
            Ok(run) => run.lane(),
            Err(problem) => return vec![problem.to_string()],
        };
        let failure = match lane.timeline().stop() {
            Stop::Failed(failure) => Some(failure.to_diagnostic(lane.machine().sources())),
            _ => None,
        };
        lane.machine()
            .warnings()
            .iter()
            .take(MOST_WARNINGS)
            .chain(&failure)
            .map(ToString::to_string)
            .collect()
    }

    fn show_lines(&mut self, author: Option<&Authorship>, document: &mut Document) {
        let Some(view) = &mut self.source else { return };
        let (marks, is_playing) = match self.player.run() {
            Ok(run) => {
                let line = |site| view.line_of(run.lane().machine().sources(), site);
                let has_failed = matches!(run.lane().timeline().stop(), Stop::Failed(_));
                let marks = vec![
                    (self.lit.as_ref().map(|(line, _)| line.clone()), "author"),
                    (
                        run.lane().running_site().and_then(line),
                        if has_failed { "failed" } else { "running" },
                    ),
                    (author.and_then(|author| line(author.stamp.site)), "author"),
                ];
                (marks, run.playback.is_moving())
            }
            Err(problem) => {
                let place = problem.place.as_deref();
                (
                    vec![(
                        place.and_then(|(source, span)| view.line_at(source, span.start)),
                        "failed",
                    )],
                    false,
                )
            }
        };
        let marks: Vec<_> =
            marks.into_iter().filter_map(|(line, class)| Some((line?, class))).collect();
        let (latest, now) = (marks.last().map(|(line, _)| line.clone()), (self.host.clock)());
        let is_due = !is_playing || self.revealed.0.is_none() || now >= self.revealed.1 + FOLLOWING;
        if is_due && latest != self.revealed.0 {
            document.next.reveal.clone_from(&latest);
            self.revealed = (latest, now);
        }
        view.mark(marks, document);
    }

    /// One sentence, which changes seldom enough to be read aloud.
    pub fn status(&self) -> String {
        let Ok(run) = self.player.run() else { return "It does not run.".to_owned() };
        match (run.lane().timeline().stop(), run.slowed_from()) {
            (Stop::Failed(failure), _) => format!("Stopped: {}", failure.message),
            (Stop::Ended, _) => "The program has ended.".to_owned(),
            _ if !run.playback.is_playing() => "Paused.".to_owned(),
            _ if run.playback.has_keyboard() => {
                "Your keys go to the program. Tab leaves it.".to_owned()
            }
            (Stop::WaitingForKey, _) => {
                "Waiting for a key. Click the screen and type, or use Keys.".to_owned()
            }
            (_, Some(length)) => format!("Slowed down: it really takes {length}."),
            _ => "Running.".to_owned(),
        }
    }

    /// The text of a folding panel, which is worked out only while that is open.
    pub fn panel(&self, id: &str) -> Option<String> {
        let run = self.player.run().ok()?;
        let machine = run.lane().machine();
        let lines: Vec<String> = match id {
            "figures" => run
                .figures()
                .iter()
                .map(|(name, figure)| format!("{name:<24}{figure:>12}"))
                .collect(),
            "variables" => {
                machine.variables().iter().map(|it| format!("{} = {}", it.name, it.value)).collect()
            }
            "words" => machine.text_screen(),
            _ => return None,
        };
        Some(
            Some(lines.join("\n").trim_end().to_owned())
                .filter(|text| !text.is_empty())
                .unwrap_or("None.".to_owned()),
        )
    }
}
