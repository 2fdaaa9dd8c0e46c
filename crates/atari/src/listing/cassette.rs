//! The files on a CAS image of a tape in the standard format.

use octant_machine::{Diagnostic, DiagnosticKind};

const SIGNATURE: &[u8] = b"FUJI";
/// Its type, its length, and two bytes that depend on the type.
const CHUNK_HEADER_BYTES: usize = 8;
/// Two bytes to measure the speed by, the kind, 128 bytes of data and a checksum.
const RECORD_BYTES: usize = 132;
const FULL: u8 = 0xFC;
/// The last byte of the data tells how many count.
const PARTIAL: u8 = 0xFA;
const END_OF_FILE: u8 = 0xFE;

pub fn is_cassette(bytes: &[u8]) -> bool {
    bytes.starts_with(SIGNATURE)
}

/// A tape has no names, so its files are called `stem`, `stem-2` and so on, with an extension by
/// their content. One with a bad or missing record has `.DAMAGED` after that.
pub fn read_cassette(
    name: &str,
    stem: &str,
    mut bytes: &[u8],
) -> Result<Vec<(String, Vec<u8>)>, Diagnostic> {
    let (mut files, mut content, mut is_whole) = (Vec::new(), Vec::new(), true);
    while let Some(header) = bytes.split_off(..CHUNK_HEADER_BYTES) {
        let length = usize::from(u16::from_le_bytes([header[4], header[5]]));
        let Some(record) = bytes.split_off(..length) else { break };
        if &header[..4] != b"data" {
            continue;
        }
        let Some([0x55, 0x55, kind, data @ .., sum]) = record.get(..RECORD_BYTES) else {
            is_whole &= content.is_empty();
            continue;
        };
        is_whole &= checksum(&record[..RECORD_BYTES - 1]) == *sum;
        match *kind {
            FULL => content.extend(data),
            PARTIAL => content.extend(&data[..usize::from(data[127] & 0x7F)]),
            END_OF_FILE if content.is_empty() => {}
            END_OF_FILE => {
                files.push((std::mem::take(&mut content), std::mem::replace(&mut is_whole, true)));
            }
            _ => is_whole = false,
        }
    }
    if !content.is_empty() {
        files.push((content, false));
    }
    if files.is_empty() {
        let message = format!("{name} has no standard records: it may be a turbo tape");
        return Err(Diagnostic::error(DiagnosticKind::Unsupported, message));
    }
    let named = |(index, (content, is_whole)): (usize, (Vec<u8>, bool))| {
        let extension = match content[..] {
            _ if crate::basic::tables::save_file_length(&content).is_some() => "BAS",
            [b'0'..=b'9', ..] => "LST",
            _ => "BIN",
        };
        let number = if index == 0 { String::new() } else { format!("-{}", index + 1) };
        (format!("{stem}{number}.{extension}{}", if is_whole { "" } else { ".DAMAGED" }), content)
    };
    Ok(files.into_iter().enumerate().map(named).collect())
}

/// The serial bus adds each carry back in.
fn checksum(bytes: &[u8]) -> u8 {
    bytes.iter().fold(0, |sum: u8, &byte| {
        let (sum, carry) = sum.overflowing_add(byte);
        sum + u8::from(carry)
    })
}
