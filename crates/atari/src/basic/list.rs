//! Tokens back into text, as LIST writes them.

use octant_machine::atascii::EOL;

use super::tables::{self, Names};
use super::tokens::{self, Keyword, Operator};
use crate::costs::{Cycles, statement as cost};
use crate::number::Number;

#[derive(Default)]
pub struct Listing {
    pub text: Vec<u8>,
    /// Where `text` has quotation marks, line ends and outer spaces that are part of a string or
    /// remark, and would be lost if it were typed in again.
    pub literal: Vec<usize>,
    pub spent: Cycles,
    /// Whether there were tokens that Atari BASIC does not have.
    pub foreign: bool,
}

impl Listing {
    pub fn add_line(&mut self, line: &[u8], names: &Names) {
        self.spent += cost::LIST_LINE;
        self.text.extend(format!("{} ", tables::line_number(line)).bytes());
        for (_, statement) in tables::statements(line) {
            let added = self.add_statement(statement, names);
            self.foreign |= added.is_none();
        }
        self.text.push(EOL);
    }

    fn add_statement(&mut self, statement: &[u8], names: &Names) -> Option<()> {
        let (&token, mut rest) = statement.split_first()?;
        let keyword = Keyword::from_token(token)?;
        if keyword != Keyword::ImpliedLet {
            self.add_name(token, |token| Keyword::ALL[usize::from(token)].spelling().as_bytes());
            self.text.push(b' ');
        }
        if keyword.takes_text() {
            let text = rest.strip_suffix(&[EOL]).unwrap_or(rest);
            self.literal.extend(text.starts_with(b" ").then_some(self.text.len()));
            self.add_literal(text, &[EOL]);
            self.literal.extend(text.ends_with(b" ").then(|| self.text.len() - 1));
            return Some(());
        }
        while let Some(&token) = rest.split_off_first() {
            match token {
                tokens::VARIABLE.. => {
                    self.add_name(token - tokens::VARIABLE, |number| names.get(number))
                }
                tokens::NUMBER => {
                    let number = Number::from_bytes(rest.split_off(..6)?.try_into().ok()?);
                    let digits = number.format(&mut self.spent);
                    self.add_name(0, |_| &digits);
                }
                tokens::STRING => {
                    let length = usize::from(*rest.split_off_first()?);
                    self.text.push(b'"');
                    self.add_literal(rest.split_off(..length)?, &[EOL, b'"']);
                    self.text.push(b'"');
                }
                _ => {
                    let operator = Operator::from_token(token)?;
                    let space = (operator.is_word() && operator < Operator::Str).then_some(b' ');
                    self.text.extend(space);
                    self.add_name(operator as u8, |at| {
                        Operator::ALL[usize::from(at)].spelling().as_bytes()
                    });
                    self.text.extend(space);
                }
            }
        }
        Some(())
    }

    fn add_name<'a>(&mut self, index: u8, table: impl Fn(u8) -> &'a [u8]) {
        let letters: usize = (0..index).map(|passed| table(passed).len()).sum();
        self.spent += cost::LIST_TOKEN
            + cost::LIST_NAME_PASSED * index.into()
            + cost::LIST_LETTER_PASSED * letters as u32;
        self.text.extend(table(index));
    }

    fn add_literal(&mut self, codes: &[u8], terminators: &[u8]) {
        for &code in codes {
            self.literal.extend(terminators.contains(&code).then_some(self.text.len()));
            self.text.push(code);
        }
    }
}
