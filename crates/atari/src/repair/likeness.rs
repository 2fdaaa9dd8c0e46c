//! Which characters a scanner takes for each other.

/// Each digit, the capital that looks like it, and what else does.
const LOOK_ALIKES: [(u8, u8, &[u8]); 5] = [
    (b'0', b'O', b"o"),
    (b'1', b'I', b"l|!i"),
    (b'5', b'S', b"s"),
    (b'8', b'B', b""),
    (b'2', b'Z', b"z"),
];

/// Small letters that have their capital's shape.
const SMALL_CAPITALS: &[u8] = b"ckpuvwxy";

fn family(key: u8) -> Option<(u8, u8)> {
    let found = LOOK_ALIKES
        .iter()
        .find(|(digit, letter, others)| [*digit, *letter].contains(&key) || others.contains(&key));
    found.map(|&(digit, letter, _)| (digit, letter))
}

/// The same for all characters that look alike.
pub fn shape(key: u8) -> u8 {
    match family(key) {
        Some((digit, _)) => digit,
        None if SMALL_CAPITALS.contains(&key) => key.to_ascii_uppercase(),
        None => key,
    }
}

pub fn shapes(word: &[u8]) -> Vec<u8> {
    word.iter().copied().map(shape).collect()
}

pub fn is_word_key(key: &u8) -> bool {
    key.is_ascii_alphanumeric() || family(*key).is_some()
}

/// The number that a word looks like.
pub fn as_number(word: &[u8]) -> Option<Vec<u8>> {
    Some(shapes(word)).filter(|digits| {
        digits.iter().any(u8::is_ascii_digit)
            && digits.iter().all(|key| matches!(key, b'0'..=b'9' | b'.'))
    })
}

/// The name that a word looks like, changed only where a name could not be as it stands.
pub fn as_name(word: &[u8]) -> Option<Vec<u8>> {
    let mend = |(at, &key): (usize, &u8)| match family(key) {
        _ if key.is_ascii_uppercase() || at > 0 && key.is_ascii_digit() => Some(key),
        Some((digit, _))
            if at > 0 && word[at + 1..].iter().all(u8::is_ascii_digit) && !b"sz".contains(&key) =>
        {
            Some(digit)
        }
        Some((_, letter)) => Some(letter),
        None => Some(shape(key)).filter(u8::is_ascii_uppercase),
    };
    word.iter().enumerate().map(mend).collect()
}

/// Whether a name is spelled as people spell them: a word, or a letter and digits.
pub fn is_usual_name(name: &[u8]) -> bool {
    let letters = name.iter().take_while(|key| key.is_ascii_uppercase()).count();
    let digits = name[letters..].iter().take_while(|key| key.is_ascii_digit()).count();
    let is_whole = !name[letters + digits..].iter().any(u8::is_ascii_alphanumeric);
    is_whole && (digits > 0) == (letters + digits == 2)
}
