//! A program as it lies in memory: names, values and lines, then arrays and the run-time stack.

use std::collections::BTreeMap;

use super::error::Error;
use super::tokens::{Keyword, Operator};
use crate::hardware::memory::Memory;
use crate::os::locations::{APPMHI, MEMLO, MEMTOP};

/// BASIC's pointers to its tables, in the order in which those lie.
pub const LOMEM: u16 = 128;
pub const VNTP: u16 = 130;
pub const VNTD: u16 = 132;
pub const VVTP: u16 = 134;
pub const STMTAB: u16 = 136;
pub const STMCUR: u16 = 138;
pub const STARP: u16 = 140;
pub const RUNSTK: u16 = 142;
pub const STACK_TOP: u16 = 144;

/// BASIC's other variables.
pub const DATAD: u16 = 182;
pub const DATALN: u16 = 183;
pub const STOPLN: u16 = 186;
pub const TRAPLN: u16 = 188;
pub const ERRSAVE: u16 = 195;
pub const COLOR: u16 = 200;
pub const PTABW: u16 = 201;
pub const RADFLG: u16 = 251;

/// The line typed without a number is stored last, with this one.
pub const DIRECT_LINE: u16 = 0x8000;

/// Bits of the first byte of a variable's value.
pub const DIMENSIONED: u8 = 0x01;
pub const ARRAY: u8 = 0x40;
pub const STRING: u8 = 0x80;
/// A value is its kind, its number, and then a number or three words.
pub const VALUE_BYTES: u16 = 8;

/// The parser's work space, below the names.
const BUFFER_BYTES: u16 = 256;
const MOST_VARIABLES: usize = 128;
const LAST_LETTER: u8 = 0x80;
pub const SAVE_HEADER_BYTES: usize = 14;

/// The variables' names, with the `$` of a string or the `(` of an array.
#[derive(Clone, Default)]
pub struct Names(Vec<Vec<u8>>);

impl Names {
    /// Adds the name if it is new. `None` if the table is full.
    pub fn number_of(&mut self, name: &[u8]) -> Option<u8> {
        let number = self.0.iter().position(|known| known == name).unwrap_or(self.0.len());
        if number == self.0.len() && number < MOST_VARIABLES {
            self.0.push(name.to_vec());
        }
        (number < MOST_VARIABLES).then_some(number as u8)
    }

    pub fn get(&self, number: u8) -> &[u8] {
        self.0.get(usize::from(number)).map_or(b"", Vec::as_slice)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn truncate(&mut self, length: usize) {
        self.0.truncate(length);
    }

    /// A program can be protected from listing by spoiling its names. It is then given new ones.
    fn read(table: &[u8], values: &[[u8; 8]]) -> Self {
        let plain = |name: &[u8]| name.iter().map(|code| code & !LAST_LETTER).collect();
        let names: Vec<Vec<u8>> = table
            .split_inclusive(|code| code & LAST_LETTER != 0)
            .map(plain)
            .take(values.len())
            .collect();
        let is_valid = |(number, name): (usize, &Vec<u8>)| {
            let letters = name.strip_suffix(b"$").or(name.strip_suffix(b"(")).unwrap_or(name);
            letters.first().is_some_and(u8::is_ascii_uppercase)
                && letters.iter().all(|code| code.is_ascii_uppercase() || code.is_ascii_digit())
                && !names[..number].contains(name)
        };
        if names.len() == values.len() && names.iter().enumerate().all(is_valid) {
            return Self(names);
        }
        let invent = |(number, value): (usize, &[u8; 8])| {
            let suffix = ["", "(", "$", "$"][usize::from(value[0] >> 6)];
            format!("V{number}{suffix}").into_bytes()
        };
        Self(values.iter().enumerate().map(invent).collect())
    }
}

/// The lines of a statement table, with their offsets in it. It ends where it stops making sense.
pub fn lines(table: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let mut offset = 0;
    std::iter::from_fn(move || {
        let length = usize::from(*table.get(offset + 2).filter(|&&length| length > 3)?);
        offset += length;
        Some((offset - length, table.get(offset - length..offset)?))
    })
}

pub fn line_number(line: &[u8]) -> u16 {
    u16::from_le_bytes([line[0], line[1]])
}

/// A line's statements from their keyword's token on, with that token's offset in the line.
pub fn statements(line: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let mut offset = 3;
    std::iter::from_fn(move || {
        let (start, end) = (offset + 1, usize::from(*line.get(offset)?));
        offset = end;
        Some((start, line.get(start..end).filter(|tokens| !tokens.is_empty())?))
    })
}

/// The program taken out of memory, to be listed or changed.
#[derive(Clone, Default)]
pub struct Tables {
    pub names: Names,
    pub values: Vec<[u8; 8]>,
    pub lines: BTreeMap<u16, Vec<u8>>,
}

impl Tables {
    pub fn read(memory: &Memory) -> Self {
        let table = |start, end| memory.between(memory.word(start), memory.word(end));
        Self::from_parts(table(VNTP, VNTD), table(VVTP, STMTAB), table(STMTAB, STARP))
    }

