//! The stream of tokens: words with their values, across included files and conditionals.

use std::rc::Rc;

use octant_machine::{CodePage, Source};
use octant_runtime::real::Extended;

use super::directives::Conditions;
use super::symbols::{Identifier, Name};
use super::{Compiler, File, Position, Result};
use crate::lexer::{Dialect, Keyword, Symbol, Word, directive_text, next_word};

const MOST_SOURCE_BYTES: usize = 32 << 20;
const MOST_FILES: usize = 10_000;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Token {
    Name(Name),
    Keyword(Keyword),
    Symbol(Symbol),
    Integer(i32),
    Real(Extended),
    /// Its bytes are in [`Scanner::text`].
    Text,
    #[default]
    EndOfFile,
}

/// A token that has one spelling.
pub(super) trait Fixed: Copy {
    fn token(self) -> Token;
    fn text(self) -> &'static str;
}

impl Fixed for Keyword {
    fn token(self) -> Token {
        Token::Keyword(self)
    }
    fn text(self) -> &'static str {
        self.spelling()
    }
}

impl Fixed for Symbol {
    fn token(self) -> Token {
        Token::Symbol(self)
    }
    fn text(self) -> &'static str {
        self.spelling()
    }
}

/// How far one unit or program has been read.
#[derive(Clone, Default)]
pub(super) struct Scanner {
    pub token: Token,
    pub text: Vec<u8>,
    pub position: Position,
    pub previous: Position,
    pub dialect: Dialect,
    pub is_turbo3: bool,
    /// Reserved words that the text has declared as names.
    pub freed: Vec<Keyword>,
    pub conditions: Conditions,
    /// The file being read, and the offset in it.
    pub input: (usize, usize),
    /// The same for the files that have included it.
    pub includers: Vec<(usize, usize)>,
}

