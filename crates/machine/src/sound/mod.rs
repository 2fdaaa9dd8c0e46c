//! The log of writes to a machine's sound hardware. Sound is made from it outside the machine.
//!
//! ```
//! use octant_machine::{PeriodTime, SoundLog, SoundRegister};
//!
//! let mut log = SoundLog::default();
//! log.write(SoundRegister::TimerCount, 1193, PeriodTime::ZERO);
//! // The first take gives the registers as they are, and starts the log.
//! let first = log.take(PeriodTime::from_secs(1));
//! assert_eq!(first.restart.unwrap()[SoundRegister::TimerCount], 1193);
//! log.write(SoundRegister::SpeakerPort, 3, PeriodTime::from_secs(2));
//! assert_eq!(log.take(PeriodTime::from_secs(3)).writes.len(), 1);
//! ```

pub mod pokey;

use std::hash::{Hash, Hasher};
use std::ops::{Index, IndexMut};

use crate::PeriodTime;

/// A log that nobody has emptied in this many writes is dropped, which bounds it at 32 MB.
const MOST_WRITES: usize = 1 << 21;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SoundRegister {
    /// One of the Atari's POKEY's, by its offset from 53760. See [`pokey`].
    Pokey(u8),
    /// The Atari's CONSOL, whose bit 3 moves the console speaker.
    Console,
    /// The PC's port 61h. Bit 0 is the gate of timer 2, and bit 1 lets its output through.
    SpeakerPort,
    /// The mode of the PC's timer 2, from 0 to 5. A write stops the timer until it has a count.
    TimerMode,
    /// The whole count of the PC's timer 2, where 0 stands for 65,536.
    TimerCount,
}

impl SoundRegister {
    #[inline]
    fn index(self) -> usize {
        match self {
            Self::Pokey(offset) => usize::from(offset & 15),
            Self::Console => 16,
            Self::SpeakerPort => 17,
            Self::TimerMode => 18,
            Self::TimerCount => 19,
        }
    }
}

/// The value last written to each register.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct SoundRegisters([u16; 20]);

impl Index<SoundRegister> for SoundRegisters {
    type Output = u16;
    #[inline]
    fn index(&self, register: SoundRegister) -> &u16 {
        &self.0[register.index()]
    }
}

impl IndexMut<SoundRegister> for SoundRegisters {
    #[inline]
    fn index_mut(&mut self, register: SoundRegister) -> &mut u16 {
        &mut self.0[register.index()]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SoundWrite {
    pub at: PeriodTime,
    pub register: SoundRegister,
    pub value: u16,
}

/// What a listener gets from [`Machine::take_sound`](crate::Machine::take_sound).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SoundUpdate {
    /// The registers at `until`, if no log was being kept: at the first take, after a seek, and
    /// when the log has overflowed. There are then no `writes`.
    pub restart: Option<SoundRegisters>,
    /// Those since the last take, in order of time.
    pub writes: Vec<SoundWrite>,
    /// The moment up to which the sound is now known.
    pub until: PeriodTime,
}

/// A machine's sound registers and, while somebody listens, the writes to them.
#[derive(Debug, Default)]
pub struct SoundLog {
    registers: SoundRegisters,
    writes: Option<Vec<SoundWrite>>,
}

/// A snapshot has the registers, and no listener.
impl Clone for SoundLog {
    fn clone(&self) -> Self {
        Self { registers: self.registers, writes: None }
    }
}

/// Listening is not part of a machine's state.
impl Hash for SoundLog {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.registers.hash(state);
    }
}

impl SoundLog {
    #[inline]
    pub fn registers(&self) -> &SoundRegisters {
        &self.registers
    }

    /// Without a listener the times of writes are not kept, so they need not be worked out.
    #[inline]
    pub fn has_listener(&self) -> bool {
        self.writes.is_some()
    }

    #[inline]
    pub fn write(&mut self, register: SoundRegister, value: u16, at: PeriodTime) {
        self.registers[register] = value;
        match &mut self.writes {
            None => {}
            Some(writes) if writes.len() == MOST_WRITES => self.writes = None,
            Some(writes) => writes.push(SoundWrite { at, register, value }),
        }
    }

    /// Empties the log, or starts it.
    pub fn take(&mut self, until: PeriodTime) -> SoundUpdate {
        let logged = self.writes.replace(Vec::new());
        let restart = logged.is_none().then_some(self.registers);
        let mut writes = logged.unwrap_or_default();
        // An interrupt runs at its own moment, which may be before that of a write already logged.
        writes.sort_by_key(|write| write.at);
        SoundUpdate { restart, writes, until }
    }

    /// Stops the log until the next [`SoundLog::take`].
    pub fn stop(&mut self) {
        self.writes = None;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PORT: SoundRegister = SoundRegister::SpeakerPort;

    #[test]
    fn a_copy_has_the_registers_but_not_the_log() {
        let mut log = SoundLog::default();
        log.take(PeriodTime::ZERO);
        log.write(PORT, 3, PeriodTime::TICK);
        let update = log.clone().take(PeriodTime::TICK);
        assert_eq!((update.restart.unwrap()[PORT], update.writes.len()), (3, 0));
        assert_eq!(log.take(PeriodTime::TICK).restart, None);
    }

    #[test]
    fn a_log_that_nobody_empties_is_dropped() {
        let mut log = SoundLog::default();
        log.take(PeriodTime::ZERO);
        (0..=MOST_WRITES).for_each(|_| log.write(PORT, 2, PeriodTime::TICK));
        let update = log.take(PeriodTime::TICK);
        assert_eq!((update.restart.unwrap()[PORT], update.writes.len()), (2, 0));
    }
}
