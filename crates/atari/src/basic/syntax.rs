//! Checks a typed line and turns it into tokens, accepting just what Atari BASIC accepts.
//!
//! Words need no spaces between them, so there is no lexer: each rule takes what it can, and the
//! first alternative that fits wins. A statement's syntax is a string of these letters, with `|`
//! between alternatives:
//!
//! | letter | stands for | letter | stands for |
//! |---|---|---|---|
//! | `e`, `s` | a numeric or string expression | `l`, `L` | a line number, a list of them |
//! | `n`, `$` | a number or string to assign to | `r` | a variable or element to read |
//! | `v`, `f`, `x` | a plain variable to set, to loop, to end a loop | `i` | a list to read into |
//! | `d` | a list of dimensions | `p` | a list to print |
//! | `=`, `~` | assignment of a number, a string | `T`, `S`, `G` | TO, STEP, GOTO or GOSUB |

use std::ops::Range;

use octant_machine::LexemeKind;
use octant_machine::atascii::{EOL, INVERSE};

use super::tables::{DIRECT_LINE, Names};
use super::tokens::{self, Keyword, Operator};
use crate::costs::Cycles;
use crate::number::Number;

/// A line's length is stored in a byte.
const MOST_TOKENS: usize = 255;
/// Far more than the real parser's stack allows.
const DEEPEST_NESTING: u8 = 40;
/// Far longer than a line that fits is when it is listed. Nothing longer is looked at.
const LONGEST_LINE: usize = 4000;
/// Operands that may be tried for each character of a line, which bounds the backtracking.
const ATTEMPTS_PER_CHARACTER: usize = 3;

/// What a line does with a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Read,
    Set,
    Loop,
    Next,
    Dimension,
}

#[derive(Clone, Debug)]
pub struct Word {
    pub kind: LexemeKind,
    pub range: Range<usize>,
    pub role: Option<Role>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// How far the line made sense.
    Syntax(usize),
    TooLong,
    TooManyVariables,
}

#[derive(Clone)]
pub struct Line {
    /// [`DIRECT_LINE`] if it has none.
    pub number: u16,
    /// As stored in memory. Empty if there is nothing after the number, which deletes the line.
    pub tokens: Vec<u8>,
    pub statements: Vec<Range<usize>>,
    /// If there is a fault, those before the statement that has it.
    pub words: Vec<Word>,
    pub fault: Option<Fault>,
}

/// `keys` is the line as the grammar sees it, and `codes` as it is stored in strings and remarks.
/// They differ where an editor has changed a quotation mark, a space or a letter's case.
pub fn parse(keys: &[u8], codes: &[u8], names: &mut Names) -> Line {
    let known_names = names.len();
    let mut parser = Parser {
        keys,
        codes,
        names,
        at: 0,
        furthest: 0,
        looked_up: (usize::MAX, None),
        depth: 0,
        attempts_left: ATTEMPTS_PER_CHARACTER * keys.len(),
        limit: None,
        tokens: Vec::new(),
        words: Vec::new(),
    };
    let number = parser.line_number();
    parser.skip_blanks();
    let start = parser.at;
    let mut line =
        Line { number, tokens: Vec::new(), statements: Vec::new(), words: Vec::new(), fault: None };
    if start < keys.len() {
        parser.tokens.extend([number as u8, (number >> 8) as u8, 0]);
        let fits = keys.len() <= LONGEST_LINE;
        let complete = fits && parser.statements(&mut line.statements).is_some();
        let too_long = (!fits || parser.tokens.len() > MOST_TOKENS).then_some(Fault::TooLong);
        line.fault =
            parser.limit.or(too_long).or((!complete).then_some(Fault::Syntax(parser.furthest)));
        if line.fault.is_some() {
            parser.names.truncate(known_names);
            parser.store_as_bad_line(start);
            line.statements.clear();
            line.statements.push(start..keys.len());
        }
        parser.tokens[2] = parser.tokens.len() as u8;
    }
    (line.tokens, line.words) = (parser.tokens, parser.words);
    line
}

/// A rule either matches, or leaves the parser anywhere: [`Parser::attempt`] goes back.
type Matched = Option<()>;

struct Parser<'a> {
    keys: &'a [u8],
    codes: &'a [u8],
    names: &'a mut Names,
    at: usize,
    furthest: usize,
    /// The last place at which an operator was looked for, since many rules look at each.
    looked_up: (usize, Option<Operator>),
    depth: u8,
    attempts_left: usize,
    limit: Option<Fault>,
    tokens: Vec<u8>,
    words: Vec<Word>,
}

