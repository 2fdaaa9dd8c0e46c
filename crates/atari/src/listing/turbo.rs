//! The text of a SAVE file of Turbo-BASIC XL, which adds tokens after Atari BASIC's.

use octant_machine::atascii::{self, EOL};

use crate::basic::tables::{self, DIRECT_LINE, SAVE_HEADER_BYTES};
use crate::basic::tokens::{self, Keyword, Operator};
use crate::number::Number;

/// From token $38 on.
const STATEMENTS: &str = "DPOKE MOVE -MOVE *F REPEAT UNTIL WHILE WEND ELSE ENDIF BPUT BGET FILLTO \
    DO LOOP EXIT DIR LOCK UNLOCK RENAME DELETE PAUSE TIME$= PROC EXEC ENDPROC FCOLOR *L -- RENUM \
    DEL DUMP TRACE TEXT BLOAD BRUN GO# # *B PAINT CLS DSOUND CIRCLE %PUT %GET";
/// From token $55 on.
const OPERATORS: &str = "DPEEK & ! INSTR INKEY$ EXOR HEX$ DEC DIV FRAC TIME$ TIME MOD EXEC RND \
    RAND TRUNC %0 %1 %2 %3 GO# UINSTR ERR ERL";
const FIRST_OPERATOR: u8 = 0x55;
/// Those of [`OPERATORS`] that stand between spaces.
const INFIX: [&str; 5] = ["EXOR", "DIV", "MOD", "EXEC", "GO#"];
/// Followed by six bytes, like a decimal number.
const HEX_NUMBER: u8 = 0x0D;
/// Followed by the number of a variable past the first 128.
const FURTHER_VARIABLE: u8 = 0x00;

/// `None` if the file is not a whole SAVE file, or has tokens that Turbo-BASIC XL lacks.
pub fn list_turbo_basic(file: &[u8]) -> Option<String> {
    tables::save_file_length(file)?;
    let pointer =
        |index: usize| usize::from(u16::from_le_bytes([file[2 * index], file[2 * index + 1]]));
    let table = |start, end| {
        file[SAVE_HEADER_BYTES..].get(pointer(start) - pointer(1)..pointer(end) - pointer(1))
    };
    let names: Vec<&[u8]> = table(1, 3)?.split_inclusive(|code| code & 0x80 != 0).collect();
    let lines = tables::lines(table(4, 6)?).map(|(_, line)| line);
    let mut text = Vec::new();
    for line in lines.take_while(|line| tables::line_number(line) < DIRECT_LINE) {
        text.extend(format!("{} ", tables::line_number(line)).bytes());
        for (_, statement) in tables::statements(line) {
            add_statement(&mut text, statement, &names)?;
        }
        text.truncate(text.trim_ascii_end().len());
        text.push(EOL);
    }
    Some(text.into_iter().map(atascii::to_char).collect())
}

fn add_statement(text: &mut Vec<u8>, statement: &[u8], names: &[&[u8]]) -> Option<()> {
    let (&token, mut rest) = statement.split_first()?;
    let keyword = Keyword::from_token(token);
    let added = || STATEMENTS.split(' ').nth(usize::from(token) - Keyword::ALL.len());
    let spelling = keyword.map(Keyword::spelling).or_else(added)?;
    text.extend(spelling.bytes().chain((!spelling.is_empty()).then_some(b' ')));
    if keyword.is_some_and(Keyword::takes_text) || spelling == "--" {
        text.extend(rest.iter().filter(|&&code| code != EOL));
        return Some(());
    }
    while let Some(&token) = rest.split_off_first() {
        match token {
            FURTHER_VARIABLE | tokens::VARIABLE.. => {
                let code = if token == FURTHER_VARIABLE { *rest.split_off_first()? } else { token };
                let name = names.get(usize::from(code ^ tokens::VARIABLE))?;
                text.extend(name.iter().map(|code| code & 0x7F));
            }
            HEX_NUMBER | tokens::NUMBER => {
                let number = Number::from_bytes(rest.split_off(..6)?.try_into().ok()?);
                let digits = number.format(&mut Default::default());
                match str::from_utf8(&digits).ok()?.parse::<u16>() {
                    Ok(value @ ..256) if token == HEX_NUMBER => {
                        text.extend(format!("${value:02X}").bytes());
                    }
                    Ok(value) if token == HEX_NUMBER => {
                        text.extend(format!("${value:04X}").bytes())
                    }
                    _ => text.extend(digits),
                }
            }
            tokens::STRING => {
                let length = usize::from(*rest.split_off_first()?);
                let parts: Vec<&[u8]> = rest.split_off(..length)?.split(|&c| c == b'"').collect();
                text.extend([&b"\""[..], &parts.join(&b"\"\""[..]), b"\""].concat());
            }
            _ => {
                let (spelling, is_infix) = match Operator::from_token(token) {
                    Some(known) => (known.spelling(), known.is_word() && known < Operator::Str),
                    None => {
                        let index = usize::from(token.checked_sub(FIRST_OPERATOR)?);
                        OPERATORS.split(' ').nth(index).map(|word| (word, INFIX.contains(&word)))?
                    }
                };
                let space = is_infix.then_some(b' ');
                text.extend(space.into_iter().chain(spelling.bytes()).chain(space));
            }
        }
    }
    Some(())
}
