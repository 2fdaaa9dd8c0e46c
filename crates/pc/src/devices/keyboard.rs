//! The keyboard and its controller: scan codes on their way to port 60h.

use std::collections::VecDeque;

use octant_machine::{Key, Keystroke, PeriodTime};

use super::layout::{locate, scan};
use crate::to_cp437;

/// A byte takes about this long on the keyboard's serial line.
const BYTE_TIME: PeriodTime = PeriodTime::from_millis(1);
/// No finger is quicker. A program that samples the keys once a frame would miss a shorter tap.
const SHORTEST_HOLD: PeriodTime = PeriodTime::from_millis(60);
/// A key stays down for this many more holds until a program that polls port 60h has seen it.
const MOST_EXTRA_HOLDS: u8 = 16;
const QUEUE_LIMIT: usize = 4096;
const ACKNOWLEDGE: u8 = 0xFA;
/// Stands for a key that the US keyboard lacks.
const FOREIGN_KEY: u8 = 0x56;

#[derive(Clone, Copy, Hash)]
struct Event {
    code: u8,
    /// The character of a [`FOREIGN_KEY`].
    character: Option<u8>,
}

#[derive(Clone, Hash)]
pub struct Keyboard {
    queue: VecDeque<Event>,
    /// What port 60h holds.
    current: Event,
    unread: bool,
    /// The program itself has read `current`.
    seen: bool,
    polled: bool,
    extra_holds: u8,
    free_at: PeriodTime,
    held_until: PeriodTime,
    /// The keys that are down, a bit for each scan code.
    down: u128,
    /// Modifiers that were pressed for a keystroke, and come up with it.
    implied: Vec<u8>,
}

impl Default for Keyboard {
    /// The last thing that happened was the release of the Enter that started the program.
    fn default() -> Self {
        Self {
            queue: VecDeque::new(),
            current: Event { code: scan::ENTER | scan::RELEASE, character: None },
            unread: false,
            seen: true,
            polled: false,
            extra_holds: 0,
            free_at: PeriodTime::ZERO,
            held_until: PeriodTime::ZERO,
            down: 0,
            implied: Vec::new(),
        }
    }
}

/// The scan code, whether it needs Shift, and the character if the layout has no key for it.
fn find(key: Key) -> Option<(u8, bool, Option<u8>)> {
    match (locate(key), key) {
        (Some((code, shift)), _) => Some((code, shift, None)),
        (None, Key::Char(character)) => Some((FOREIGN_KEY, false, Some(to_cp437(character)?))),
        (None, _) => None,
    }
}

impl Keyboard {
    pub fn press(&mut self, Keystroke { key, control, alt }: Keystroke, now: PeriodTime) {
        let Some((code, shift, character)) = find(key) else { return };
        if self.queue.len() >= QUEUE_LIMIT {
            return;
        }
        self.release_implied(now);
        for (wanted, modifier) in
            [(shift, scan::LEFT_SHIFT), (control, scan::CONTROL), (alt, scan::ALT)]
        {
            if wanted && modifier != code && !self.is_down(modifier) {
                self.implied.push(modifier);
                self.enqueue(Event { code: modifier, character: None }, now);
            }
        }
        // On the host's layout Shift may give a character that is unshifted here.
        let unwanted_shift =
            matches!(key, Key::Char(_)) && !shift && self.is_down(scan::LEFT_SHIFT);
        let character = character.or(match key {
            Key::Char(typed) if unwanted_shift && !control && !alt => to_cp437(typed),
            _ => None,
        });
        self.enqueue(Event { code, character }, now);
    }

    pub fn release(&mut self, key: Key, now: PeriodTime) {
        if let Some((code, ..)) = find(key) {
            self.lift(code, now);
            self.release_implied(now);
        }
    }

    fn release_implied(&mut self, now: PeriodTime) {
        std::mem::take(&mut self.implied).into_iter().for_each(|code| self.lift(code, now));
    }

    fn lift(&mut self, code: u8, now: PeriodTime) {
        if self.is_down(code) {
            self.enqueue(Event { code: code | scan::RELEASE, character: None }, now);
        }
    }

    fn is_down(&self, code: u8) -> bool {
        self.down >> code & 1 != 0
    }

    fn enqueue(&mut self, event: Event, now: PeriodTime) {
        let bit = 1 << (event.code & !scan::RELEASE);
        self.down = if event.is_press() { self.down | bit } else { self.down & !bit };
        if self.queue.is_empty() {
            self.free_at = self.free_at.max(now);
        }
        self.queue.push_back(event);
    }

    pub fn has_unsent_press(&self) -> bool {
        self.queue.iter().any(|event| event.is_press())
    }

    pub fn next_send(&self) -> Option<PeriodTime> {
        let next = self.queue.front()?;
        Some(if next.is_press() { self.free_at } else { self.free_at.max(self.held_until) })
    }

    /// Puts the next code in port 60h if it is time, and says whether it did.
    pub fn send(&mut self, now: PeriodTime) -> bool {
        let (Some(&event), Some(at)) = (self.queue.front(), self.next_send()) else { return false };
        if now < at {
            return false;
        }
        let overlooked = self.polled && !self.seen && self.current.is_press();
        if !event.is_press() && overlooked && self.extra_holds < MOST_EXTRA_HOLDS {
            self.extra_holds += 1;
            self.held_until = now + SHORTEST_HOLD;
            return false;
        }
        if event.is_press() {
            self.held_until = now + SHORTEST_HOLD;
        }
        self.queue.pop_front();
        (self.current, self.unread, self.seen, self.extra_holds) = (event, true, false, 0);
        self.free_at = now + BYTE_TIME;
        true
    }

    /// The program's read of port 60h: the code, and whether it is news to the program.
    pub fn read_data(&mut self) -> (u8, bool) {
        (self.unread, self.polled) = (false, true);
        (self.current.code, !std::mem::replace(&mut self.seen, true))
    }

    /// The BIOS's read: the code, and the character if no scan code says it.
    pub fn take(&mut self) -> (u8, Option<u8>) {
        self.unread = false;
        (self.current.code, self.current.character)
    }

    pub fn status(&self) -> u8 {
        const PASSED_SELF_TEST_AND_UNLOCKED: u8 = 0x14;
        PASSED_SELF_TEST_AND_UNLOCKED | u8::from(self.unread)
    }

    /// Commands set the lights and the repeat rate, which are the host's. They are acknowledged.
    pub fn write_command(&mut self) {
        self.current = Event { code: ACKNOWLEDGE, character: None };
    }
}

impl Event {
    fn is_press(self) -> bool {
        self.code & scan::RELEASE == 0
    }
}
