//! A small 6502 assembler, with the syntax of the period's Atari assemblers.
//!
//! A line is an optional label, an instruction or directive, and a comment after `;`. There are
//! `NAME = value`, `*= address`, `.BYTE` and `.WORD`. A value is decimal, `$` hexadecimal, `%`
//! binary, a `'c` character, a name or `*`, joined by `+ - * / &` from left to right, and `<` or
//! `>` before it takes the low or the high byte.

use std::collections::HashMap;
use std::sync::LazyLock;

use mos6502::Variant;
use mos6502::instruction::{AddressingMode as Mode, Nmos6502};
use octant_machine::{Diagnostic, DiagnosticKind, Lexeme, LexemeKind, Source, Span, atascii};

/// Every opcode with its mnemonic, from the processor's own decoder. Where undocumented opcodes
/// repeat an instruction, the documented one comes first.
static OPCODES: LazyLock<Vec<(String, Mode, u8)>> = LazyLock::new(|| {
    const NOP: u8 = 0xEA;
    let describe =
        |opcode| Nmos6502::decode(opcode).map(|(name, mode)| (format!("{name:?}"), mode, opcode));
    [NOP].into_iter().chain(0..=255).filter_map(describe).collect()
});

/// The bytes of one line, and its span if it is an instruction.
pub struct Piece {
    pub address: u16,
    pub bytes: Vec<u8>,
    pub instruction: Option<Span>,
}

pub fn is_mnemonic(word: &[u8]) -> bool {
    word.len() == 3 && OPCODES.iter().any(|(name, ..)| name.as_bytes().eq_ignore_ascii_case(word))
}

/// Cuts 6502 source into words.
pub fn assembly_lexemes(text: &str) -> Vec<Lexeme> {
    let mut lexemes = Vec::new();
    let mut at = 0;
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let line = &rest
            [..if matches!(first, ';' | '"') { rest.find('\n').unwrap_or(rest.len()) } else { 0 }];
        let word = || {
            1 + rest[1..]
                .bytes()
                .take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_')
                .count()
        };
        let (kind, length) = match first {
            ';' => (LexemeKind::Comment, line.trim_end().len()),
            '"' => {
                (LexemeKind::Text, line[1..].find('"').map_or(line.trim_end().len(), |end| end + 2))
            }
            '\'' => {
                let length =
                    1 + rest[1..].chars().next().filter(|&c| c != '\n').map_or(0, char::len_utf8);
                (LexemeKind::Text, length + usize::from(rest[length..].starts_with('\'')))
            }
            '.' => (LexemeKind::Directive, word()),
            '$' | '%' | '0'..='9' => (LexemeKind::Number, word()),
            'A'..='Z' | 'a'..='z' | '_' => {
                let is_mnemonic = is_mnemonic(&rest.as_bytes()[..word()]);
                (if is_mnemonic { LexemeKind::Keyword } else { LexemeKind::Name }, word())
            }
            _ => (LexemeKind::Symbol, first.len_utf8()),
        };
        if !first.is_whitespace() {
            lexemes.push(Lexeme { kind, span: (at..at + length).into() });
        }
        at += length;
    }
    lexemes
}

pub fn assemble(source: &Source, origin: u16) -> Result<Vec<Piece>, Diagnostic> {
    let mut lexemes = assembly_lexemes(source.text());
    lexemes.retain(|lexeme| lexeme.kind != LexemeKind::Comment);
    let same_line = |one: &Lexeme, next: &Lexeme| {
        source.line_of(one.span.start) == source.line_of(next.span.start)
    };
    let mut assembler = Assembler {
        source,
        symbols: HashMap::new(),
        address: 0,
        is_final: false,
        pieces: Vec::new(),
    };
    for is_final in [false, true] {
        (assembler.address, assembler.is_final) = (origin.into(), is_final);
        assembler.pieces.clear();
        lexemes.chunk_by(same_line).try_for_each(|line| assembler.line(line))?;
    }
    Ok(assembler.pieces)
}

#[derive(Clone, Copy)]
struct Value {
    number: i32,
    /// Whether it depends on a name that is defined further down. Such an address takes two bytes.
    is_late: bool,
}

struct Assembler<'a> {
    source: &'a Source,
    /// Each name's value, and where it is defined.
    symbols: HashMap<String, (i32, u32)>,
    address: i32,
    is_final: bool,
    pieces: Vec<Piece>,
}

