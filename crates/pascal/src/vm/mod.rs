//! The machine: a PC whose processor runs bytecode and x86 code by turns.

mod inspect;
mod interpret;
mod machine;
mod memory;
mod other;
mod reals;
mod threaded;

use std::sync::{Arc, OnceLock};

use octant_machine::{Failure, FailureKind, NoProbe, PeriodTime, Probe, SiteId, Stop};
use octant_pc::{Attention, FarPtr, PSP_SEGMENT, Pause, Pc, Reg, Seg};
use octant_runtime::{Fault, Library, Termination};

use self::interpret::interpret;
use crate::layout::DATA_SEGMENT;
use crate::program::Program;

#[derive(Clone)]
pub struct Vm {
    program: Arc<Program>,
    /// Made when it first runs, since many programs are only checked.
    steps: Arc<OnceLock<Box<[threaded::Step]>>>,
    pc: Pc,
    state: State,
}

/// What is not in the PC's memory and registers.
#[derive(Clone, Default, Hash)]
struct State {
    /// The next instruction of the bytecode, unless the x86 core has control.
    next: u32,
    in_machine_code: bool,
    /// The last call that the program's own code made. Code without source counts as that.
    call: Call,
    library: Library,
    /// The runtime error, if any, and the statement that began the end of the program.
    cause: Option<(Option<Fault>, Option<SiteId>)>,
    ending: Option<Ending>,
}

#[derive(Clone, Copy, Default, Hash)]
struct Call {
    instruction: u32,
    /// BP.
    frame: u16,
}

#[derive(Clone, Hash)]
enum Ending {
    Exit(u16),
    Error(Fault),
    Unsupported(String),
}

/// Why the bytecode stopped running.
#[derive(Clone, Copy)]
enum Exit {
    Due,
    /// CS:IP says where to go on.
    MachineCode,
    /// The next instruction needs its frame worked out anew.
    NewFrame,
    /// To the statement that an interrupt came before, by a number that was on the program's stack.
    Resume(u32),
    Terminated(Termination),
}

impl From<Fault> for Exit {
    fn from(fault: Fault) -> Self {
        Self::Terminated(Termination::Fault(fault))
    }
}

impl Vm {
    /// `pc` holds the program's image already.
    pub fn new(program: Program, mut pc: Pc) -> Self {
        let (executable, system) = (&program.executable, &program.system);
        pc.set_code_sites(Arc::clone(&executable.machine_sites));
        pc.dos.set_program_end(&mut pc.board, executable.heap.end);
        for (variable, segment) in
            [(system.heap_start, executable.heap.start), (system.heap_end, executable.heap.end)]
        {
            pc.board.write32(variable, FarPtr::new(segment, 0).into(), &mut NoProbe);
        }
        pc.board.write16(system.prefix_segment, PSP_SEGMENT, &mut NoProbe);
        pc.board.cpu.set_segment(Seg::Es, PSP_SEGMENT);
        let call = Call { instruction: executable.start, frame: executable.stack_top.offset - 2 };
        let state = State {
            next: executable.start,
            call,
            library: Library::new(*system),
            ..State::default()
        };
        let mut vm = Self { steps: Arc::default(), program: Arc::new(program), pc, state };
        vm.reset_segments();
        vm
    }

    fn reset_segments(&mut self) {
        let top = self.program.executable.stack_top;
        self.pc.board.cpu.set_segment(Seg::Ds, DATA_SEGMENT);
        self.pc.board.cpu.set_segment(Seg::Ss, top.segment);
        self.pc.board.cpu.set(Reg::Sp, top.offset);
    }

    fn run<P: Probe>(&mut self, deadline: PeriodTime, probe: &mut P) -> Stop {
        if self.state.ending.is_none() && deadline > self.pc.board.clock.now() {
            self.pc.board.set_deadline(deadline);
            while self.state.ending.is_none() {
                match self.run_current_code(probe) {
                    Ok(()) => {}
                    Err(Pause::Deadline) => return Stop::Deadline,
                    Err(Pause::WaitingForKey) => return Stop::WaitingForKey,
                    Err(Pause::Exit(code)) => self.end_here(Ending::Exit(code.into())),
                    Err(Pause::Unsupported(what)) => self.end_here(Ending::Unsupported(what)),
                    Err(Pause::RuntimeError(number)) => {
                        self.pc.board.clear_ending();
                        self.terminate(Termination::Fault(Fault::Number(number)));
                    }
                }
            }
        }
        self.state.ending.as_ref().map_or(Stop::Deadline, |ending| self.final_stop(ending))
    }

