//! Jumps, which are short where they can be.

use rustc_hash::FxHashMap;

use super::operand::{Operand, Size};
use crate::image::{Anchor, Fixup, MachineCode, Part};

const JUMP_SHORT: u8 = 0xEB;
const JUMP_NEAR: u8 = 0xE9;
const SHORT_SIZE: u32 = 2;

fn short_opcode(mnemonic: &str) -> Option<u8> {
    Some(match mnemonic {
        "jmp" => JUMP_SHORT,
        "loopne" | "loopnz" => 0xE0,
        "loope" | "loopz" => 0xE1,
        "loop" => 0xE2,
        "jcxz" => 0xE3,
        "jo" => 0x70,
        "jb" | "jc" => 0x72,
        "jae" => 0x73,
        "je" | "jz" => 0x74,
        "jbe" => 0x76,
        "ja" => 0x77,
        "js" => 0x78,
        "jp" | "jpe" => 0x7A,
        "jpo" => 0x7B,
        "jl" => 0x7C,
        "jge" => 0x7D,
        "jle" => 0x7E,
        "jg" => 0x7F,
        _ => {
            let condition =
                mnemonic.strip_prefix("jn").filter(|condition| !condition.starts_with('n'))?;
            short_opcode(&format!("j{condition}")).filter(|opcode| opcode >> 4 == 7)? ^ 1
        }
    })
}

pub struct Jump {
    opcode: u8,
    target: Anchor,
    addend: i32,
    is_long: bool,
}

impl Jump {
    /// `None` for any other instruction, and for a far or indirect jump.
    pub fn new(mnemonic: &str, operands: &[Operand]) -> Option<Self> {
        let [operand] = operands else { return None };
        let target = operand.code_address()?.anchor;
        let opcode = short_opcode(mnemonic)
            .filter(|&opcode| opcode != JUMP_SHORT || operand.size != Size::Far)?;
        Some(Self { opcode, target, addend: operand.value, is_long: false })
    }

    /// What comes before the distance in the long form, which goes by way of a near jump.
    fn long_form(&self) -> Vec<u8> {
        match self.opcode {
            JUMP_SHORT => vec![JUMP_NEAR],
            0x70..=0x7F => vec![self.opcode ^ 1, 3, JUMP_NEAR],
            _ => vec![self.opcode, 2, JUMP_SHORT, 3, JUMP_NEAR],
        }
    }

    fn size(&self) -> u32 {
        if self.is_long { self.long_form().len() as u32 + 2 } else { SHORT_SIZE }
    }
}

/// Code in pieces, each but the last followed by a jump.
#[derive(Default)]
pub struct Pieces {
    finished: Vec<(MachineCode, Jump)>,
    finished_size: u32,
    last: MachineCode,
}

impl Pieces {
    pub fn code(&mut self) -> &mut MachineCode {
        &mut self.last
    }

    /// With every jump short.
    pub fn size(&self) -> u32 {
        self.finished_size + self.last.bytes.len() as u32
    }

    pub fn end_with(&mut self, jump: Jump) {
        self.finished_size = self.size() + SHORT_SIZE;
        self.finished.push((std::mem::take(&mut self.last), jump));
    }

    /// For each jump, the distance to its target if a short one reaches it as things stand.
    fn short_distances(&self) -> Vec<Option<i8>> {
        let (mut offset, mut labels, mut ends) = (0, FxHashMap::default(), Vec::new());
        let pieces = self.finished.iter().map(|(code, jump)| (code, jump.size()));
        for (code, jump_size) in pieces.chain([(&self.last, 0)]) {
            labels
                .extend(code.labels.iter().map(|&(at, label)| (Anchor::Label(label), offset + at)));
            offset += code.bytes.len() as u32 + jump_size;
            ends.push(offset);
        }
        let distance = |jump: &Jump, end: u32| {
            Some(i64::from(*labels.get(&jump.target)?) + i64::from(jump.addend) - i64::from(end))
        };
        self.finished
            .iter()
            .zip(ends)
            .map(|((_, jump), end)| i8::try_from(distance(jump, end)?).ok())
            .collect()
    }

    pub fn join(mut self) -> MachineCode {
        let distances = loop {
            let distances = self.short_distances();
            let mut grew = false;
            for ((_, jump), distance) in self.finished.iter_mut().zip(&distances) {
                grew |= distance.is_none() && !std::mem::replace(&mut jump.is_long, true);
            }
            if !grew {
                break distances;
            }
        };
        let mut whole = MachineCode::default();
        for ((code, jump), distance) in self.finished.iter().zip(distances) {
            whole.append(code);
            if let (false, Some(distance)) = (jump.is_long, distance) {
                whole.bytes.extend([jump.opcode, distance as u8]);
            } else {
                whole.bytes.extend(jump.long_form());
                whole.word(
                    jump.addend as u16,
                    Some(Fixup { part: Part::Relative, anchor: jump.target }),
                );
            }
        }
        whole.append(&self.last);
        whole
    }
}
