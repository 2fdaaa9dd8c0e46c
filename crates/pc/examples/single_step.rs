//! Checks the x86 core against a folder of SingleStepTests' unpacked `.MOO` files, which were
//! recorded from real chips: `single_step 80286 FOLDER` or `single_step 8086 FOLDER`.
//!
//! Registers, memory and the flags that Intel defines are compared. A case is set aside if it
//! needs what this computer has not got, or shows a way in which its chip differs from a 386.

use std::collections::BTreeMap;

use iced_x86::{Decoder, DecoderOptions, Instruction, Mnemonic as M, OpKind, Register, RflagsBits};
use octant_machine::{NoProbe, PeriodTime, Setup};
use octant_pc::map::{RAM_END, VIDEO_END, rom};
use octant_pc::{ADDRESS_MASK, FarPtr, Pc, Reg, Seg};

const GENERAL: [(usize, Reg); 8] = [
    (0, Reg::Ax),
    (1, Reg::Bx),
    (2, Reg::Cx),
    (3, Reg::Dx),
    (8, Reg::Sp),
    (9, Reg::Bp),
    (10, Reg::Si),
    (11, Reg::Di),
];
const SEGMENTS: [(usize, Seg); 4] = [(4, Seg::Cs), (5, Seg::Ss), (6, Seg::Ds), (7, Seg::Es)];
const IP: usize = 12;
const FLAGS: usize = 13;
/// The flags that all processors have, but for the trap flag.
const COMMON_FLAGS: u16 = 0x0ED5;

#[derive(Clone, Default)]
struct State {
    registers: [u16; 14],
    memory: Vec<(u32, u8)>,
}

#[derive(Default)]
struct Case {
    bytes: Vec<u8>,
    before: State,
    after: State,
    exception: Option<u8>,
}

fn long(bytes: &[u8]) -> u32 {
    u32::from_le_bytes(*bytes.first_chunk().expect("four bytes"))
}

/// A tag, a length, and that many bytes. A file that was cut short ends at its last whole chunk.
fn chunks(mut bytes: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    std::iter::from_fn(move || {
        let (head, rest) = bytes.split_at_checked(8)?;
        let body;
        (body, bytes) = rest.split_at_checked(long(&head[4..]) as usize)?;
        Some((&head[..4], body))
    })
}

fn read_state(bytes: &[u8], mut registers: [u16; 14]) -> State {
    let mut memory = Vec::new();
    for (tag, body) in chunks(bytes) {
        if tag == b"REGS" {
            let mut words = body.as_chunks().0.iter().map(|&word| u16::from_le_bytes(word));
            let present = words.next().expect("a mask");
            (0..14)
                .filter(|at| present >> at & 1 != 0)
                .zip(words)
                .for_each(|(at, word)| registers[at] = word);
        } else if tag == b"RAM " {
            memory =
                body[4..].chunks(5).map(|entry| (long(entry) & ADDRESS_MASK, entry[4])).collect();
        }
    }
    State { registers, memory }
}

fn read_case(bytes: &[u8]) -> Case {
    let mut case = Case::default();
    for (tag, body) in chunks(&bytes[4..]) {
        match tag {
            b"BYTS" => case.bytes = body[4..].to_vec(),
            b"INIT" => case.before = read_state(body, [0; 14]),
            b"FINA" => case.after = read_state(body, case.before.registers),
            b"EXCP" => case.exception = Some(body[0]),
            _ => {}
        }
    }
    case
}

fn reason_to_set_aside(
    case: &Case,
    instruction: &Instruction,
    is_8086: bool,
) -> Option<&'static str> {
    let is_prefix = |byte: &&u8| matches!(byte, 0x26 | 0x2E | 0x36 | 0x3E | 0xF0 | 0xF2 | 0xF3);
    let opcode = *case.bytes.iter().find(|byte| !is_prefix(byte))?;
    let is_device = |&(address, _): &(u32, u8)| {
        (RAM_END..VIDEO_END).contains(&address) || address >= rom::HANDLERS.linear()
    };
    let [before, after] = [&case.before, &case.after].map(|state| state.registers);
    let is_division = matches!(instruction.mnemonic(), M::Div | M::Idiv | M::Aam);
    Some(match opcode {
        _ if case.before.memory.iter().any(is_device)
            || case.after.memory.iter().any(|&(address, _)| address >= RAM_END) =>
        {
            "memory that is video or ROM here"
        }
        0x6C..=0x6F | 0xE4..=0xE7 | 0xEC..=0xEF | 0xF4 | 0x9B | 0xD8..=0xDF => {
            "ports, halting or the coprocessor"
        }
        _ if matches!(case.exception, Some(6 | 12 | 13)) => {
            "segment limits and undefined opcodes, which raise no exception here"
        }
        _ if !is_8086 => return None,
        0x0F | 0x60..=0x6B | 0xC0 | 0xC1 | 0xC8 | 0xC9 | 0xF1 => {
            "opcodes that later chips use otherwise"
        }
        _ if instruction.is_invalid()
            || opcode == 0x8C && instruction.op1_register() > Register::DS
            || opcode == 0x8E && instruction.op0_register() > Register::DS =>
        {
            "opcodes that later chips use otherwise"
        }
        0xD0..=0xD3
            if case.bytes[case.bytes.iter().take_while(is_prefix).count() + 1] >> 3 & 7 == 6 =>
        {
            "opcodes that later chips use otherwise"
        }
        0xD2 | 0xD3 if before[2] as u8 > 31 => {
            "the 8086's own shifts, `push sp`, divisions and adjustments"
        }
        _ if instruction.mnemonic() == M::Push
            && instruction.op0_kind() == OpKind::Register
            && instruction.op0_register() == Register::SP
            || is_division
                && (before[8] != after[8]
                    || instruction.has_rep_prefix()
                    || instruction.has_repne_prefix())
            || matches!(opcode, 0x27 | 0x2F | 0x37 | 0x3F) =>
        {
            "the 8086's own shifts, `push sp`, divisions and adjustments"
        }
        _ => return None,
    })
}

