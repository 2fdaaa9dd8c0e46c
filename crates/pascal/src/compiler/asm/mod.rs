//! The built-in assembler: `asm` statements and `assembler` routines.

mod encode;
mod fpu;
mod jumps;
mod operand;
mod syntax;

use rustc_hash::FxHashMap;

use self::encode::{Encoder, Refusal, prefix};
use self::jumps::{Jump, Pieces};
use self::operand::Operand;
use super::scanner::Token;
use super::symbols::{Identifier, Meaning, Name, RoutineId};
use super::{Compiler, Position, Result};
use crate::bytecode::Label;
use crate::image::{Fixup, MachineCode, Part};
use crate::layout::{DATA_SEGMENT, SEGMENT_SIZE};
use crate::lexer::{Dialect, Keyword, Symbol};

const PUSH_BP_MOV_BP_SP: [u8; 3] = [0x55, 0x89, 0xE5];
const SUB_SP: [u8; 2] = [0x81, 0xEC];
const MOV_SP_BP: [u8; 2] = [0x89, 0xEC];
const POP_BP: u8 = 0x5D;
/// Pushes AX, BX, CX, DX, SI, DI, DS and ES.
const SAVE_REGISTERS: [u8; 8] = [0x50, 0x53, 0x51, 0x52, 0x56, 0x57, 0x1E, 0x06];
const RESTORE_REGISTERS_IRET: [u8; 9] = [0x07, 0x1F, 0x5F, 0x5E, 0x5A, 0x59, 0x5B, 0x58, 0xCF];
const MOV_AX: u8 = 0xB8;
const MOV_DS_AX: [u8; 2] = [0x8E, 0xD8];
/// What `db` gives to make the next instruction a 386's, or to give it FS or GS.
const PREFIX_BYTES: [u8; 4] = [0x64, 0x65, 0x66, 0x67];

/// One `asm` ... `end` while it is read.
#[derive(Default)]
struct Assembly {
    pieces: Pieces,
    /// Each `@name`, with where it was first used if it has not been placed yet.
    local_labels: FxHashMap<Name, (Label, Option<Position>)>,
    /// The Pascal labels that it places.
    goto_targets: Vec<Label>,
    /// Where the prefixes before the next instruction began, in the text and in the piece.
    prefixed: Option<(Position, u32)>,
}

