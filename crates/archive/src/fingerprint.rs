//! Recognising a text without holding a copy of it.

use sha2::{Digest, Sha256};

/// Names a listing by its text, blind to white space, letter case and the characters that a
/// scanner confuses. Manifests store these, so the rule must never change.
pub fn fingerprint(text: &str) -> String {
    let letters = text.chars().filter(|c| !c.is_whitespace()).map(|c| c.to_ascii_uppercase());
    let folded: String = letters
        .map(|c| match c {
            'I' | 'L' | '|' => '1',
            'O' => '0',
            'S' => '5',
            'B' => '8',
            'Z' => '2',
            '‘' | '’' => '\'',
            '“' | '”' => '"',
            '–' | '—' | '−' => '-',
            other => other,
        })
        .collect();
    checksum(folded.as_bytes())[..32].to_owned()
}

/// SHA-256, as `sha256sum` prints it.
pub fn checksum(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scan_and_a_clean_copy_agree_and_a_changed_number_does_not() {
        let clean = fingerprint("10 FOR X1=0 TO 16\n20 NEXT X1\n");
        assert_eq!(fingerprint("1O for Xl = 0 TO 1 6\n\n20\u{a0}NEXT XI"), clean);
        assert_ne!(fingerprint("10 FOR X1=0 TO 17\n20 NEXT X1\n"), clean);
    }

    #[test]
    fn it_is_the_start_of_the_folded_text_s_sha256() {
        // printf 'A1' | sha256sum
        assert_eq!(fingerprint("a l"), "16a36e86f6fed5d465ff332511a0ce1a");
    }
}
