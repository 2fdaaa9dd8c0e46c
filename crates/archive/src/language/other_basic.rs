//! The BASICs that Octant shows and does not run: telling them apart, and cutting them into words.

use std::sync::LazyLock;

use foldhash::HashSet;
use octant_machine::{
    Charset, Diagnostic, DiagnosticKind, Lexeme, LexemeKind, Setup, Source, atascii,
};

use super::gw_basic;
use crate::Language;

/// Words by which each is known. Atari BASIC has none of them.
const TURBO: &str = "PROC ENDPROC EXEC ENDIF DPOKE DPEEK MOVE PAUSE FILLTO FCOLOR TEXT BPUT BGET \
    BRUN DSOUND DIV EXOR RAND FRAC TRUNC UINSTR REPEAT";
const PC: &str = "SCREEN PSET PRESET DEFINT DEFSNG DEFDBL DEFSTR RANDOMIZE KEY WIDTH BEEP PLAY \
    PALETTE TIMER SEG CSRLIN LINE SWAP LEFT$ RIGHT$ MID$ STRING$ SPACE$ USING SYSTEM \
    RESUME OUTPUT APPEND DEF TAB SPC KILL FILES SHELL CHAIN FIELD WRITE CLEAR CALL VIEW OUT";
const QUICK: &str = "DECLARE SUB FUNCTION SELECT CASE ELSEIF SHARED CONST TYPE REDIM SLEEP \
    UCASE$ LCASE$ LTRIM$ RTRIM$";
const SEVERAL: &str = "CLS WHILE WEND ELSE CIRCLE PAINT INKEY$ INSTR HEX$ MOD DO LOOP UNTIL EXIT";
/// Of Applesoft, Commodore's BASIC, Atari Microsoft BASIC and BASIC XL, which are none of the three.
const FOREIGN: &str = "HOME HGR HPLOT VTAB HTAB SYS ENDWHILE PMGRAPHICS";
const ATARI: &str = "GRAPHICS DRAWTO SETCOLOR PLOT POSITION TRAP XIO POP DEG RAD ADR";

/// QuickBASIC's own binary form, and a program that GW-BASIC saved as protected.
const QUICK_BINARY: u8 = 0xFC;
const GW_PROTECTED: u8 = 0xFE;

static KEYWORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    let lists = [TURBO, PC, QUICK, SEVERAL, ATARI, "AS INTEGER LONG SINGLE DOUBLE STRING STATIC"];
    lists.into_iter().flat_map(str::split_whitespace).chain(gw_basic::keywords()).collect()
});

/// Why the source of a file cannot be shown, if it is in a form that has none.
pub(super) fn sealed_form(bytes: &[u8]) -> Option<&'static str> {
    match bytes {
        [QUICK_BINARY, 0, ..] => Some("in QuickBASIC's binary form; save it again there as text"),
        [GW_PROTECTED, second, ..] if *second != 0xFF => Some("protected against listing"),
        _ => None,
    }
}

/// Which BASIC a file is in. It is Atari BASIC unless that refuses it and its words name another.
pub(super) fn identify(bytes: &[u8], charset: Option<Charset>) -> Language {
    match bytes {
        [QUICK_BINARY, 0, ..] => return Language::QBasic,
        _ if sealed_form(bytes).is_some() => return Language::GwBasic,
        // The other two begin UTF-16 and the Atari's machine code.
        [gw_basic::TOKENISED, ..0xFE, ..] => return Language::GwBasic,
        [0, 0, ..] => {
            let is_turbo = octant_atari::read_listing("", bytes, charset).is_err()
                && octant_atari::list_turbo_basic(bytes).is_some();
            return if is_turbo { Language::TurboBasicXl } else { Language::AtariBasic };
        }
        _ => {}
    }
    let is_atascii = bytes.contains(&atascii::EOL) && !bytes.contains(&b'\n');
    let own_set = if is_atascii { Charset::Atascii } else { Charset::Cp437 };
    let text = own_set.decode(bytes, charset);
    let Some(language) = by_words(&text, is_atascii) else { return Language::AtariBasic };
    let is_refused = match octant_atari::load(&Source::new("", &text), &Setup::default()) {
        Err(problem) => problem.kind == DiagnosticKind::OtherLanguage,
        // A listing with a few bad lines loads, and those lines must then name the same BASIC.
        Ok(machine) => {
            let lines: Vec<&str> = text.lines().collect();
            let line = |warning: &Diagnostic| lines.get(warning.line()?.checked_sub(1)?).copied();
            let refused: Vec<&str> = machine.warnings().iter().filter_map(line).collect();
            5 * refused.len() >= lines.len()
                && by_words(&refused.join("\n"), is_atascii) == Some(language)
        }
    };
    if is_refused { language } else { Language::AtariBasic }
}

