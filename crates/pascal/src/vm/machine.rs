//! The VM as a [`Machine`].

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use octant_machine::{
    Cell, Counters, Diagnostic, Frame, Input, Machine, NoProbe, PeriodTime, Picture, SiteId,
    SoundUpdate, SourceMap, StateHasher, Stop, Trace, Variable, VideoMemory,
};

use super::Vm;

impl Machine for Vm {
    fn run_until(&mut self, deadline: PeriodTime) -> Stop {
        self.run(deadline, &mut NoProbe)
    }

    fn run_traced(&mut self, deadline: PeriodTime, trace: &mut Trace) -> Stop {
        self.run(deadline, trace)
    }

    fn now(&self) -> PeriodTime {
        self.pc.board.clock.now()
    }

    fn input(&mut self, input: Input) {
        self.pc.input(input);
    }

    fn wants_key(&self) -> bool {
        self.pc.board.wants_key()
    }

    fn take_sound(&mut self) -> SoundUpdate {
        let now = self.now();
        self.pc.speaker().take(now)
    }

    fn stop_sound_log(&mut self) {
        self.pc.speaker().stop();
    }

    fn snapshot(&self) -> Box<dyn Machine> {
        Box::new(self.clone())
    }

    fn snapshot_size(&self) -> usize {
        self.pc.snapshot_size() + self.state.library.size()
    }

    fn state_hash(&self) -> u64 {
        let mut hasher = StateHasher::default();
        (&self.pc, &self.state).hash(&mut hasher);
        hasher.finish()
    }

    fn model(&self) -> &str {
        self.pc.model()
    }

    fn times_are_estimates(&self) -> bool {
        true
    }

    fn sources(&self) -> &Arc<SourceMap> {
        &self.program.sources
    }

    fn warnings(&self) -> &[Diagnostic] {
        &self.program.warnings
    }

    fn site(&self) -> Option<SiteId> {
        match self.state.cause {
            Some((_, site)) if self.state.ending.is_some() => site,
            _ => self.current_site(),
        }
    }

    fn counters(&self) -> Counters {
        self.pc.board.counters
    }

    fn variables(&self) -> Vec<Variable> {
        self.site().map(|site| self.variables_at(site)).unwrap_or_default()
    }

    fn frame(&self) -> Frame {
        self.pc.frame()
    }

    fn picture(&self) -> Option<Picture> {
        self.pc.picture()
    }

    fn picture_frame(&self) -> Frame {
        self.pc.picture_frame()
    }

    fn colour_registers(&self) -> Vec<u8> {
        self.pc.colour_registers()
    }

    fn cells(&self) -> Vec<Option<Cell>> {
        self.pc.cells()
    }

    fn video_memory(&self) -> VideoMemory {
        self.pc.video_memory()
    }

    fn text_screen(&self) -> Vec<String> {
        self.pc.text_screen()
    }

    fn output(&self) -> String {
        self.state.library.output(&self.pc)
    }
}
