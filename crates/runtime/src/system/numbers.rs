//! Random numbers, and numbers to and from text.

use octant_machine::{NoProbe, PeriodTime, Probe, Work};
use octant_pc::timing::{FloatWork, Mix};

use super::strings::Text;
use super::{Runtime, set_result};
use crate::costs;
use crate::real::{Alu, Extended, Notation, Real, RealFormat, float_text};

routines!(Numbers: Randomize, RandomBelow, RandomReal, RandomFloat, LongText, RealText, FloatText, ParseLong, ParseReal, ParseFloat);

const RANDOM_MULTIPLIER: u32 = 134_775_813;
const TWO_TO_THE_32: f64 = 4_294_967_296.0;

/// A number, or the index of the first character that is wrong.
type Parsed<T> = Result<T, usize>;

/// Whether there is a minus sign, and where the digits begin.
fn sign(text: &[u8]) -> (bool, usize) {
    let start = text.iter().take_while(|&&byte| byte == b' ').count();
    let sign = text.get(start).filter(|byte| b"+-".contains(byte));
    (sign == Some(&b'-'), start + usize::from(sign.is_some()))
}

fn parse_long(text: &[u8]) -> Parsed<i32> {
    let (negative, start) = sign(text);
    let (start, radix) = if text.get(start) == Some(&b'$') { (start + 1, 16) } else { (start, 10) };
    // A digit is refused once the top four bits are in use. The sign is checked only at the end.
    let magnitude = (start..text.len().max(start + 1)).try_fold(0u32, |number, at| {
        let digit = text.get(at).and_then(|&byte| char::from(byte).to_digit(radix));
        digit.filter(|_| number < 1 << 28).map(|digit| number * radix + digit).ok_or(at)
    })?;
    if radix == 10 && magnitude > i32::MAX as u32 + u32::from(negative) {
        return Err(text.len());
    }
    Ok(if negative { magnitude.wrapping_neg() } else { magnitude } as i32)
}

