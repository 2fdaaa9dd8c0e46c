//! Works out beforehand where jumps and loops lead, and what the ROM's search for that costs.

use crate::basic::code::{Address, LoopStart, Op, Program};
use crate::basic::tokens::Keyword;
use crate::costs::Cycles;

pub fn resolve(program: &mut Program) {
    let mut latest_loops = [None; 256];
    let mut statement = 0;
    for at in 0..program.code.len() {
        match program.code[at..] {
            [Op::Statement { index, .. }, ..] => statement = index,
            [Op::For { token, .. }, ..] => {
                latest_loops[usize::from(token)] = loop_start(program, statement);
            }
            [Op::Next { token, variable, .. }, ..] => {
                let usual = latest_loops[usize::from(token)];
                program.code[at] = Op::Next { token, variable, usual };
            }
            [Op::Constant(target), Op::Goto, ..] => {
                let mut conversion = Cycles(0);
                let Ok(number @ ..0x8000) = target.to_integer(&mut conversion) else { continue };
                let (line, search) = program.search(number);
                let line = &program.lines[line];
                if line.number == number {
                    let loops = line.code <= at as Address;
                    program.code[at] = Op::Jump { to: line.code, conversion, search, loops };
                }
            }
            _ => {}
        }
    }
}

fn loop_start(program: &Program, statement: u16) -> Option<LoopStart> {
    let line = program.line_of(statement).number;
    let offset = program.statements[usize::from(statement)].offset;
    let (body, search) = program.after(line, offset, &[Keyword::For]);
    Some(LoopStart { line, offset, body: body?.try_into().ok()?, search })
}