impl Parser<'_> {
    fn line_number(&mut self) -> u16 {
        self.skip_blanks();
        let spent = &mut Cycles(0);
        let parsed = Number::parse(self.rest(), spent);
        match parsed.and_then(|(number, length)| Some((number.to_integer(spent).ok()?, length))) {
            Some((number @ ..DIRECT_LINE, length)) => {
                self.take(LexemeKind::LineNumber, length);
                number
            }
            _ => DIRECT_LINE,
        }
    }

    fn statements(&mut self, ranges: &mut Vec<Range<usize>>) -> Matched {
        loop {
            self.skip_blanks();
            let (start, length_byte) = (self.at, self.tokens.len());
            self.tokens.push(0);
            let ended_line = self.attempt(Self::statement)?;
            self.tokens[length_byte] = self.tokens.len() as u8;
            let mut words = self.words.iter().rev().map(|word| &word.range);
            let last = words.find(|range| self.keys[range.start..range.end] != *b":");
            ranges.push(start..last.map_or(start, |range| range.end));
            if ended_line {
                return Some(());
            }
        }
    }

    /// Says whether it was the last of the line.
    fn statement(&mut self) -> Option<bool> {
        let (keyword, length) = Keyword::starting(self.rest());
        self.tokens.push(keyword as u8);
        self.take(LexemeKind::Keyword, length);
        match keyword {
            Keyword::Rem | Keyword::Data => {
                // An inverse space is text here, unless it is all that parts it from the keyword.
                let is_blank = |&at: &usize| {
                    self.keys[at] == b' ' && (self.codes[at] != b' ' | INVERSE || at == self.at)
                };
                self.at += (self.at..self.keys.len()).take_while(is_blank).count();
                let untabbed =
                    |(&key, &code)| if (key, code) == (b' ', b'\t') { key } else { code };
                let text = self.keys.iter().zip(self.codes).skip(self.at).map(untabbed);
                self.tokens.extend(text.chain([EOL]));
                let kind =
                    if keyword == Keyword::Rem { LexemeKind::Comment } else { LexemeKind::Text };
                self.take(kind, self.rest().trim_ascii_end().len());
                Some(true)
            }
            Keyword::If => {
                self.expression()?;
                self.operator(Operator::Then)?;
                if self.attempt(Self::constant).is_none() {
                    return Some(false);
                }
                self.words.last_mut()?.kind = LexemeKind::LineReference;
                self.end_of_statement()
            }
            _ => keyword.syntax().split('|').find_map(|alternative| {
                self.attempt(|parser| {
                    alternative.bytes().try_for_each(|letter| parser.element(letter))?;
                    parser.end_of_statement()
                })
            }),
        }
    }

    fn element(&mut self, letter: u8) -> Matched {
        match letter {
            b'e' => self.expression(),
            b's' => self.string(),
            b'l' => self.line_expression(),
            b'L' => self.list(Self::line_expression),
            b'n' => self.numeric_variable(Role::Set),
            b'r' => self.numeric_variable(Role::Read),
            b'$' => self.string_variable(Role::Set),
            b'v' => self.name(false, Role::Set),
            b'f' => self.name(false, Role::Loop),
            b'x' => self.name(false, Role::Next),
            b'i' => self.list(|parser| {
                parser
                    .attempt(|parser| parser.name(false, Role::Set))
                    .or_else(|| parser.name(true, Role::Set))
            }),
            b'd' => {
                while self
                    .attempt(Self::dimension)
                    .and_then(|()| self.operator(Operator::Comma))
                    .is_some()
                {}
                Some(())
            }
            b'p' => self.print_list(),
            b'=' => self.operator_as(Operator::Equal, Operator::Assign),
            b'~' => self.operator_as(Operator::Equal, Operator::AssignString),
            b'T' => self.operator(Operator::To),
            b'S' => self.operator(Operator::Step),
            b'G' => self.operator(Operator::Goto).or_else(|| self.operator(Operator::Gosub)),
            _ => self.operator(Operator::starting(&[letter])?),
        }
    }

    fn end_of_statement(&mut self) -> Option<bool> {
        let ends = self
            .next_operator()
            .filter(|end| matches!(end, Operator::Colon | Operator::EndOfLine))?;
        self.operator(ends).map(|()| ends == Operator::EndOfLine)
    }

    fn list(&mut self, item: impl Fn(&mut Self) -> Matched) -> Matched {
        item(self)?;
        while self
            .attempt(|parser| parser.operator(Operator::Comma).and_then(|()| item(parser)))
            .is_some()
        {}
        Some(())
    }

    fn print_list(&mut self) -> Matched {
        loop {
            self.attempt(Self::expression).or_else(|| self.attempt(Self::string));
            if self
                .operator(Operator::Comma)
                .or_else(|| self.operator(Operator::Semicolon))
                .is_none()
            {
                return Some(());
            }
        }
    }

    fn dimension(&mut self) -> Matched {
        let array = self.attempt(|parser| {
            parser.name(false, Role::Dimension)?;
            parser.rest().starts_with(b"(").then_some(())?;
            parser.arguments(Operator::OpenDimArray, 2)
        });
        array.or_else(|| {
            self.name(true, Role::Dimension)?;
            self.arguments(Operator::OpenDimString, 1)
        })
    }

    fn line_expression(&mut self) -> Matched {
        let before = self.words.len();
        self.expression()?;
        if let [Word { kind: kind @ LexemeKind::Number, .. }] = &mut self.words[before..] {
            *kind = LexemeKind::LineReference;
        }
        Some(())
    }

    fn expression(&mut self) -> Matched {
        if self.depth == DEEPEST_NESTING {
            self.limit = Some(Fault::TooLong);
            return None;
        }
        self.depth += 1;
        let first = self.signed_operand();
        let more = |parser: &mut Self| {
            let operator =
                parser.next_operator().filter(|operator| operator.precedence().is_some())?;
            parser.operator(operator)?;
            parser.signed_operand()
        };
        while first.is_some() && self.attempt(more).is_some() {}
        self.depth -= 1;
        first
    }

    /// One sign or NOT at most. A second sign can still be part of a constant.
    fn signed_operand(&mut self) -> Matched {
        let signed = self.attempt(|parser| {
            (parser.operator_as(Operator::Plus, Operator::Positive))
                .or_else(|| parser.operator_as(Operator::Minus, Operator::Negative))
                .or_else(|| parser.operator(Operator::Not))?;
            parser.operand()
        });
        signed.or_else(|| self.operand())
    }

    fn operand(&mut self) -> Matched {
        if self.attempts_left == 0 {
            self.limit = Some(Fault::TooLong);
            return None;
        }
        self.attempts_left -= 1;
        let rules = [
            Self::parenthesised,
            Self::function,
            |parser: &mut Self| parser.numeric_variable(Role::Read),
            Self::constant,
            Self::string_comparison,
        ];
        rules.into_iter().find_map(|rule| self.attempt(rule))
    }

    fn parenthesised(&mut self) -> Matched {
        self.operator(Operator::Open)?;
        self.expression()?;
        self.operator(Operator::Close)
    }

    fn function(&mut self) -> Matched {
        let function = self.next_operator().filter(|&name| name >= Operator::Usr)?;
        self.operator(function)?;
        match function {
            Operator::Usr => self.arguments(Operator::OpenArguments, usize::MAX),
            Operator::Asc | Operator::Val | Operator::Len | Operator::Adr => {
                self.operator_as(Operator::Open, Operator::OpenArguments)?;
                self.string()?;
                self.operator(Operator::Close)
            }
            _ => self.arguments(Operator::OpenArguments, 1),
        }
    }

    fn arguments(&mut self, opening: Operator, most: usize) -> Matched {
        self.operator_as(Operator::Open, opening)?;
        for count in 1.. {
            self.expression()?;
            if count == most || self.operator_as(Operator::Comma, Operator::NextArgument).is_none()
            {
                break;
            }
        }
        self.operator(Operator::Close)
    }

    fn numeric_variable(&mut self, role: Role) -> Matched {
        self.name(false, role)?;
        if self.rest().starts_with(b"(") {
            self.arguments(Operator::OpenElement, 2)
        } else {
            Some(())
        }
    }

    fn string_variable(&mut self, role: Role) -> Matched {
        self.name(true, role)?;
        self.attempt(|parser| parser.arguments(Operator::OpenSubstring, 2));
        Some(())
    }

    fn string_comparison(&mut self) -> Matched {
        self.string()?;
        let comparison = self.next_operator()?;
        self.operator_as(comparison, comparison.for_strings()?)?;
        self.string()
    }

    fn string(&mut self) -> Matched {
        if let Some(function @ (Operator::Str | Operator::Chr)) = self.next_operator() {
            self.operator(function)?;
            return self.arguments(Operator::OpenArguments, 1);
        }
        let Some(inside) = self.rest().strip_prefix(b"\"") else {
            return self.string_variable(Role::Read);
        };
        // The end of the line closes a string as well.
        let length = inside.iter().take_while(|&&key| key != b'"').count();
        let quotes = 1 + usize::from(length < inside.len());
        self.tokens.extend([tokens::STRING, length as u8]);
        self.tokens.extend(&self.codes[self.at + 1..][..length]);
        self.take(LexemeKind::Text, length + quotes);
        Some(())
    }

    fn constant(&mut self) -> Matched {
        self.skip_blanks();
        let (number, length) = Number::parse(self.rest(), &mut Cycles(0))?;
        self.tokens.push(tokens::NUMBER);
        self.tokens.extend(number.to_bytes());
        self.take(LexemeKind::Number, length);
        Some(())
    }

    /// A name may start with a reserved word if what follows that is not below `0` in the code.
    fn name(&mut self, of_string: bool, role: Role) -> Matched {
        let reserved = self.next_operator().map(|word| word.spelling().len());
        let rest = self.rest();
        let is_reserved =
            reserved.and_then(|length| rest.get(length)).is_some_and(|&next| next < b'0');
        rest.first().filter(|first| first.is_ascii_uppercase() && !is_reserved)?;
        let length =
            rest.iter().take_while(|key| key.is_ascii_uppercase() || key.is_ascii_digit()).count();
        let suffix = rest.get(length).filter(|suffix| b"$(".contains(suffix));
        ((suffix == Some(&b'$')) == of_string).then_some(())?;
        let name = &self.keys[self.at..][..length + suffix.iter().count()];
        let number = self.names.number_of(name);
        if number.is_none() {
            self.limit = Some(Fault::TooManyVariables);
        }
        self.tokens.push(tokens::VARIABLE | number?);
        self.take(LexemeKind::Name, length + usize::from(of_string));
        self.words.last_mut()?.role = Some(role);
        Some(())
    }

    fn next_operator(&mut self) -> Option<Operator> {
        self.skip_blanks();
        if self.looked_up.0 != self.at {
            self.looked_up = (self.at, Operator::starting(self.rest()));
        }
        self.looked_up.1
    }

    fn operator(&mut self, operator: Operator) -> Matched {
        self.operator_as(operator, operator)
    }

    /// Leaves the parser where it was if it does not match.
    fn operator_as(&mut self, spelled: Operator, meant: Operator) -> Matched {
        self.next_operator().filter(|&next| next == spelled)?;
        self.tokens.push(meant.token());
        let kind = if spelled.is_word() { LexemeKind::Keyword } else { LexemeKind::Symbol };
        self.take(kind, spelled.spelling().len());
        Some(())
    }

    fn attempt<T>(&mut self, rule: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let (at, tokens, words) = (self.at, self.tokens.len(), self.words.len());
        let matched = rule(self);
        if matched.is_none() {
            self.furthest = self.furthest.max(self.at);
            self.at = at;
            self.tokens.truncate(tokens);
            self.words.truncate(words);
        }
        matched
    }

    fn take(&mut self, kind: LexemeKind, length: usize) {
        if length > 0 {
            self.words.push(Word { kind, range: self.at..self.at + length, role: None });
        }
        self.at += length;
    }

    fn skip_blanks(&mut self) {
        self.at += self.rest().iter().take_while(|&&key| key == b' ').count();
    }

    fn rest(&self) -> &[u8] {
        &self.keys[self.at..]
    }

    /// Its text is kept, with the character at fault in inverse video.
    fn store_as_bad_line(&mut self, start: usize) {
        let mut text = self.codes[start..].to_vec();
        match text.get_mut(self.furthest.saturating_sub(start)) {
            Some(code) => *code |= INVERSE,
            None => text.push(b' ' | INVERSE),
        }
        self.tokens.truncate(3);
        text.truncate(MOST_TOKENS - 6);
        self.tokens.extend([text.len() as u8 + 6, Keyword::BadLine as u8]);
        self.tokens.extend(text.into_iter().chain([EOL]));
    }
}
