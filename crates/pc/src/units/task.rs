//! Routines that take a while. Each runs at one address in the ROM, where a deadline can stop it
//! and an interrupt can come and go, as in any other code.

use octant_machine::{PeriodTime, Probe, Work};

use super::{dos, graph, jmodex};
use crate::bios::rom;
use crate::blocks::Block;
use crate::{FarPtr, Pc, Reg};

/// More can pile up only if a program keeps jumping out of them.
const MOST_TASKS: usize = 32;

#[derive(Clone, Hash)]
pub(super) enum Task {
    Wait {
        until: PeriodTime,
    },
    ReadKey,
    Read {
        handle: u16,
        to: FarPtr,
        count: u16,
    },
    Block(Block),
    /// Zeroes or fills the offsets from `start` on, a word at a time.
    Clear {
        start: u16,
        words: u32,
        planes: [u8; 4],
    },
    Interrupt(dos::InterruptCall),
    Modex(jmodex::Job),
    Graph(graph::Job),
}

#[derive(Clone, Hash)]
pub(super) struct Suspended {
    /// Where its return address is, by which it is known again.
    stack: FarPtr,
    task: Task,
}

impl Suspended {
    pub fn size(&self) -> usize {
        match &self.task {
            Task::Modex(job) => job.size(),
            Task::Graph(job) => job.size(),
            _ => 0,
        }
    }
}

impl Pc {
    pub(super) fn begin_task(&mut self, task: Task, return_to: FarPtr) {
        self.push_far(return_to);
        self.cpu.jump(rom::RESUME);
        let stack = self.stack_top();
        let tasks = &mut self.board.units.tasks;
        if tasks.len() == MOST_TASKS {
            tasks.remove(0);
        }
        tasks.push(Suspended { stack, task });
    }

    /// Lets time pass before the code at CS:IP goes on.
    pub(crate) fn wait_in_rom(&mut self, until: PeriodTime) {
        self.begin_task(Task::Wait { until }, self.cpu.location());
    }

    pub(crate) fn halt_until_interrupt(&mut self) {
        match self.board.pit.next_tick().filter(|_| self.cpu.flags.interrupts) {
            Some(tick) => self.wait_in_rom(tick),
            None => self.unsupported("halting the processor for good (`hlt`)"),
        }
    }

    /// Takes a task at least one step further, and returns to its caller if that ends it.
    pub(crate) fn resume_task<P: Probe>(&mut self, probe: &mut P) {
        let stack = self.stack_top();
        let tasks = &mut self.board.units.tasks;
        let Some(at) = tasks.iter().rposition(|task| task.stack == stack) else {
            return self.unsupported("a return into a library routine that is not running");
        };
        let mut suspended = tasks.remove(at);
        if self.advance(&mut suspended.task, probe) {
            let caller = self.pop_far();
            self.cpu.jump(caller);
        } else {
            self.board.units.tasks.push(suspended);
        }
    }

    /// Returns whether the task is done.
    fn advance<P: Probe>(&mut self, task: &mut Task, probe: &mut P) -> bool {
        match task {
            Task::Wait { until } => self.wait_until(*until, probe),
            Task::ReadKey => {
                let character = self.take_character();
                match character {
                    Some(character) => self.cpu.set(Reg::Ax, character.into()),
                    None => self.wait_for_key(),
                }
                character.is_some()
            }
            Task::Read { handle, to, count } => {
                let Some(read) = self.read_file(*handle, *to, *count, probe).transpose() else {
                    return false;
                };
                self.cpu.set_long(
                    read.map_or_else(|error| u32::from(error.0).wrapping_neg(), u32::from),
                );
                true
            }
            Task::Block(block) => {
                self.advance_block(block, probe);
                block.count == 0
            }
            Task::Clear { start, words, planes } => {
                let began = self.clock.now();
                let done = self.clock.take_steps(*words, self.clock.nanos(1, 1));
                self.vga.wipe(*start, 2 * done as usize, *planes, probe);
                (*start, *words) = (start.wrapping_add((2 * done) as u16), *words - done);
                self.counters.mode_setting += self.clock.now() - began;
                probe.work(Work::Drawing, self.clock.now() - began);
                *words == 0
            }
            Task::Interrupt(call) => self.advance_interrupt_call(call, probe),
            Task::Modex(job) => self.advance_modex(job, probe),
            Task::Graph(job) => self.advance_graph(job, probe),
        }
    }

    pub(super) fn wait_until<P: Probe>(&mut self, moment: PeriodTime, probe: &mut P) -> bool {
        probe.work(Work::Waiting, self.clock.pass_until(moment));
        self.clock.now() >= moment
    }
}