/// Checks the form of a real. `value` is given what follows its sign.
fn parse_real(
    text: &[u8],
    format: RealFormat,
    value: impl FnOnce(&str) -> Option<Extended>,
) -> Parsed<[u8; 10]> {
    let digits_from =
        |at: usize| at + text[at..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let (negative, start) = sign(text);
    let mut end = digits_from(start);
    if text.get(end) == Some(&b'.') {
        end = digits_from(end + 1);
    }
    if matches!(text.get(end), Some(b'e' | b'E')) && end > start {
        end = digits_from(end + 1 + usize::from(matches!(text.get(end + 1), Some(b'+' | b'-'))));
    }
    let is_whole = end == text.len() && end > start && matches!(text[end - 1], b'0'..=b'9' | b'.');
    // A point alone is zero.
    let numeral = format!("0{}", String::from_utf8_lossy(&text[start..]));
    let value = is_whole.then(|| value(&numeral)).flatten().ok_or(end)?;
    format.encode(if negative { -value } else { value }).map_err(|_| end)
}

fn float_value(alu: Alu, numeral: &str) -> Option<Extended> {
    let (digits, power) = numeral.split_once(['e', 'E']).unwrap_or((numeral, "0"));
    let power = power.parse().ok().filter(|power| (-4998..=4998).contains(power))?;
    let decimals = digits.split_once('.').map_or(0, |(_, decimals)| decimals.len() as i32);
    let digits = digits.bytes().filter(u8::is_ascii_digit).map(|digit| digit - b'0');
    alu.number(digits, i32::saturating_sub(power, decimals))
}

impl<P: Probe> Runtime<'_, P> {
    fn seed_address(&self) -> u32 {
        self.system.random_seed
    }

    fn next_random(&mut self, time: Mix) -> u32 {
        let nanos = self.pc.board.model.time(time);
        self.pc.board.clock.spend(nanos);
        self.probe.work(Work::Arithmetic, PeriodTime::from_nanos(nanos.into()));
        let seed = self
            .pc
            .board
            .read32(self.seed_address())
            .wrapping_mul(RANDOM_MULTIPLIER)
            .wrapping_add(1);
        self.pc.board.write32(self.seed_address(), seed, &mut NoProbe);
        seed
    }

    /// The notation and the width.
    fn pop_format(&mut self) -> (Notation, i32) {
        let (decimals, width) = (self.pop_integer(), self.pop_integer());
        (
            if decimals < 0 {
                Notation::Scientific { width }
            } else {
                Notation::Fixed { decimals }
            },
            width,
        )
    }

    fn charge_conversion(&mut self, [once, each]: [Mix; 2], characters: usize) {
        self.pc.board.spend(once, 1);
        self.pc.board.spend(each, characters as u32);
    }

    fn charge_float_work(&mut self, multiplications: u32) {
        let board = &mut self.pc.board;
        board.clock.spend(multiplications * board.model.float(FloatWork::Multiply));
    }

    fn return_numeral(&mut self, text: &str, width: i32, cost: [Mix; 2]) {
        self.charge_conversion(cost, text.len());
        let (width, mut padded) = (width.clamp(0, u8::MAX.into()) as usize, Text::EMPTY);
        padded.grow(width.saturating_sub(text.len())).fill(b' ');
        padded.append(text.as_bytes());
        self.return_string(&padded);
    }

    /// `Val`: sets the code, and gives 0 for text that is no number.
    fn parse<T: Default>(&mut self, cost: [Mix; 2], parse: impl FnOnce(&[u8]) -> Parsed<T>) -> T {
        let (code, text) = (self.pc.board.pop_far(), self.pop_string());
        self.charge_conversion(cost, text.len());
        let parsed = parse(&text);
        self.write(code, &parsed.as_ref().map_or_else(|&at| at as u16 + 1, |_| 0).to_le_bytes());
        parsed.unwrap_or_default()
    }

    pub(crate) fn numbers(&mut self, routine: Numbers) {
        match routine {
            Numbers::Randomize => {
                self.pc.board.clock.charge(costs::DOS_CALL);
                let (hour, minute, second, hundredths) =
                    octant_pc::bios::time_of_day(&self.pc.board);
                self.pc.board.write32(
                    self.seed_address(),
                    u32::from_le_bytes([minute, hour, hundredths, second]),
                    &mut NoProbe,
                );
            }
            Numbers::RandomBelow => {
                let scaled = u64::from(self.pc.board.pop())
                    * u64::from(self.next_random(costs::RANDOM_INTEGER));
                self.return_word((scaled >> 32) as u16);
            }
            Numbers::RandomReal => {
                let fraction = f64::from(self.next_random(costs::RANDOM_REAL)) / TWO_TO_THE_32;
                set_result(
                    &mut self.pc.board,
                    &Real::from_f64(fraction).unwrap_or(Real::ZERO).to_bytes(),
                );
            }
            // The 8087 loads the seed as a signed number.
            Numbers::RandomFloat => {
                self.charge_float_work(costs::FLOAT_RANDOM);
                let seed = self.next_random(costs::RANDOM_REAL) as i32;
                let shifted = seed.wrapping_add(i32::MIN) as u32;
                self.pc.board.fpu.push(Extended::from_parts(false, shifted.into(), -32));
            }
            Numbers::LongText => {
                let (width, value) = (self.pop_integer(), i32::from_le_bytes(self.pop_bytes()));
                self.return_numeral(itoa::Buffer::new().format(value), width, costs::INTEGER_TEXT);
            }
            Numbers::RealText => {
                let ((notation, width), value) =
                    (self.pop_format(), Real::from_bytes(self.pop_bytes()));
                self.return_numeral(&value.text(notation), width, costs::REAL_TEXT);
            }
            Numbers::FloatText => {
                self.charge_float_work(costs::FLOAT_TEXT);
                let ((notation, width), value) =
                    (self.pop_format(), Extended::from_bytes(self.pop_bytes()));
                self.return_numeral(
                    &float_text(self.pc.board.fpu.alu, value, notation),
                    width,
                    costs::INTEGER_TEXT,
                );
            }
            Numbers::ParseLong => {
                let value = self.parse(costs::INTEGER_VALUE, parse_long);
                self.return_long(value);
            }
            Numbers::ParseReal => {
                let bytes = self.parse(costs::REAL_VALUE, |text| {
                    parse_real(text, RealFormat::Real, Extended::parse)
                });
                set_result(&mut self.pc.board, &bytes[..RealFormat::Real.size().into()]);
            }
            Numbers::ParseFloat => {
                let (alu, mut length) = (self.pc.board.fpu.alu, 0);
                let bytes = self.parse(costs::INTEGER_VALUE, |text| {
                    length = text.len() as u32;
                    parse_real(text, RealFormat::Extended, |numeral| float_value(alu, numeral))
                });
                self.charge_float_work(length * costs::FLOAT_CHARACTER);
                self.pc.board.fpu.push(Extended::from_bytes(bytes));
            }
        }
    }
}
