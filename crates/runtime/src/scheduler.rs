//! Carries out tasks. Each runs at one address in the ROM, where a deadline can stop it and an
//! interrupt can come and go, as in any other code.

use octant_machine::{Probe, Work};
use octant_pc::dos::Dos;
use octant_pc::map::rom;
use octant_pc::timing::Repeated;
use octant_pc::{Board, FarPtr, Pc, Reg};

use crate::crt::{self, Crt};
use crate::task::Task;

/// The trap at which a task goes on.
pub(crate) const RESUME: FarPtr = rom::LIBRARY.plus(rom::LIBRARY_SLOTS - 1);
/// More can pile up only if a program keeps jumping out of them.
const MOST_TASKS: usize = 32;

#[derive(Clone, Hash)]
struct Suspended {
    /// Where its return address is, by which it is known again.
    stack: FarPtr,
    task: Task,
}

impl Suspended {
    fn size(&self) -> usize {
        match &self.task {
            Task::Modex(job) => job.size(),
            Task::Graph(job) => job.size(),
            _ => 0,
        }
    }
}

/// The routines that are under way. There are several when an interrupt handler calls one.
#[derive(Clone, Default, Hash)]
pub(crate) struct Tasks(Vec<Suspended>);

impl Tasks {
    pub fn size(&self) -> usize {
        self.0.iter().map(Suspended::size).sum()
    }

    pub(super) fn begin(&mut self, board: &mut Board, task: Task, return_to: FarPtr) {
        board.push_far(return_to);
        board.cpu.jump(RESUME);
        let stack = board.stack_top();
        let tasks = &mut self.0;
        if tasks.len() == MOST_TASKS {
            tasks.remove(0);
        }
        tasks.push(Suspended { stack, task });
    }

    /// Takes a task at least one step further, and returns to its caller if that ends it.
    pub(crate) fn resume<P: Probe>(&mut self, pc: &mut Pc, crt: &Crt, probe: &mut P) {
        let (board, dos) = (&mut pc.board, &mut pc.dos);
        let stack = board.stack_top();
        let tasks = &mut self.0;
        let Some(at) = tasks.iter().rposition(|task| task.stack == stack) else {
            return board.unsupported("a return into a library routine that is not running");
        };
        let mut suspended = tasks.remove(at);
        if suspended.task.advance(board, dos, crt, probe) {
            let caller = board.pop_far();
            board.cpu.jump(caller);
        } else {
            self.0.push(suspended);
        }
    }
}

impl Task {
    /// Returns whether the task is done.
    fn advance<P: Probe>(
        &mut self,
        board: &mut Board,
        dos: &mut Dos,
        crt: &Crt,
        probe: &mut P,
    ) -> bool {
        match self {
            Task::Wait { until } => board.wait_until(*until, probe),
            Task::ReadKey => {
                let character = dos.take_character(board);
                match character {
                    Some(character) => board.cpu.set(Reg::Ax, character.into()),
                    None => board.wait_for_key(),
                }
                character.is_some()
            }
            &mut Task::Read { handle, to, count } => {
                let read = if handle == crt::HANDLE {
                    let echo = |board: &mut Board, text: &[u8], probe: &mut P| {
                        crt.write(board, text, probe)
                    };
                    dos.read_console(board, to, count, echo, probe).map(Ok)
                } else {
                    dos.read_file(board, handle, to, count, probe).transpose()
                };
                let Some(read) = read else {
                    board.wait_for_key();
                    return false;
                };
                board.cpu.set_long(
                    read.map_or_else(|error| u32::from(error.0).wrapping_neg(), u32::from),
                );
                true
            }
            Task::Block(block) => {
                board.advance_block(block, probe);
                block.count == 0
            }
            Task::Clear { start, words, planes } => {
                let began = board.clock.now();
                let done = board.clock.take_steps(*words, board.video_word_nanos(Repeated::Store));
                board.vga.clear(*start, 2 * done as usize, *planes, probe);
                (*start, *words) = (*start + 2 * done, *words - done);
                board.counters.mode_setting += board.clock.now() - began;
                probe.work(Work::Drawing, board.clock.now() - began);
                *words == 0
            }
            Task::Interrupt(call) => call.advance(board, probe),
            Task::Modex(job) => job.advance(board, probe),
            Task::Graph(job) => job.advance(board, probe),
        }
    }
}
