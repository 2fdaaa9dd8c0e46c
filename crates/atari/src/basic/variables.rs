//! The variables as a debugger shows them.

use octant_machine::{Variable, atascii};

use super::tables::{ARRAY, DIMENSIONED, STARP, STRING, Tables};
use crate::costs::Cycles;
use crate::hardware::memory::Memory;
use crate::number::Number;

const MOST_CHARACTERS: usize = 60;
const MOST_ELEMENTS: usize = 12;

pub fn variables(memory: &Memory) -> Vec<Variable> {
    let tables = Tables::read(memory);
    let describe = |(number, value): (u8, &[u8; 8])| {
        let name = String::from_utf8_lossy(tables.names.get(number)).replace('(', "()");
        Variable { name, value: describe(memory, value) }
    };
    (0..).zip(&tables.values).map(describe).collect()
}

fn describe(memory: &Memory, &[kind, _, ref bytes @ ..]: &[u8; 8]) -> String {
    let shown =
        |number: Number| String::from_utf8_lossy(&number.format(&mut Cycles(0))).into_owned();
    if kind & (STRING | ARRAY) == 0 {
        return shown(Number::from_bytes(*bytes));
    }
    if kind & DIMENSIONED == 0 {
        return "no DIM yet".to_owned();
    }
    let [offset, first, second] =
        [0, 2, 4].map(|at| u16::from_le_bytes([bytes[at], bytes[at + 1]]));
    let (start, first) = (memory.word(STARP).wrapping_add(offset), usize::from(first));
    let more = |count, most| if count > most { "…" } else { "" };
    if kind & STRING != 0 {
        let codes = memory.bytes(start, first.min(MOST_CHARACTERS)).iter();
        let text: String = codes.map(|&code| atascii::to_char(code)).collect();
        return format!("\"{}\"{}", text.replace('\n', "⏎"), more(first, MOST_CHARACTERS));
    }
    let count = first * usize::from(second);
    let elements = memory.bytes(start, 6 * count.min(MOST_ELEMENTS)).as_chunks().0.iter();
    let elements: Vec<_> = elements.map(|&bytes| shown(Number::from_bytes(bytes))).collect();
    format!("({}{})", elements.join(", "), more(count, MOST_ELEMENTS))
}