fn by_words(text: &str, is_atascii: bool) -> Option<Language> {
    let text = &text.to_ascii_uppercase();
    let lexemes = lexemes(text);
    let spelling = |lexeme: &Lexeme| &text[lexeme.span.range()];
    let is_word = |lexeme: &&Lexeme| matches!(lexeme.kind, LexemeKind::Keyword | LexemeKind::Name);
    let mut words: HashSet<&str> = lexemes.iter().filter(is_word).map(spelling).collect();
    // What one BASIC reserves can be a variable in another.
    for three in lexemes.windows(3).filter(|three| spelling(&three[2]) == "=") {
        if three[0].kind == LexemeKind::LineNumber || spelling(&three[0]) == ":" {
            words.remove(spelling(&three[1]));
        }
    }
    let count = |list: &str| list.split_whitespace().filter(|word| words.contains(*word)).count();
    let numbered = lexemes.iter().filter(|lexeme| lexeme.kind == LexemeKind::LineNumber).count();
    let lines = || text.lines().filter(|line| !line.trim().is_empty());
    let has_numbers = 2 * numbered > lines().count();
    let is_basic = 2 * lines().filter(|line| begins_like_basic(line)).count() > lines().count();
    let (turbo, pc) = (count(TURBO), count(PC) + count(QUICK));
    if count(FOREIGN) > 0 || !is_basic {
        None
    } else if is_atascii || count(ATARI) > pc || (has_numbers && turbo > pc) {
        (turbo > pc || (pc == 0 && count(SEVERAL) > 0)).then_some(Language::TurboBasicXl)
    } else if !has_numbers {
        let has_statement = count("PRINT INPUT SCREEN CLS DIM DECLARE") > 0;
        has_statement.then_some(Language::QBasic)
    } else if count("DECLARE SUB SELECT") > 0 {
        Some(Language::QBasic)
    } else if count("DO LOOP UNTIL EXIT") > 0 && pc == 0 {
        Some(Language::TurboBasicXl)
    } else {
        (pc + count(SEVERAL) + count("LOCATE") > 0).then_some(Language::GwBasic)
    }
}

/// With a keyword, a remark or an assignment, which an assembler's listing does not.
fn begins_like_basic(line: &str) -> bool {
    let statement = line.trim_start_matches(|c: char| c.is_ascii_digit() || c.is_whitespace());
    let name =
        statement.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "_.$%!#&".contains(c));
    let first = each_lexeme(statement).next().map(|lexeme| lexeme.kind);
    matches!(first, Some(LexemeKind::Keyword | LexemeKind::Comment))
        || statement.starts_with(['?', '-'])
        || name.trim_start().starts_with(['=', '('])
}

/// One rule serves all three, well enough to colour and compare them.
pub(super) fn lexemes(text: &str) -> Vec<Lexeme> {
    each_lexeme(text).collect()
}

fn each_lexeme(text: &str) -> impl Iterator<Item = Lexeme> + '_ {
    let (mut at, mut begins_line, mut in_remark, mut word) = (0, true, false, String::new());
    std::iter::from_fn(move || {
        let rest = text[at..].trim_start();
        if text[at..text.len() - rest.len()].contains('\n') {
            (begins_line, in_remark) = (true, false);
        }
        at = text.len() - rest.len();
        let first = rest.chars().next()?;
        let until = |ends: &dyn Fn(char) -> bool| {
            let after_first = &rest[first.len_utf8()..];
            first.len_utf8() + after_first.find(ends).unwrap_or(after_first.len())
        };
        let (kind, length) = match first {
            _ if in_remark || first == '\'' => {
                (LexemeKind::Comment, rest[..until(&|c| c == '\n')].trim_end().len())
            }
            '"' => {
                let end = until(&|c| c == '"' || c == '\n');
                (LexemeKind::Text, end + usize::from(rest[end..].starts_with('"')))
            }
            '0'..='9' if begins_line => (LexemeKind::LineNumber, until(&|c| !c.is_ascii_digit())),
            '0'..='9' => (LexemeKind::Number, until(&|c| !c.is_ascii_digit() && c != '.')),
            _ if first.is_ascii_alphabetic() => {
                let end = until(&|c| !c.is_ascii_alphanumeric() && c != '_');
                let end = end + usize::from(rest[end..].starts_with(['$', '%']));
                rest[..end].clone_into(&mut word);
                word.make_ascii_uppercase();
                in_remark = word == "REM";
                let is_keyword = KEYWORDS.contains(&*word);
                (if is_keyword { LexemeKind::Keyword } else { LexemeKind::Name }, end)
            }
            _ => (LexemeKind::Symbol, first.len_utf8()),
        };
        let span = (at..at + length).into();
        (at, begins_line) = (at + length, false);
        Some(Lexeme { kind, span })
    })
}