    /// Runs whichever kind of code has control, until it gives that up.
    fn run_current_code<P: Probe>(&mut self, probe: &mut P) -> Result<(), Pause> {
        let executable = &self.program.executable;
        let steps = self.steps.get_or_init(|| threaded::translate(executable, &self.pc));
        if self.state.in_machine_code {
            self.state.library.run(&mut self.pc, probe)?;
            let at = self.pc.board.cpu.location();
            let lost = || {
                Pause::Unsupported(format!(
                    "the program has jumped to {:04X}:{:04X}, where there is no code",
                    at.segment, at.offset
                ))
            };
            self.state.next = executable.instruction_at(at).ok_or_else(lost)?;
            self.state.in_machine_code = false;
        }
        let may_stop = executable.starts_statement(self.state.next);
        if may_stop && self.pc.board.clock.due() && self.pc.service(probe)? == Attention::Interrupt
        {
            self.pc.board.push_far(self.state.next.into());
            self.pc.board.cpu.jump(executable.resume);
            self.state.in_machine_code = true;
            return Ok(());
        }
        match interpret(&mut self.pc, &mut self.state, &self.program, steps, probe) {
            Exit::Due => {}
            Exit::MachineCode => self.state.in_machine_code = true,
            Exit::NewFrame => self.state.next += 1,
            Exit::Resume(next) if executable.starts_statement(next) => self.state.next = next,
            Exit::Resume(_) => {
                return Err(Pause::Unsupported(
                    "an interrupt handler has damaged the stack".to_owned(),
                ));
            }
            Exit::Terminated(termination) => self.terminate(termination),
        }
        Ok(())
    }

    fn end_here(&mut self, ending: Ending) {
        self.state.cause = Some((None, self.current_site()));
        self.state.ending = Some(ending);
    }

    /// Sends the program through its exit procedures, which may change or cancel its error.
    fn terminate(&mut self, termination: Termination) {
        let system = self.program.system;
        let (code, fault) = match termination {
            Termination::Fault(fault) => (fault.number(), Some(fault)),
            Termination::Halt(code) => (code, None),
            Termination::Finished => {
                let code = self.pc.board.read16(system.exit_code);
                let is_reported = self.pc.board.read32(system.error_address) != 0;
                let fault = self
                    .state
                    .cause
                    .and_then(|(fault, _)| fault)
                    .filter(|fault| fault.number() == code && (code != 0 || is_reported));
                let ending = fault
                    .or(is_reported.then_some(Fault::Number(code)))
                    .map_or(Ending::Exit(code), Ending::Error);
                self.state.ending = Some(ending);
                return;
            }
        };
        // There is no x86 code to point at, so the address is the instruction's number.
        let address = if fault.is_some() { self.state.next + 1 } else { 0 };
        self.pc.board.write16(system.exit_code, code, &mut NoProbe);
        self.pc.board.write32(system.error_address, address, &mut NoProbe);
        self.state.cause = Some((fault, self.current_site()));
        self.state.call = self.current_call();
        if self.state.in_machine_code || fault == Some(Fault::StackOverflow) {
            self.reset_segments();
        }
        (self.state.next, self.state.in_machine_code) = (self.program.executable.terminate, false);
    }

    fn final_stop(&self, ending: &Ending) -> Stop {
        let (kind, message) = match ending {
            Ending::Exit(0) => return Stop::Ended,
            Ending::Exit(code) => {
                (FailureKind::Halt(*code), format!("the program halted with exit code {code}"))
            }
            Ending::Error(fault) => (FailureKind::Error(fault.number()), fault.message(&self.pc)),
            Ending::Unsupported(what) => (FailureKind::Unsupported, what.clone()),
        };
        let site = self.state.cause.and_then(|(_, site)| site);
        Stop::Failed(Failure {
            kind,
            message,
            site,
            line: site.map(|site| self.program.sources.line(site) as u32),
        })
    }

    /// The instruction of the program's own code that is running, or has called what is.
    fn current_call(&self) -> Call {
        let executable = &self.program.executable;
        let next = if self.state.in_machine_code {
            executable.instruction_at(self.pc.board.cpu.location())
        } else {
            Some(self.state.next)
        };
        let own = next.filter(|&next| executable.code[next as usize].site.is_some());
        own.map_or(self.state.call, |instruction| Call {
            instruction,
            frame: self.pc.board.cpu.get(Reg::Bp),
        })
    }

    fn current_site(&self) -> Option<SiteId> {
        let in_assembler = self.pc.code_site().filter(|_| self.state.in_machine_code);
        in_assembler.or(self.program.executable.code[self.current_call().instruction as usize].site)
    }
}
