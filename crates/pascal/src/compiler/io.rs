//! `Read`, `Write` and the other standard routines that take any kind of file.

use super::standard::FileProcedure;
use super::{Compiler, Position, Result};
use crate::lexer::Symbol;
use crate::tree::Expr;
use crate::types::{Family, TypeId, TypeKind};

/// The size of an untyped file's records unless `Reset` or `Rewrite` gives one.
const DEFAULT_RECORD_SIZE: u16 = 128;

impl Compiler<'_> {
    fn is_file(&self, value: &Expr) -> bool {
        matches!(self.types.kind(value.ty), TypeKind::Text | TypeKind::File(_))
    }

    fn file_variable(&mut self) -> Result<Expr> {
        let at = self.here();
        let file = self.variable_reference()?;
        if self.is_file(&file) { Ok(file) } else { self.mismatch("a file", file.ty, at) }
    }

    fn standard_file(&mut self, name: &str) -> Expr {
        let file = self.system_variable(name);
        self.variable(file)
    }

    /// `Eof` and its kin. Only `Eof` takes a file that is not text.
    pub(super) fn file_test(&mut self, helper: &str) -> Result<Expr> {
        let file = if self.at(Symbol::Open) {
            self.bracketed(Self::file_variable)?
        } else {
            self.standard_file("Input")
        };
        self.library(
            if helper == "TextEof" && file.ty != TypeId::TEXT { "FileEof" } else { helper },
            vec![file],
        )
    }

    pub(super) fn file_procedure(&mut self, procedure: FileProcedure) -> Result<()> {
        match procedure {
            FileProcedure::Read { line } => self.transfer(false, line),
            FileProcedure::Write { line } => self.transfer(true, line),
            _ => self.bracketed(|this| this.file_operation(procedure)),
        }
    }

    fn file_operation(&mut self, procedure: FileProcedure) -> Result<()> {
        let file = self.file_variable()?;
        let (kind, mut arguments) = (self.types.kind(file.ty), vec![file]);
        let by_kind = |text, other| if kind == TypeKind::Text { text } else { other };
        let helper = match procedure {
            FileProcedure::Assign => {
                self.expect(Symbol::Comma)?;
                let name = self.expression()?;
                let name =
                    if self.types.is_char_array(name.ty) { self.pchar_of(name) } else { name };
                arguments.push(if self.types.is_pchar(name.ty) {
                    self.library("PCharString", vec![name])?
                } else {
                    name
                });
                by_kind("AssignText", "AssignFile")
            }
            FileProcedure::Open(text, other) => {
                arguments.push(match kind {
                    TypeKind::File(TypeId::UNTYPED) if self.accept(Symbol::Comma)? => {
                        self.word_expression()?
                    }
                    TypeKind::File(component) if component != TypeId::UNTYPED => {
                        self.literal(self.types.size(component))
                    }
                    _ => self.literal(DEFAULT_RECORD_SIZE),
                });
                by_kind(text, other)
            }
            FileProcedure::Block(whole, some) => {
                self.expect(Symbol::Comma)?;
                arguments.push(self.variable_reference()?);
                self.expect(Symbol::Comma)?;
                arguments.push(self.expression()?);
                if self.accept(Symbol::Comma)? {
                    let at = self.here();
                    let count = self.variable_reference()?;
                    let done = self.library(some, arguments)?;
                    return self.assign(count, done, at);
                }
                whole
            }
            FileProcedure::SetTextBuf => {
                self.expect(Symbol::Comma)?;
                let buffer = self.variable_reference()?;
                let size = if self.accept(Symbol::Comma)? {
                    self.expression()?
                } else {
                    self.literal(self.types.size(buffer.ty))
                };
                arguments.extend([buffer, size]);
                "SetTextBuffer"
            }
            _ if self.is_turbo3() => by_kind("CloseAnyText", "CloseAnyFile"),
            _ => by_kind("CloseText", "CloseFile"),
        };
        self.call_library(helper, arguments)
    }

    /// `Read`, `ReadLn`, `Write` or `WriteLn`. Each item is a call of its own.
    fn transfer(&mut self, writes: bool, line: bool) -> Result<()> {
        let mut file = self.standard_file(if writes { "Output" } else { "Input" });
        if self.accept(Symbol::Open)? {
            for position in 0.. {
                self.operations = 0;
                self.check_sizes()?;
                let at = self.here();
                let item = if writes { self.expression()? } else { self.variable_reference()? };
                match self.types.kind(file.ty) {
                    _ if position == 0 && self.is_file(&item) && self.is_console(&item) => {}
                    _ if position == 0 && self.is_file(&item) => file = self.pinned(item),
                    TypeKind::File(component) if line || !self.is_same_type(item.ty, component) => {
                        return self.fail(
                            self.since(at),
                            "a typed file takes only its own components, with `Read` and `Write`",
                        );
                    }
                    TypeKind::File(_) => {
                        self.call_library(
                            if writes { "WriteBlock" } else { "ReadBlock" },
                            vec![file.clone(), item, self.literal(1)],
                        )?;
                    }
                    _ if writes => self.write_item(file.clone(), item, self.since(at))?,
                    _ if self.types.is_number(item.ty) && self.is_console(&file) => {
                        let at = self.since(at);
                        self.unless_line_is_empty(file.clone(), |this| {
                            this.read_item(file.clone(), item, at)
                        })?
                    }
                    _ => self.read_item(file.clone(), item, self.since(at))?,
                }
                if !self.accept(Symbol::Comma)? {
                    break;
                }
            }
            self.expect(Symbol::Close)?;
        }
        // The old dialect takes a new line from the console for every `Read`.
        match (writes, line || (!writes && self.is_console(&file))) {
            _ if file.ty != TypeId::TEXT => Ok(()),
            (true, true) => self.call_library("WriteLineEnd", vec![file]),
            (true, false) => self.call_library("WriteEnd", vec![file]),
            (false, true) => self.call_library("ReadLineEnd", vec![file]),
            (false, false) => Ok(()),
        }
    }

    fn write_item(&mut self, file: Expr, item: Expr, at: Position) -> Result<()> {
        if self.types.is_number(item.ty) {
            let (kind, mut arguments) = self.formatted_number(item)?;
            arguments.insert(0, file);
            return self.call_library(&format!("Write{kind}"), arguments);
        }
        let item = if self.types.is_char_array(item.ty) { self.pchar_of(item) } else { item };
        let helper = match self.types.family(item.ty) {
            Some(Family::Boolean) => "WriteBoolean",
            Some(Family::Char) => "WriteChar",
            _ if self.types.is_pchar(item.ty) => "WritePChar",
            _ if self.types.is_textual(item.ty) => "WriteString",
            _ => {
                return self.fail(
                    at,
                    format!("{} cannot be written as text", self.types.describe(item.ty)),
                );
            }
        };
        let width = self.format_field(0)?;
        self.call_library(helper, vec![file, item, width])
    }

    fn read_item(&mut self, file: Expr, item: Expr, at: Position) -> Result<()> {
        let helper = match self.number_kind(item.ty) {
            Some(kind) => format!("Read{kind}"),
            None if self.types.family(item.ty) == Some(Family::Char) => "ReadChar".to_owned(),
            None if self.types.is_string(item.ty) => {
                return self.call_library("ReadString", vec![file, item]);
            }
            None if self.types.is_char_array(item.ty) => {
                return self.call_library("ReadCharacters", vec![file, item]);
            }
            None => {
                return self.fail(
                    at,
                    format!("{} cannot be read from text", self.types.describe(item.ty)),
                );
            }
        };
        let value = self.library(&helper, vec![file])?;
        self.assign(item, value, at)
    }
}
