//! Plays a machine's log of writes into its chips, and gathers their samples.

use std::collections::VecDeque;

use octant_machine::pokey::SPEAKER;
use octant_machine::{PeriodTime, SoundRegister, SoundRegisters, SoundUpdate, SoundWrite};

use crate::output::{LONGEST_BLOCK, Output};
use crate::pc_speaker::PcSpeaker;
use crate::pokey::{self, Pokey};

/// The sound hardware of both computers. The samples do not depend on how a run was sliced.
pub struct Synthesiser {
    registers: SoundRegisters,
    pokey: Pokey,
    pc_speaker: PcSpeaker,
    console_level: i32,
    output: Output,
    /// Writes that have not been played yet, in order of period time.
    writes: VecDeque<SoundWrite>,
    /// The period time up to which all writes have been fed.
    known_until: PeriodTime,
    /// How far [`Synthesiser::sustain`] has put the chips' time ahead of period time.
    sustained: PeriodTime,
}

impl Default for Synthesiser {
    fn default() -> Self {
        Self::starting(SoundRegisters::default(), PeriodTime::ZERO)
    }
}

impl Synthesiser {
    fn starting(registers: SoundRegisters, at: PeriodTime) -> Self {
        Self {
            registers,
            pokey: Pokey::new(registers, at),
            pc_speaker: PcSpeaker::new(&registers, at),
            console_level: console_level(&registers),
            output: Output::new(at),
            writes: VecDeque::new(),
            known_until: at,
            sustained: PeriodTime::ZERO,
        }
    }

    /// Takes what a machine has logged. Says whether it is a restart, as after a seek: the samples
    /// then go on from the update's moment, and do not join those before.
    pub fn feed(&mut self, update: SoundUpdate) -> bool {
        if let Some(registers) = update.restart {
            *self = Self::starting(registers, update.until);
        }
        for write in update.writes {
            let place = self.writes.partition_point(|earlier| earlier.at <= write.at);
            self.writes.insert(place, write);
        }
        self.known_until = self.known_until.max(update.until);
        update.restart.is_some()
    }

    /// The period time that the samples have reached.
    pub fn now(&self) -> PeriodTime {
        self.output.now() - self.sustained
    }

    /// Adds the samples up to a period time, or up to the last update's if that is earlier.
    ///
    /// A machine stops only between statements, so it may be well past the time that was asked of
    /// it. Giving that time here keeps the samples coming evenly.
    pub fn render(&mut self, until: PeriodTime, samples: &mut Vec<i16>) {
        let until = until.min(self.known_until);
        while self.now() < until {
            let end = until.min(self.now() + LONGEST_BLOCK);
            while let Some(write) = self.writes.pop_front_if(|write| write.at <= end) {
                self.play(write);
            }
            self.finish_block(end + self.sustained, samples);
        }
    }

    /// Adds samples of the chips going on as they are while period time stands still, as it does
    /// once a program has stopped. Anything that has been fed is played first.
    pub fn sustain(&mut self, duration: PeriodTime, samples: &mut Vec<i16>) {
        let end = self.output.now() + duration;
        self.render(self.now() + duration, samples);
        self.sustained += end - self.output.now();
        while self.output.now() < end {
            self.finish_block(end.min(self.output.now() + LONGEST_BLOCK), samples);
        }
    }

    /// Whether a tone or noise is sounding that would go on with no further write.
    pub fn is_sounding(&self) -> bool {
        self.pokey.is_sounding() || self.pc_speaker.is_sounding()
    }

    fn play(&mut self, SoundWrite { at, register, value }: SoundWrite) {
        let (at, output) = ((at + self.sustained).max(self.output.now()), &mut self.output);
        self.registers[register] = value;
        match register {
            SoundRegister::Pokey(offset) => {
                self.pokey.run_to(at, output);
                self.pokey.write(offset, self.registers, at, output);
            }
            SoundRegister::Console => {
                output.step(at, &mut self.console_level, console_level(&self.registers));
            }
            SoundRegister::SpeakerPort | SoundRegister::TimerMode | SoundRegister::TimerCount => {
                self.pc_speaker.run_to(at, output);
                self.pc_speaker.write(register, value, at, output);
            }
        }
    }

    fn finish_block(&mut self, end: PeriodTime, samples: &mut Vec<i16>) {
        self.pokey.run_to(end, &mut self.output);
        self.pc_speaker.run_to(end, &mut self.output);
        self.output.finish_block(end, samples);
    }
}

fn console_level(registers: &SoundRegisters) -> i32 {
    if registers[SoundRegister::Console] as u8 & SPEAKER == 0 { pokey::console_level() } else { 0 }
}
