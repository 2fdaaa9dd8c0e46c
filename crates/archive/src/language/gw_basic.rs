//! The text of a program that GW-BASIC or BASICA saved as tokens.

use octant_machine::CodePage;

pub(super) const TOKENISED: u8 = 0xFF;

/// Each table begins at token $81, after its prefix if it has one. `~` is an unused token.
const WORDS: &str = "END FOR NEXT DATA INPUT DIM READ LET GOTO RUN IF RESTORE GOSUB RETURN REM \
    STOP PRINT CLEAR LIST NEW ON WAIT DEF POKE CONT ~ ~ OUT LPRINT LLIST ~ WIDTH ELSE TRON TROFF \
    SWAP ERASE EDIT ERROR RESUME DELETE AUTO RENUM DEFSTR DEFINT DEFSNG DEFDBL LINE WHILE WEND \
    CALL ~ ~ ~ WRITE OPTION RANDOMIZE OPEN CLOSE LOAD MERGE SAVE COLOR CLS MOTOR BSAVE BLOAD SOUND \
    BEEP PSET PRESET SCREEN KEY LOCATE ~ TO THEN TAB( STEP USR FN SPC( NOT ERL ERR STRING$ USING \
    INSTR ' VARPTR CSRLIN POINT OFF INKEY$ ~ ~ ~ ~ ~ ~ ~ > = < + - * / ^ AND OR XOR EQV IMP MOD \\";
const AFTER_FD: &str = "CVI CVS CVD MKI$ MKS$ MKD$ ~ ~ ~ ~ EXTERR";
const AFTER_FE: &str = "FILES FIELD SYSTEM NAME LSET RSET KILL PUT GET RESET COMMON CHAIN DATE$ \
    TIME$ PAINT COM CIRCLE DRAW PLAY TIMER ERDEV IOCTL CHDIR MKDIR RMDIR SHELL ENVIRON VIEW WINDOW \
    PMAP PALETTE LCOPY CALLS ~ ~ NOISE PCOPY TERM LOCK UNLOCK";
const AFTER_FF: &str = "LEFT$ RIGHT$ MID$ SGN INT ABS SQR RND SIN LOG EXP COS TAN ATN FRE INP POS \
    LEN STR$ VAL ASC CHR$ PEEK SPACE$ OCT$ HEX$ LPOS CINT CSNG CDBL FIX PEN STICK STRIG EOF LOC LOF";

const DATA: u8 = 0x84;
const REM: u8 = 0x8F;
const ELSE: u8 = 0xA1;
const WHILE: u8 = 0xB1;
const APOSTROPHE: u8 = 0xD9;
const PLUS: u8 = 0xE9;

pub(super) fn keywords() -> impl Iterator<Item = &'static str> {
    let words = [WORDS, AFTER_FD, AFTER_FE, AFTER_FF].into_iter().flat_map(|all| all.split(' '));
    words.map(|word| word.trim_end_matches('('))
}

/// As LIST shows it. `None` if the file is cut short or has tokens of another BASIC.
pub(super) fn list(file: &[u8], page: CodePage) -> Option<String> {
    let (mut rest, mut text) = (file.strip_prefix(&[TOKENISED])?, Vec::new());
    // Each line begins with the address of the next, which is 0 after the last.
    while word(&mut rest).is_some_and(|next| next != 0) && !rest.is_empty() {
        text.extend(format!("{} ", word(&mut rest)?).bytes());
        add_line(&mut text, &mut rest)?;
        text.push(b'\n');
    }
    Some(page.decode(&text).replace('\r', ""))
}

fn word(rest: &mut &[u8]) -> Option<u16> {
    Some(u16::from_le_bytes(rest.split_off(..2)?.try_into().ok()?))
}

fn add_line(text: &mut Vec<u8>, rest: &mut &[u8]) -> Option<()> {
    let (mut in_string, mut in_data, mut in_remark) = (false, false, false);
    loop {
        let byte = *rest.split_off_first()?;
        if byte == 0 {
            return Some(());
        }
        in_string ^= byte == b'"';
        in_data &= in_string || byte != b':';
        if in_string || in_data || in_remark {
            text.push(byte);
            continue;
        }
        let keyword = |table: &'static str, token: u8| {
            let word = table.split(' ').nth(usize::from(token.checked_sub(0x81)?));
            word.filter(|&word| word != "~").map(str::to_owned)
        };
        let spelled = match (byte, *rest) {
            // These are stored with a colon before them, and WHILE with a plus after it.
            (b':', [ELSE, ..]) => continue,
            (b':', [REM, APOSTROPHE, after @ ..]) => {
                (*rest, in_remark) = (after, true);
                "'".to_owned()
            }
            (WHILE, [PLUS, after @ ..]) => {
                *rest = after;
                "WHILE".to_owned()
            }
            (0x0B, _) => format!("&O{:o}", word(rest)?),
            (0x0C, _) => format!("&H{:X}", word(rest)?),
            (0x0D | 0x0E, _) => word(rest)?.to_string(),
            (0x0F, _) => rest.split_off_first()?.to_string(),
            (0x11..=0x1B, _) => (byte - 0x11).to_string(),
            (0x1C, _) => word(rest)?.cast_signed().to_string(),
            (0x1D, _) => real(rest.split_off(..4)?),
            (0x1F, _) => real(rest.split_off(..8)?),
            (..0x80, _) => char::from(byte).to_string(),
            (0xFD, _) => keyword(AFTER_FD, *rest.split_off_first()?)?,
            (0xFE, _) => keyword(AFTER_FE, *rest.split_off_first()?)?,
            (0xFF, _) => keyword(AFTER_FF, *rest.split_off_first()?)?,
            _ => keyword(WORDS, byte)?,
        };
        in_data = byte == DATA;
        in_remark |= byte == REM;
        text.extend(spelled.bytes());
    }
}

/// A number in Microsoft's binary format: four bytes with 7 digits, or eight with 16.
fn real(bytes: &[u8]) -> String {
    let (digits, letter, suffix) = if bytes.len() == 4 { (7, 'E', "!") } else { (16, 'D', "#") };
    let [low @ .., high, exponent @ 1..=255] = bytes else { return format!("0{suffix}") };
    let fraction =
        low.iter().chain(&[high | 0x80]).fold(0.0, |sum, &b| (sum + f64::from(b)) / 256.0);
    let value = fraction * 2f64.powi(i32::from(*exponent) - 128);
    let scientific = format!("{value:.*e}", digits as usize - 1);
    let (mantissa, power) = scientific.split_once('e').unwrap_or_default();
    let power: i32 = power.parse().unwrap_or_default();
    let mantissa = mantissa.trim_end_matches('0').trim_end_matches('.');
    let figures = mantissa.replace('.', "");
    let sign = if high & 0x80 == 0 { "" } else { "-" };
    if power >= digits || figures.len() as i32 - power - 1 > digits {
        return format!("{sign}{mantissa}{letter}{power:+03}");
    }
    let whole = (power + 1).max(0) as usize;
    if figures.len() <= whole {
        return format!("{sign}{figures:0<whole$}{suffix}");
    }
    let zeros = "0".repeat((-power - 1).max(0) as usize);
    let suffix = if letter == 'D' { suffix } else { "" };
    format!("{sign}{}.{zeros}{}{suffix}", &figures[..whole], &figures[whole..])
}