impl Assembler<'_> {
    fn line(&mut self, mut words: &[Lexeme]) -> Result<(), Diagnostic> {
        match words {
            [name, equals, value @ ..] if ["=", "EQU"].contains(&self.upper(equals).as_str()) => {
                let Value { number, is_late } = self.value(value, equals)?;
                if is_late {
                    return Err(self.error(name, "this needs a value that is defined above it"));
                }
                if self.text(name) != "*" {
                    return self.define(name, number);
                }
                self.address = number;
                return Ok(());
            }
            [label, rest @ ..] if label.kind == LexemeKind::Name => {
                words = if rest.first().is_some_and(|next| self.text(next) == ":") {
                    &rest[1..]
                } else {
                    rest
                };
                if words.first().is_some_and(|next| {
                    !matches!(next.kind, LexemeKind::Keyword | LexemeKind::Directive)
                }) {
                    return Err(self.error(
                        label,
                        format!("`{}` is not a 6502 instruction", self.text(label)),
                    ));
                }
                self.define(label, self.address)?;
            }
            _ => {}
        }
        let [first, operand @ ..] = words else { return Ok(()) };
        let (bytes, instruction) = match (first.kind, self.upper(first).as_str()) {
            (LexemeKind::Keyword, _) => (
                self.instruction(first, operand)?,
                Some(first.span.to(words[words.len() - 1].span)),
            ),
            (_, ".BYTE") => (self.data(first, operand, 1)?, None),
            (_, ".WORD") => (self.data(first, operand, 2)?, None),
            (_, ".END") => return Ok(()),
            _ => return Err(self.error(first, "expected an instruction, `.BYTE` or `.WORD`")),
        };
        let address = u16::try_from(self.address)
            .map_err(|_| self.error(first, "this is outside the memory"))?;
        self.address += bytes.len() as i32;
        self.pieces.push(Piece { address, bytes, instruction });
        Ok(())
    }

    fn instruction(&self, mnemonic: &Lexeme, operand: &[Lexeme]) -> Result<Vec<u8>, Diagnostic> {
        let words: Vec<String> = operand.iter().map(|word| self.upper(word)).collect();
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        // The modes that it may be, the shorter first, and the words before and after the value.
        let (modes, before, after): (&[Mode], _, _) = match words[..] {
            [] | ["A"] => (&[Mode::Implied, Mode::Accumulator], words.len(), 0),
            ["#", ..] => (&[Mode::Immediate], 1, 0),
            ["(", .., ",", "X", ")"] => (&[Mode::IndexedIndirectX], 1, 3),
            ["(", .., ")", ",", "Y"] => (&[Mode::IndirectIndexedY], 1, 3),
            ["(", .., ")"] => (&[Mode::BuggyIndirect], 1, 1),
            [.., ",", "X"] => (&[Mode::ZeroPageX, Mode::AbsoluteX], 0, 2),
            [.., ",", "Y"] => (&[Mode::ZeroPageY, Mode::AbsoluteY], 0, 2),
            _ => (&[Mode::Relative, Mode::ZeroPage, Mode::Absolute], 0, 0),
        };
        let mut value = match modes[0] {
            Mode::Implied => Value { number: 0, is_late: false },
            _ => self.value(&operand[before..operand.len() - after], mnemonic)?,
        };
        let name = self.upper(mnemonic);
        let encoding = |mode: &Mode| {
            let same = |other: &Mode| std::mem::discriminant(other) == std::mem::discriminant(mode);
            OPCODES.iter().find(|(known, other, _)| *known == name && same(other))
        };
        let mut encodings = modes.iter().filter_map(encoding);
        let is_short = !value.is_late && (0..256).contains(&value.number);
        let chosen = if is_short { encodings.next() } else { encodings.next_back() };
        let &(_, mode, opcode) = chosen
            .ok_or_else(|| self.error(mnemonic, format!("{name} has no such addressing mode")))?;
        if matches!(mode, Mode::Relative) {
            value.number -= self.address + 2;
            if self.is_final && i8::try_from(value.number).is_err() {
                return Err(self.error(mnemonic, "the branch is too far"));
            }
        }
        Ok([vec![opcode], self.encode(value, mode.extra_bytes().into(), mnemonic)?].concat())
    }

    fn data(
        &self,
        directive: &Lexeme,
        items: &[Lexeme],
        width: usize,
    ) -> Result<Vec<u8>, Diagnostic> {
        let mut bytes = Vec::new();
        for item in items.split(|word| self.text(word) == ",") {
            match item {
                [text] if self.text(text).starts_with('"') => {
                    let codes = self.text(text).trim_matches('"').chars().map(atascii::from_char);
                    let codes: Option<Vec<u8>> = codes.collect();
                    bytes.extend(codes.ok_or_else(|| {
                        self.error(text, "this has a character that the Atari lacks")
                    })?);
                }
                _ => bytes.extend(self.encode(self.value(item, directive)?, width, directive)?),
            }
        }
        Ok(bytes)
    }

    fn encode(&self, value: Value, width: usize, place: &Lexeme) -> Result<Vec<u8>, Diagnostic> {
        let limit = 1 << (8 * width);
        if self.is_final && !(-limit / 2..limit).contains(&value.number) {
            return Err(
                self.error(place, format!("{} does not fit in {} bits", value.number, 8 * width))
            );
        }
        Ok(value.number.to_le_bytes()[..width].to_vec())
    }

    /// `owner` is blamed if there are no words.
    fn value(&self, words: &[Lexeme], owner: &Lexeme) -> Result<Value, Diagnostic> {
        let prefix = words
            .first()
            .map(|first| self.text(first))
            .filter(|sign| ["<", ">", "-"].contains(sign));
        let Some((first, rest)) = words[prefix.iter().count()..].split_first() else {
            return Err(self.error(owner, "a value is missing"));
        };
        let mut value = self.term(first)?;
        if prefix == Some("-") {
            value.number = value.number.wrapping_neg();
        }
        for pair in rest.chunks(2) {
            let term = self.term(&pair[pair.len() - 1])?;
            value.is_late |= term.is_late;
            value.number = match (self.text(&pair[0]), pair.len()) {
                ("+", 2) => value.number.wrapping_add(term.number),
                ("-", 2) => value.number.wrapping_sub(term.number),
                ("*", 2) => value.number.wrapping_mul(term.number),
                ("/", 2) => value.number.checked_div(term.number).unwrap_or(0),
                ("&", 2) => value.number & term.number,
                _ => {
                    return Err(self
                        .error(&pair[0], "expected `+`, `-`, `*`, `/` or `&` between two values"));
                }
            };
        }
        match prefix {
            Some("<") => value.number &= 0xFF,
            Some(">") => value.number = value.number >> 8 & 0xFF,
            _ => {}
        }
        Ok(value)
    }

    fn term(&self, word: &Lexeme) -> Result<Value, Diagnostic> {
        let text = self.text(word);
        if word.kind == LexemeKind::Name {
            return match self.symbols.get(&self.upper(word)) {
                Some(&(number, defined_at)) => {
                    Ok(Value { number, is_late: defined_at > word.span.start })
                }
                None if self.is_final => Err(self.error(word, format!("`{text}` is not defined"))),
                None => Ok(Value { number: 0, is_late: true }),
            };
        }
        let number = match text.split_at(text.ceil_char_boundary(1)) {
            ("*", _) => Some(self.address),
            ("$", digits) => i32::from_str_radix(digits, 16).ok(),
            ("%", digits) => i32::from_str_radix(digits, 2).ok(),
            ("'", rest) => rest.chars().next().and_then(atascii::from_char).map(i32::from),
            _ => text.parse().ok(),
        };
        let number = number.ok_or_else(|| self.error(word, format!("`{text}` is not a value")))?;
        Ok(Value { number, is_late: false })
    }

    fn define(&mut self, name: &Lexeme, number: i32) -> Result<(), Diagnostic> {
        match self.symbols.insert(self.upper(name), (number, name.span.start)) {
            Some(_) if !self.is_final => {
                Err(self.error(name, format!("`{}` is defined twice", self.text(name))))
            }
            _ => Ok(()),
        }
    }

    fn text(&self, word: &Lexeme) -> &str {
        &self.source.text()[word.span.range()]
    }

    fn upper(&self, word: &Lexeme) -> String {
        self.text(word).to_ascii_uppercase()
    }

    fn error(&self, word: &Lexeme, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(DiagnosticKind::Compile, message).at(self.source, word.span)
    }
}