fn undefined_flags(instruction: &Instruction) -> u16 {
    use RflagsBits as F;
    let bits = [(F::CF, 0), (F::PF, 2), (F::AF, 4), (F::ZF, 6), (F::SF, 7), (F::OF, 11)];
    bits.iter()
        .filter(|(flag, _)| instruction.rflags_undefined() & flag != 0)
        .map(|(_, bit)| 1 << bit)
        .sum()
}

/// The 286's cases end with a `hlt`, which is not run.
fn passes(pc: &mut Pc, case: &Case, instruction: &Instruction, is_8086: bool) -> bool {
    let (board, before) = (&mut pc.board, &case.before.registers);
    GENERAL.iter().for_each(|&(at, register)| board.cpu.set(register, before[at]));
    SEGMENTS.iter().for_each(|&(at, register)| board.cpu.set_segment(register, before[at]));
    board.cpu.jump(FarPtr::new(before[4], before[IP]));
    board.cpu.set_flags(before[FLAGS] & COMMON_FLAGS);
    case.before.memory.iter().for_each(|&(address, byte)| board.ram_mut()[address as usize] = byte);
    board.clear_ending();
    loop {
        pc.board.set_deadline(pc.board.clock.now() + PeriodTime::TICK);
        if pc.run(&mut NoProbe) != Err(octant_pc::Pause::Deadline)
            || pc.board.cpu.repeating_at.is_none()
        {
            break;
        }
    }
    let (cpu, mut found) = (&pc.board.cpu, [0; 14]);
    GENERAL.iter().for_each(|&(at, register)| found[at] = cpu.get(register));
    SEGMENTS.iter().for_each(|&(at, register)| found[at] = cpu.segment(register));
    found[IP] = cpu.location().offset.wrapping_add((!is_8086).into());
    let compared = COMMON_FLAGS & !undefined_flags(instruction);
    // Flags that were pushed have the same undefined bits, and the chip's own upper ones.
    let pushes = case.exception.is_some()
        || matches!(instruction.mnemonic(), M::Int | M::Int3 | M::Into | M::Pushf);
    let pushed = FarPtr::new(before[5], before[8].wrapping_sub(2));
    let mask = |address| {
        (0..2)
            .find(|&at| pushes && pushed.plus(at).linear() == address)
            .map_or(0xFF, |at| compared.to_le_bytes()[usize::from(at)])
    };
    found[..FLAGS] == case.after.registers[..FLAGS]
        && (cpu.flags() ^ case.after.registers[FLAGS]) & compared == 0
        && case
            .after
            .memory
            .iter()
            .all(|&(address, byte)| (pc.board.ram()[address as usize] ^ byte) & mask(address) == 0)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, chip, folder] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: single_step 80286|8086 FOLDER".into());
    };
    let is_8086 = chip == "8086";
    let mut pc = Pc::new(&Setup::default()).map_err(|error| error.brief())?;
    // No interrupts.
    pc.board.port_out8(0x21, 0xFF);
    let (mut set_aside, mut failed, mut run) = (BTreeMap::<_, u32>::new(), BTreeMap::new(), 0);
    for file in std::fs::read_dir(folder)? {
        let (path, mut failures) = (file?.path(), Vec::new());
        for (_, body) in chunks(&std::fs::read(&path)?).filter(|&(tag, _)| tag == b"TEST") {
            let case = read_case(body);
            let instruction =
                Decoder::new(16, &case.bytes, DecoderOptions::NO_INVALID_CHECK).decode();
            if let Some(reason) = reason_to_set_aside(&case, &instruction, is_8086) {
                *set_aside.entry(reason).or_default() += 1;
                continue;
            }
            run += 1;
            if !passes(&mut pc, &case, &instruction, is_8086) {
                failures.push(format!("{:02X?} on {:04X?}", case.bytes, case.before.registers));
            }
        }
        failed.extend(failures.first().map(|first| (path, (failures.len(), first.clone()))));
    }
    failed.iter().for_each(|(path, (count, first))| {
        println!("{}: {count} failed, first {first}", path.display())
    });
    set_aside.iter().for_each(|(reason, count)| println!("{count} set aside for {reason}"));
    println!("{} of {run} passed", run - failed.values().map(|(count, _)| count).sum::<usize>());
    Ok(())
}