impl Compiler<'_> {
    pub(super) fn asm_statement(&mut self) -> Result<()> {
        let site = self.add_site(self.here());
        // Its instructions are the statements.
        self.code.attribute(site);
        let (code, goto_targets) = self.assemble()?;
        self.code.machine_code(&code, &goto_targets);
        Ok(())
    }

    /// A routine that is all machine code, with the entry and exit code that Turbo Pascal gives it.
    pub(super) fn assembler_routine(&mut self, id: RoutineId, is_interrupt: bool) -> Result<()> {
        if !self.at(Keyword::Asm) {
            return self.expected("`asm`");
        }
        let (locals, arguments) = (self.code.frame.size as u16, self.block().argument_size);
        let has_frame = is_interrupt || locals > 0 || arguments > 0;
        let mut code = MachineCode::default();
        code.sites.extend(self.add_site(self.here()).filter(|_| has_frame).map(|site| (0, site)));
        code.bytes.extend(SAVE_REGISTERS.iter().filter(|_| is_interrupt));
        code.bytes.extend(PUSH_BP_MOV_BP_SP.iter().filter(|_| has_frame));
        if locals > 0 {
            code.bytes.extend(SUB_SP.into_iter().chain(locals.to_le_bytes()));
        }
        if is_interrupt {
            code.bytes
                .extend([MOV_AX].into_iter().chain(DATA_SEGMENT.to_le_bytes()).chain(MOV_DS_AX));
        }
        code.append(&self.assemble()?.0);
        code.sites.extend(
            self.add_site(self.scanner.previous).map(|site| (code.bytes.len() as u32, site)),
        );
        code.bytes.extend(MOV_SP_BP.iter().filter(|_| locals > 0));
        code.bytes.extend(has_frame.then_some(POP_BP));
        let routine = &self.routines[id.0];
        if is_interrupt {
            code.bytes.extend(RESTORE_REGISTERS_IRET);
        } else {
            Encoder(&mut code).ret(routine.is_far, (arguments > 0).then_some(arguments));
        }
        self.code.machine_routine(routine.entry, &code);
        Ok(())
    }

    fn assemble(&mut self) -> Result<(MachineCode, Vec<Label>)> {
        let mut assembly = Assembly::default();
        self.scanner.dialect = Dialect::Assembler;
        self.advance()?;
        while !self.at(Keyword::End) {
            self.operations = 0;
            if !self.accept(Symbol::Semicolon)? {
                self.assembler_statement(&mut assembly)?;
            }
            if assembly.pieces.size() > SEGMENT_SIZE {
                return self.past_limit(
                    self.scanner.previous,
                    "more than 64 KB of assembler code in one block",
                );
            }
        }
        let unplaced = assembly.local_labels.values().filter_map(|&(_, first_use)| first_use);
        if let Some(at) = unplaced.min_by_key(|at| at.span.start) {
            return self.fail(
                at,
                format!("the label `{}` is not placed in this `asm` block", self.spelling(at)),
            );
        }
        self.scanner.dialect = Dialect::Pascal;
        self.advance()?;
        Ok((assembly.pieces.join(), assembly.goto_targets))
    }

    /// A semicolon, a line end and a comment all separate statements.
    fn at_statement_end(&self) -> bool {
        let (last, next) = (self.scanner.previous, self.here());
        let between = || {
            &self.files[next.file].source.text()[last.span.end as usize..next.span.start as usize]
        };
        match self.token() {
            Token::Symbol(Symbol::Semicolon) | Token::Keyword(_) | Token::EndOfFile => true,
            _ => {
                last.file != next.file
                    || last.span.end > next.span.start
                    || !between().trim_matches([' ', '\t', '\u{a0}']).is_empty()
            }
        }
    }

    fn assembler_statement(&mut self, assembly: &mut Assembly) -> Result<()> {
        self.accept(Symbol::Ampersand)?;
        if !matches!(self.token(), Token::Name(_) | Token::Integer(_)) {
            return self.expected("an instruction, a label or `end`");
        }
        let identifier = self.label_name()?;
        if self.at(Symbol::Colon) {
            return self.assembler_label(assembly, identifier);
        }
        let mnemonic = self.names.text(identifier.name).to_owned();
        let offset = assembly.pieces.code().bytes.len() as u32;
        let (start, site_offset) = assembly.prefixed.take().unwrap_or((identifier.at, offset));
        let mut jump = None;
        let is_prefix = if let Some(byte) = prefix(&mnemonic) {
            assembly.pieces.code().bytes.push(byte);
            true
        } else if let Some(size) = ["db", "dw", "", "dd"].iter().position(|&name| name == mnemonic)
        {
            self.list(|this| this.data_item(assembly, size + 1))?;
            let bytes = &assembly.pieces.code().bytes[offset as usize..];
            matches!(bytes, [byte] if PREFIX_BYTES.contains(byte))
        } else {
            jump = self.instruction(assembly, &mnemonic, identifier.at, site_offset < offset)?;
            false
        };
        if is_prefix {
            assembly.prefixed = Some((start, site_offset));
            return Ok(());
        }
        if !self.at_statement_end() {
            return self.expected("the end of the instruction");
        }
        assembly
            .pieces
            .code()
            .sites
            .extend(self.add_site(self.since(start)).map(|site| (site_offset, site)));
        jump.into_iter().for_each(|jump| assembly.pieces.end_with(jump));
        Ok(())
    }

    fn assembler_label(&mut self, assembly: &mut Assembly, identifier: Identifier) -> Result<()> {
        let label = if self.names.text(identifier.name).starts_with('@') {
            let label = self.local_label(assembly, identifier);
            if assembly
                .local_labels
                .insert(identifier.name, (label, None))
                .is_some_and(|(_, first_use)| first_use.is_none())
            {
                return self.fail(identifier.at, "this label has been placed already");
            }
            self.advance()?;
            label
        } else {
            let Some(found) = self
                .find(identifier)
                .filter(|found| matches!(found.meaning, Meaning::Label { .. }))
            else {
                let message = format!("`{}` is not a declared label", self.spelling(identifier.at));
                return self.fail_with_help(
                    identifier.at,
                    message,
                    "a label that begins with `@` needs no declaration",
                );
            };
            let label = self.place_label(&found)?;
            assembly.goto_targets.push(label);
            label
        };
        let code = assembly.pieces.code();
        code.labels.push((code.bytes.len() as u32, label));
        Ok(())
    }

    fn local_label(&mut self, assembly: &mut Assembly, identifier: Identifier) -> Label {
        assembly
            .local_labels
            .entry(identifier.name)
            .or_insert_with(|| (self.code.label(), Some(identifier.at)))
            .0
    }

    fn data_item(&mut self, assembly: &mut Assembly, size: usize) -> Result<()> {
        self.operations = 0;
        if size == 1 && self.token() == Token::Text && self.scanner.text.len() != 1 {
            assembly.pieces.code().bytes.extend(self.take_text()?.iter());
            return Ok(());
        }
        let start = self.here();
        let item = self.assembler_expression(assembly)?;
        let code = assembly.pieces.code();
        match (size, item.fixup) {
            _ if item.register.is_some() => return self.not_constant(start),
            (1, None) if (-256..=255).contains(&item.value) => code.bytes.push(item.value as u8),
            (1, _) => return self.fail(self.since(start), "this does not fit a byte"),
            (_, fixup) => code.word(item.value as u16, fixup),
        }
        match (size, item.fixup) {
            (4, Some(fixup)) => code.word(0, Some(Fixup { part: Part::Segment, ..fixup })),
            (4, None) => code.word(item.known_segment.unwrap_or((item.value >> 16) as u16), None),
            _ => {}
        }
        Ok(())
    }

    /// Encodes an instruction, unless it is a jump whose size has to wait.
    fn instruction(
        &mut self,
        assembly: &mut Assembly,
        mnemonic: &str,
        at: Position,
        is_prefixed: bool,
    ) -> Result<Option<Jump>> {
        let mut operands: Vec<Operand> = if self.at_statement_end() {
            Vec::new()
        } else {
            self.list(|this| this.assembler_expression(assembly))?
        };
        if let Some(jump) = Jump::new(mnemonic, &operands) {
            return Ok(Some(jump));
        }
        if !is_prefixed && mnemonic != "lea" {
            operands.iter_mut().for_each(Operand::default_to_code_segment);
        }
        let is_far = self.block().routine.is_some_and(|id| self.routines[id.0].is_far);
        match Encoder(assembly.pieces.code()).instruction(mnemonic, &operands, is_far) {
            Ok(()) => Ok(None),
            Err(Refusal::Mnemonic) => {
                let help = "the built-in assembler knows the 286 and 287; later instructions are written with `db`";
                self.fail_with_help(
                    at,
                    format!("unknown instruction `{}`", self.spelling(at)),
                    help,
                )
            }
            Err(Refusal::Operands) => {
                self.fail(self.since(at), format!("`{mnemonic}` cannot take these operands"))
            }
            Err(Refusal::Size) => self.fail_with_help(
                self.since(at),
                "the size of the operand is unknown",
                "say `byte ptr` or `word ptr`",
            ),
        }
    }
}
