//! Numbers from and to their decimal text.

use super::{BIAS, DIGIT_BITS, Number, PAIRS, SIGN};
use crate::costs::{Cycles, arithmetic as cost};

impl Number {
    /// Reads the number that `text` starts with, after any spaces, and says how long it was. Only
    /// nine significant digits are kept. `None` if there is no number, or it is too large.
    pub fn parse(text: &[u8], spent: &mut Cycles) -> Option<(Self, usize)> {
        let mut at = text.iter().take_while(|&&byte| byte == b' ').count();
        let sign = take_sign(text, &mut at, spent);
        let (mut digits, mut power, mut any_digit, mut after_point) = (0_u64, 0_i32, false, false);
        loop {
            match text.get(at) {
                Some(&digit @ b'0'..=b'9') if digits >> 32 == 0 => {
                    *spent += cost::PARSE_DIGIT;
                    digits = digits << 4 | u64::from(digit - b'0');
                    power -= i32::from(after_point);
                    any_digit = true;
                }
                Some(b'0'..=b'9') => {
                    *spent += cost::PARSE_DROPPED_DIGIT;
                    power += i32::from(!after_point);
                }
                Some(b'.') if !after_point => {
                    *spent += cost::PARSE_SIGN;
                    after_point = true;
                }
                _ => break,
            }
            at += 1;
        }
        if !any_digit {
            return None;
        }
        // The ROM takes an exponent that comes to 0 for none at all, so `1E0` is 1 and then `E0`.
        if let Some((exponent, end)) = exponent_at(text, at, spent)
            && exponent + power.max(0) != 0
        {
            power += exponent;
            at = end;
        }
        *spent += cost::PARSE;
        if power % 2 != 0 {
            *spent += cost::PARSE_ODD_EXPONENT;
            digits <<= 4;
        }
        let exponent = BIAS + PAIRS - 1 + power.div_euclid(2);
        let sign = if sign < 0 { SIGN } else { 0 };
        Some((Self::normalised(sign, exponent, digits, spent).ok()?, at))
    }

    /// As STR$ and LIST show it.
    pub fn format(self, spent: &mut Cycles) -> Vec<u8> {
        if self.is_zero() {
            return vec![b'0'];
        }
        let all: [u8; 2 * PAIRS as usize] = std::array::from_fn(|at| {
            b'0' | (self.0 >> (DIGIT_BITS as usize - 4 - 4 * at)) as u8 & 0xF
        });
        let zeros = all.iter().rev().take_while(|&&digit| digit == b'0').count();
        *spent += cost::FORMAT + cost::FORMAT_TRAILING_ZERO * zeros as u32;
        let (first, end) = (usize::from(all[0] == b'0'), all.len() - zeros);

        let mut text = if self.is_negative() { vec![b'-'] } else { Vec::new() };
        let mut write = |whole: &[u8], fraction: Option<&[u8]>| {
            text.extend(whole);
            if let Some(fraction @ [_, ..]) = fraction {
                text.push(b'.');
                text.extend(fraction);
            }
        };
        match self.exponent() - BIAS {
            -1 => write(b"0", Some(&all[..end])),
            pairs @ 0..PAIRS => {
                let point = 2 * (pairs as usize + 1);
                write(&all[first..point], all.get(point..end));
            }
            pairs => {
                *spent += cost::FORMAT_EXPONENT;
                write(&all[first..=first], Some(&all[first + 1..end.max(2)]));
                text.extend(format!("E{:+03}", 2 * pairs + 1 - first as i32).bytes());
            }
        }
        text
    }

    /// As PRINT shows it, without a tenth digit.
    pub fn format_for_print(self, spent: &mut Cycles) -> Vec<u8> {
        if self.first_pair() >= 0x10 { Self(self.0 & !0xF) } else { self }.format(spent)
    }
}

fn take_sign(text: &[u8], at: &mut usize, spent: &mut Cycles) -> i32 {
    let sign = match text.get(*at) {
        Some(b'+') => 1,
        Some(b'-') => -1,
        _ => return 1,
    };
    *spent += cost::PARSE_SIGN;
    *at += 1;
    sign
}

/// `E`, perhaps a sign, and one or two digits: their value and where they end.
fn exponent_at(text: &[u8], mut at: usize, spent: &mut Cycles) -> Option<(i32, usize)> {
    text.get(at).filter(|&&letter| letter == b'E')?;
    at += 1;
    *spent += cost::PARSE_EXPONENT;
    let sign = take_sign(text, &mut at, spent);
    let digits = text[at..].iter().take(2).take_while(|byte| byte.is_ascii_digit());
    let (value, count) = digits
        .fold((0, 0), |(value, count), digit| (value * 10 + i32::from(digit - b'0'), count + 1));
    *spent += cost::PARSE_EXPONENT * count as u32;
    (count > 0).then_some((sign * value, at + count))
}
