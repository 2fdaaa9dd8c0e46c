//! File names as DOS reads them.

use crate::os::status::Status;

/// Eight characters and three, padded with spaces. In a pattern, `?` matches anything.
pub type Name = [u8; 11];

pub fn matches(name: &Name, pattern: &Name) -> bool {
    name.iter().zip(pattern).all(|(is, wanted)| *wanted == b'?' || is == wanted)
}

/// The name after `D:` or `D1:`, and what follows it.
pub fn parse_path(path: &[u8]) -> Result<(Name, &[u8]), Status> {
    let colon = path.iter().take(3).position(|&code| code == b':').ok_or(Status::BAD_FILE_NAME)?;
    parse_name(&path[colon + 1..])
}

pub fn parse_name(mut text: &[u8]) -> Result<(Name, &[u8]), Status> {
    let mut name = [b' '; 11];
    let (base, extension) = name.split_at_mut(8);
    for (field, separator) in [(base, &b""[..]), (extension, b".")] {
        let Some(rest) = text.strip_prefix(separator) else { break };
        let belongs = |code: &&u8| matches!(code, b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'?' | b'*');
        let word;
        (word, text) = rest.split_at(rest.iter().take_while(belongs).count());
        field.iter_mut().zip(word).for_each(|(place, &code)| *place = code);
        if let Some(star) = field.iter().position(|&code| code == b'*') {
            field[star..].fill(b'?');
        }
    }
    if name[0] == b' ' { Err(Status::BAD_FILE_NAME) } else { Ok((name, text)) }
}
