//! Calling native routines, and what they remember between calls.

use octant_machine::Probe;
use octant_pc::map::rom;
use octant_pc::{FarPtr, Pause, Pc};

use crate::native::{Native, Routine};
use crate::scheduler::{RESUME, Tasks};
use crate::system::{Runtime, SystemVariables, Termination, blocks};
use crate::task::Task;
use crate::{crt, dos, graph, jmodex};

/// The state of the built-in units, besides their Pascal variables.
#[derive(Clone, Default, Hash)]
pub struct Library {
    pub system: SystemVariables,

    crt: crt::Crt,
    graph: graph::State,
    graph3: graph::graph3::State,
    jmodex: jmodex::State,
    tasks: Tasks,
}

/// How a call of a native routine came out. That never depends on the deadline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    Done,
    /// [`Library::run`] goes on with it, and returns from it.
    UnderWay,
}

impl Library {
    pub fn new(system: SystemVariables) -> Self {
        Self { system, ..Self::default() }
    }

    /// The text screen if the program uses Crt, and otherwise what it sent to the console.
    pub fn output(&self, pc: &Pc) -> String {
        if self.crt.is_used() { pc.screen_text() } else { pc.dos.transcript() }
    }

    /// The bytes that it holds on the heap, roughly.
    pub fn size(&self) -> usize {
        self.tasks.size()
    }

    /// Runs machine code, and the native routines that it calls, up to a trap in RAM.
    pub fn run<P: Probe>(&mut self, pc: &mut Pc, probe: &mut P) -> Result<(), Pause> {
        loop {
            pc.run(probe)?;
            let place = pc.board.cpu.location();
            if place.linear() < rom::LIBRARY.linear() {
                return Ok(());
            } else if place.linear() == RESUME.linear() {
                self.tasks.resume(pc, &self.crt, probe);
            } else if let Some(native) = Native::at(place.linear()) {
                let caller = pc.board.pop_far();
                if let Ok(Progress::Done) = self.call(pc, native, caller, probe) {
                    pc.board.cpu.jump(caller);
                }
            } else {
                pc.board.unsupported(format!("a jump into the ROM at {place}"));
            }
        }
    }

    /// Calls a routine whose arguments, and no return address, are on the stack. Only a
    /// [primitive](Native::is_primitive) can end the program, and it has no use for `return_to`.
    #[inline]
    pub fn call<P: Probe>(
        &mut self,
        pc: &mut Pc,
        native: Native,
        return_to: FarPtr,
        probe: &mut P,
    ) -> Result<Progress, Termination> {
        // Programs call this one for every pixel.
        if native.0 == Routine::Jmodex(jmodex::Routine::SetPoint) {
            self.jmodex.set_point(&mut pc.board, probe);
            return Ok(Progress::Done);
        }
        self.dispatch(pc, native, return_to, probe)
    }

    #[inline(never)]
    fn dispatch<P: Probe>(
        &mut self,
        pc: &mut Pc,
        native: Native,
        return_to: FarPtr,
        probe: &mut P,
    ) -> Result<Progress, Termination> {
        let only_waits = matches!(
            native.0,
            Routine::Crt(crt::Routine::KeyPressed | crt::Routine::Delay)
                | Routine::Dos(dos::Routine::Intr)
                | Routine::Jmodex(jmodex::Routine::SyncDisplay)
        );
        if !only_waits && !native.is_primitive() {
            pc.board.idle.note_activity();
        }
        let board = &mut pc.board;
        let task: Option<Task> = match native.0 {
            Routine::Blocks(routine) => blocks::call(board, routine, probe),
            Routine::Crt(routine) => self.crt.call(board, &pc.dos, routine, probe),
            Routine::Dos(routine) => dos::call(board, routine, probe),
            Routine::Graph(routine) => self.graph.call(board, &mut pc.dos, routine, probe),
            Routine::Graph3(routine) => self.graph3.call(board, routine, probe),
            Routine::Jmodex(routine) => self.jmodex.call(board, routine, probe),
            primitive => return self.call_primitive(pc, primitive, probe).map(|()| Progress::Done),
        };
        let Some(task) = task else { return Ok(Progress::Done) };
        self.tasks.begin(board, task, return_to);
        Ok(Progress::UnderWay)
    }

    fn call_primitive<P: Probe>(
        &mut self,
        pc: &mut Pc,
        routine: Routine,
        probe: &mut P,
    ) -> Result<(), Termination> {
        let Self { system, crt, .. } = self;
        let mut runtime = Runtime { pc, system, crt, probe };
        match routine {
            Routine::Control(routine) => return runtime.control(routine),
            Routine::Strings(routine) => runtime.strings(routine),
            Routine::Heap(routine) => runtime.heap(routine),
            Routine::Sets(routine) => runtime.sets(routine),
            Routine::Numbers(routine) => runtime.numbers(routine),
            Routine::Files(routine) => runtime.files(routine),
            _ => unreachable!("{routine:?} is no primitive"),
        }
        Ok(())
    }
}