    /// `None` if the file is not one that SAVE writes, or is cut short.
    pub fn from_save_file(file: &[u8]) -> Option<Self> {
        let (pointers, body) = split_save_file(file)?;
        let [names, _, values, lines, _, end] = pointers.map(usize::from);
        let part = |start, end| body.get(start..end);
        Some(Self::from_parts(part(names, values)?, part(values, lines)?, part(lines, end)?))
    }

    fn from_parts(names: &[u8], values: &[u8], table: &[u8]) -> Self {
        let values: Vec<_> = values.as_chunks().0.iter().copied().take(MOST_VARIABLES).collect();
        let lines =
            lines(table).map(|(_, line)| (line_number(line).min(DIRECT_LINE), line.to_vec()));
        Self { names: Names::read(names, &values), values, lines: lines.collect() }
    }

    /// Adds, replaces or (if it has no tokens) deletes a line.
    pub fn enter(&mut self, number: u16, tokens: Vec<u8>) {
        if tokens.is_empty() {
            self.lines.remove(&number);
        } else {
            self.lines.insert(number, tokens);
        }
    }

    /// Lays the program out in memory, and moves the arrays and the stack to follow it.
    pub fn write(&self, memory: &mut Memory) -> Result<(), Error> {
        let mut bytes = Vec::new();
        for name in &self.names.0 {
            bytes.extend(name);
            bytes.last_mut().into_iter().for_each(|last| *last |= LAST_LETTER);
        }
        let names_end = bytes.len();
        bytes.push(0);
        for (number, name) in self.names.0.iter().enumerate() {
            let kind =
                u8::from(name.ends_with(b"$")) * STRING + u8::from(name.ends_with(b"(")) * ARRAY;
            bytes.extend(self.values.get(number).unwrap_or(&[
                kind,
                number as u8,
                0,
                0,
                0,
                0,
                0,
                0,
            ]));
        }
        let lines_start = bytes.len();
        bytes.extend(self.lines.values().flatten());

        let (start, arrays) = (memory.word(VNTP), memory.word(STARP));
        let [stack, top] =
            [RUNSTK, STACK_TOP].map(|pointer| memory.word(pointer).saturating_sub(arrays));
        let end = bytes.len();
        bytes.extend(memory.bytes(arrays, top.into()));
        if usize::from(start) + end + usize::from(top) >= memory.word(MEMTOP).into() {
            return Err(Error::MEMORY_FULL);
        }
        memory.put_bytes(start, &bytes);
        let offsets =
            [names_end, names_end + 1, lines_start, lines_start, end, end + usize::from(stack)];
        for (pointer, offset) in (VNTD..).step_by(2).zip(offsets) {
            memory.put_word(pointer, start.wrapping_add(offset as u16));
        }
        set_stack_top(memory, start + end as u16 + top);
        Ok(())
    }
}

#[inline(always)]
pub fn set_stack_top(memory: &mut Memory, top: u16) {
    memory.put_word(STACK_TOP, top);
    memory.put_word(APPMHI, top);
}

/// What NEW does.
pub fn erase_program(memory: &mut Memory) {
    let lowest = memory.word(MEMLO);
    let names = lowest.wrapping_add(BUFFER_BYTES);
    memory.put_word(LOMEM, lowest);
    memory.put_word(VNTP, names);
    memory.put_word(VNTD, names);
    memory.put(names, 0);
    (VVTP..=RUNSTK).step_by(2).for_each(|pointer| memory.put_word(pointer, names.wrapping_add(1)));
    set_stack_top(memory, names.wrapping_add(1));
    memory[PTABW] = 10;
}

/// The pointers from LOMEM to STARP, as offsets from the first, and then the tables.
pub fn to_save_file(memory: &Memory) -> Vec<u8> {
    let offset = |pointer| memory.word(pointer).wrapping_sub(memory.word(LOMEM)).to_le_bytes();
    let header = (LOMEM..=STARP).step_by(2).flat_map(offset);
    header.chain(memory.between(memory.word(VNTP), memory.word(STARP)).iter().copied()).collect()
}

/// Whether a file starts as SAVE starts one, and if so how long it should be.
pub fn save_file_length(file: &[u8]) -> Option<usize> {
    split_save_file(file).map(|(pointers, _)| SAVE_HEADER_BYTES + usize::from(pointers[5]))
}

pub fn load_save_file(memory: &mut Memory, file: &[u8]) -> Result<(), Error> {
    let (pointers, body) = split_save_file(file).ok_or(Error::NOT_A_SAVE_FILE)?;
    let body = body.get(..pointers[5].into()).ok_or(Error::NOT_A_SAVE_FILE)?;
    let start = memory.word(LOMEM).saturating_add(BUFFER_BYTES);
    if start.saturating_add(pointers[5]) >= memory.word(MEMTOP) {
        return Err(Error::PROGRAM_TOO_LARGE);
    }
    memory.put_bytes(start, body);
    for (pointer, offset) in (VNTP..).step_by(2).zip(pointers) {
        memory.put_word(pointer, start.wrapping_add(offset));
    }
    Ok(())
}

/// Makes RUN the line without a number, and leaves all else as it is stored.
pub fn put_run_command(memory: &mut Memory) {
    let start = memory.word(STMTAB);
    let numbered = lines(memory.between(start, memory.word(STARP)))
        .take_while(|(_, line)| line_number(line) < DIRECT_LINE);
    let address = start + numbered.map(|(_, line)| line.len() as u16).sum::<u16>();
    let command = run_command();
    memory.put_bytes(address, &command);
    let end = address + command.len() as u16;
    for (pointer, value) in [(STMCUR, address), (STARP, end), (RUNSTK, end)] {
        memory.put_word(pointer, value);
    }
    set_stack_top(memory, end);
}

fn run_command() -> [u8; 6] {
    let [low, high] = DIRECT_LINE.to_le_bytes();
    [low, high, 6, 6, Keyword::Run as u8, Operator::EndOfLine.token()]
}

/// The pointers from VNTP to STARP as offsets into the rest of the file, and that rest.
fn split_save_file(file: &[u8]) -> Option<([u16; 6], &[u8])> {
    let (header, body) = file.split_at_checked(SAVE_HEADER_BYTES)?;
    let word = |index: usize| u16::from_le_bytes([header[2 * index], header[2 * index + 1]]);
    let [lomem, names, _, values, lines, _, end] = std::array::from_fn(word);
    let is_valid =
        lomem == 0 && [BUFFER_BYTES, names, values, lines, end].is_sorted() && values > names;
    is_valid.then(|| (std::array::from_fn(|index| word(index + 1).wrapping_sub(names)), body))
}
