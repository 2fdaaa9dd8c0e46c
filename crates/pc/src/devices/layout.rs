//! The US keyboard: which key makes which scan code, and which character the BIOS makes of it.

use octant_machine::Key;

/// Scan codes of set 1.
pub(crate) mod scan {
    pub const ENTER: u8 = 0x1C;
    pub const CONTROL: u8 = 0x1D;
    pub const LEFT_SHIFT: u8 = 0x2A;
    pub const ALT: u8 = 0x38;
    pub const F1: u8 = 0x3B;
    pub const F10: u8 = 0x44;
    pub const F11: u8 = 0x57;
    pub const F12: u8 = 0x58;
    /// Added to a key's code when it comes up.
    pub const RELEASE: u8 = 0x80;
}

/// Indexed by scan code.
const PLAIN: &[u8; 58] =
    b"\0\x1b1234567890-=\x08\tqwertyuiop[]\r\0asdfghjkl;'`\0\\zxcvbnm,./\0*\0 ";
const SHIFTED: &[u8; 58] =
    b"\0\x1b!@#$%^&*()_+\x08\0QWERTYUIOP{}\r\0ASDFGHJKL:\"~\0|ZXCVBNM<>?\0*\0 ";

#[derive(Clone, Copy, Default)]
pub struct Modifiers {
    pub shift: bool,
    pub control: bool,
    pub alt: bool,
}

/// A key's scan code, and whether it needs Shift. The cursor keys are those of the number pad.
pub(super) fn locate(key: Key) -> Option<(u8, bool)> {
    let code = match key {
        Key::Char(character) => {
            let byte = u8::try_from(character).ok().filter(|&byte| byte != 0)?;
            let find = |keys: &[u8]| keys.iter().position(|&key| key == byte).map(|at| at as u8);
            let plain = find(PLAIN).map(|code| (code, false));
            return plain.or_else(|| find(SHIFTED).map(|code| (code, true)));
        }
        Key::Escape => 0x01,
        Key::Backspace => 0x0E,
        Key::Tab => 0x0F,
        Key::Enter => scan::ENTER,
        Key::Control => scan::CONTROL,
        Key::Shift => scan::LEFT_SHIFT,
        Key::Alt => scan::ALT,
        Key::Function(number @ 1..=10) => scan::F1 + number - 1,
        Key::Function(number @ 11..=12) => scan::F11 + number - 11,
        Key::Function(_) => return None,
        Key::Home => 0x47,
        Key::Up => 0x48,
        Key::PageUp => 0x49,
        Key::Left => 0x4B,
        Key::Right => 0x4D,
        Key::End => 0x4F,
        Key::Down => 0x50,
        Key::PageDown => 0x51,
        Key::Insert => 0x52,
        Key::Delete => 0x53,
    };
    Some((code, false))
}

/// What the BIOS puts in its buffer for a key: the character, and a scan code.
pub(crate) fn translate(code: u8, Modifiers { shift, control, alt }: Modifiers) -> [u8; 2] {
    let layer = |offsets: [u8; 3]| {
        let held = [alt, control, shift].into_iter().zip(offsets).find(|&(held, _)| held);
        held.map_or(0, |(_, offset)| offset)
    };
    let table = if shift { SHIFTED } else { PLAIN };
    match (code, table.get(usize::from(code))) {
        (scan::F1..=scan::F10, _) => [0, code + layer([0x2D, 0x23, 0x19])],
        (scan::F11 | scan::F12, _) => [0, 0x85 + code - scan::F11 + layer([6, 4, 2])],
        (0x02..=0x0D, _) if alt => [0, code + 0x76],
        (_, Some(_)) if alt => [0, code],
        (scan::ENTER, _) if control => [b'\n', code],
        (_, Some(character @ b'A'..=b'~')) if control => [character & 0x1F, code],
        (_, Some(&character)) => [character, code],
        (0x47, _) if control => [0, 0x77],
        (0x49, _) if control => [0, 0x84],
        (0x4B, _) if control => [0, 0x73],
        (0x4D, _) if control => [0, 0x74],
        (0x4F, _) if control => [0, 0x75],
        (0x51, _) if control => [0, 0x76],
        _ => [0, code],
    }
}