impl Compiler<'_> {
    /// Returns the index of a file that is about to be read.
    pub(super) fn add_file(&mut self, source: Source, is_built_in: bool) -> Result<usize> {
        self.bytes_read += source.text().len();
        if self.bytes_read > MOST_SOURCE_BYTES || self.files.len() == MOST_FILES {
            let limits = format!("{} MB or {MOST_FILES} files", MOST_SOURCE_BYTES >> 20);
            let message = format!("{}: the program's source is more than {limits}", source.name());
            return Err(Box::new(octant_machine::Diagnostic::error(
                octant_machine::DiagnosticKind::Limit,
                message,
            )));
        }
        let known =
            || self.files.iter().find(|file| file.source == source).and_then(|file| file.id);
        let id = (!is_built_in)
            .then(|| known().unwrap_or_else(|| self.sources.add_file(source.clone())));
        let chosen = self.setup.code_page;
        let needed = (!source.text().is_ascii()).then(|| CodePage::holding(source.text(), chosen));
        let page = needed.flatten().or(chosen).unwrap_or_default();
        self.files.push(File { source, id, page });
        Ok(self.files.len() - 1)
    }

    /// That of the file in hand.
    pub(super) fn code_page(&self) -> CodePage {
        self.files[self.here().file].page
    }

    pub(super) fn here(&self) -> Position {
        self.scanner.position
    }

    pub(super) fn token(&self) -> Token {
        self.scanner.token
    }

    /// The text that has not been read yet.
    fn rest(&self) -> &str {
        let (file, offset) = self.scanner.input;
        &self.files[file].source.text()[offset..]
    }

    /// The next word of the file in hand. At its end, goes back to the one that included it.
    pub(super) fn next_word(&mut self) -> Option<(Option<Word>, Position)> {
        loop {
            let (file, offset) = self.scanner.input;
            if let Some((word, span)) =
                next_word(self.files[file].source.text(), offset, self.scanner.dialect)
            {
                self.scanner.input.1 = span.end as usize;
                return Some((word, Position { file, span }));
            }
            self.scanner.input = self.scanner.includers.pop()?;
        }
    }

    pub(super) fn advance(&mut self) -> Result<()> {
        self.scanner.previous = self.scanner.position;
        self.scanner.conditions.take_effect();
        let in_pascal = self.scanner.dialect == Dialect::Pascal;
        self.scanner.token = loop {
            let Some((word, at)) = self.next_word() else { break Token::EndOfFile };
            self.scanner.position = at;
            self.tokens_read += usize::from(self.files[at.file].id.is_some());
            match word {
                Some(Word::Name) => {
                    let name =
                        self.names.intern(&self.files[at.file].source.text()[at.span.range()]);
                    let keyword = name
                        .keyword()
                        .filter(|&keyword| in_pascal || keyword == Keyword::End)
                        .filter(|keyword| keyword.is_in_turbo3() || !self.is_turbo3())
                        .filter(|keyword| !self.scanner.freed.contains(keyword));
                    break keyword.map_or(Token::Name(name), Token::Keyword);
                }
                Some(Word::Symbol(Symbol::At)) if !in_pascal => break self.label_token(),
                Some(Word::Symbol(symbol)) => break Token::Symbol(symbol),
                Some(Word::Number) => break self.number(at)?,
                Some(Word::Quoted | Word::CharacterCode) => break self.text_constant()?,
                Some(Word::Comment) => self.comment(at)?,
                None => return self.stray_character(at),
            }
        };
        Ok(())
    }

    fn comment(&mut self, at: Position) -> Result<()> {
        let text = self.spelling(at);
        let is_closed =
            if text.starts_with('{') { text.ends_with('}') } else { text[2..].ends_with("*)") };
        if !is_closed {
            return self.fail(at, "this comment is never closed");
        }
        match directive_text(text).map(str::to_owned) {
            Some(directive) => self.directive(&directive, at),
            None => Ok(()),
        }
    }

    fn stray_character(&self, at: Position) -> Result<()> {
        let message = format!("`{}` cannot stand here", self.spelling(at));
        match self.spelling(at) {
            "‘" | "’" | "“" | "”" | "\"" | "`" | "´" => self.fail_with_help(
                at,
                message,
                "Pascal strings go in straight single quotes: 'like this'",
            ),
            "–" | "—" | "−" => {
                self.fail_with_help(at, message, "a minus sign is a plain hyphen: -")
            }
            _ => self.fail(at, message),
        }
    }

    /// Makes the token in hand longer.
    fn extend_token(&mut self, length: usize) {
        self.scanner.input.1 += length;
        self.scanner.position.span.end += length as u32;
    }

    fn label_token(&mut self) -> Token {
        let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || b"_@".contains(byte);
        self.extend_token(self.rest().bytes().take_while(is_part).count());
        let at = self.here();
        Token::Name(self.names.intern(&self.files[at.file].source.text()[at.span.range()]))
    }

    fn number(&self, at: Position) -> Result<Token> {
        let text = self.spelling(at);
        let in_radix = |digits, radix| {
            u32::from_str_radix(digits, radix).ok().map(|bits| Token::Integer(bits as i32))
        };
        let (digits, suffix) = text.split_at(text.len() - 1);
        let token = match (text.strip_prefix('$'), self.scanner.dialect, suffix) {
            (Some(digits), ..) => in_radix(digits, 16),
            (_, Dialect::Pascal, _) => text
                .parse()
                .map(Token::Integer)
                .ok()
                .or_else(|| Extended::parse(text).map(Token::Real)),
            (.., "h" | "H") => in_radix(digits, 16),
            (.., "b" | "B") => in_radix(digits, 2),
            (.., "o" | "O" | "q" | "Q") => in_radix(digits, 8),
            _ => in_radix(text.trim_end_matches(['d', 'D']), 10),
        };
        token.ok_or_else(|| {
            self.error(at, format!("`{text}` is not a valid number, or is too large"))
        })
    }

    /// Reads the token in hand again as a string, whose parts may be `'quoted'`, `#13` and `^M`.
    pub(super) fn text_constant(&mut self) -> Result<Token> {
        let start = self.here();
        self.scanner.input.1 = start.span.start as usize;
        self.scanner.position.span.end = start.span.start;
        let mut text = std::mem::take(&mut self.scanner.text);
        text.clear();
        loop {
            let rest = self.rest();
            let length = match (rest.as_bytes(), next_word(rest, 0, self.scanner.dialect)) {
                ([b'^', letter @ b'!'..=b'~', ..], _) => {
                    text.push(letter.to_ascii_uppercase() ^ 0x40);
                    2
                }
                ([b'#', ..], Some((Some(_), span))) => {
                    let code = &rest[1..span.end as usize];
                    let code = code
                        .strip_prefix('$')
                        .map_or_else(|| code.parse(), |hex| u32::from_str_radix(hex, 16));
                    text.push(
                        code.map_err(|_| self.error(start, "this character code is too large"))?
                            as u8,
                    );
                    span.end as usize
                }
                ([b'\'' | b'"', ..], Some((Some(_), span))) => {
                    self.unquote(&rest[span.range()], &mut text)?;
                    span.end as usize
                }
                _ => break,
            };
            self.extend_token(length);
        }
        self.scanner.text = text;
        Ok(Token::Text)
    }

    fn unquote(&self, quoted: &str, text: &mut Vec<u8>) -> Result<()> {
        let mut at = self.here();
        at.span.end += quoted.len() as u32;
        let mut characters = quoted.chars();
        let quote = characters.next();
        while let Some(character) = characters.next() {
            if Some(character) == quote && characters.next().is_none() {
                return Ok(());
            }
            let page = self.code_page();
            let Some(byte) = page.encode_char(character) else {
                let message = format!(
                    "the PC's character set (code page {}) has no `{character}`",
                    u16::from(page)
                );
                return self.fail_with_help(
                    at,
                    message,
                    "a file's strings must all fit one of the code pages 437, 850, 852 and 866",
                );
            };
            text.push(byte);
        }
        self.fail(at, "this string is not closed on its line")
    }

    /// Takes a [`Token::Text`].
    pub(super) fn take_text(&mut self) -> Result<Rc<[u8]>> {
        let text = self.scanner.text.as_slice().into();
        self.advance()?;
        Ok(text)
    }

    pub(super) fn at(&self, wanted: impl Fixed) -> bool {
        self.token() == wanted.token()
    }

    pub(super) fn accept(&mut self, wanted: impl Fixed) -> Result<bool> {
        let found = self.at(wanted);
        if found {
            self.advance()?;
        }
        Ok(found)
    }

    pub(super) fn expect(&mut self, wanted: impl Fixed) -> Result<()> {
        if self.at(wanted) {
            self.advance()
        } else {
            self.expected(&format!("`{}`", wanted.text()))
        }
    }

    pub(super) fn expected<T>(&self, wanted: &str) -> Result<T> {
        match self.token() {
            Token::EndOfFile => {
                self.fail(self.here(), format!("expected {wanted}, but the file ends"))
            }
            _ => self.fail(
                self.here(),
                format!("expected {wanted}, found `{}`", self.spelling(self.here())),
            ),
        }
    }

    /// The next token in lower case, if it is a name. Words such as `far` are not reserved.
    pub(super) fn word(&self) -> &str {
        self.peek_identifier().map_or("", |identifier| self.names.text(identifier.name))
    }

    pub(super) fn accept_word(&mut self, word: &str) -> Result<bool> {
        let found = self.word() == word;
        if found {
            self.advance()?;
        }
        Ok(found)
    }

    pub(super) fn peek_identifier(&self) -> Option<Identifier> {
        match self.token() {
            Token::Name(name) => Some(Identifier { name, at: self.here() }),
            _ => None,
        }
    }

    pub(super) fn identifier(&mut self) -> Result<Identifier> {
        // Before releases 5.5, 6 and 7 these were names like any other.
        if let Token::Keyword(word @ (Keyword::Object | Keyword::Asm | Keyword::Inherited)) =
            self.token()
        {
            self.scanner.freed.push(word);
            self.scanner.token = Token::Name(self.names.intern(word.spelling()));
        }
        let Some(identifier) = self.peek_identifier() else { return self.expected("a name") };
        self.advance()?;
        Ok(identifier)
    }

    /// One or more items with commas between.
    pub(super) fn list<T>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.accept(Symbol::Comma)? {
            items.push(item(self)?);
        }
        Ok(items)
    }

    pub(super) fn bracketed<T>(
        &mut self,
        inside: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.expect(Symbol::Open)?;
        let parsed = inside(self)?;
        self.expect(Symbol::Close)?;
        Ok(parsed)
    }
}
