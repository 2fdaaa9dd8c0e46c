//! Everything that was sent to the screen editor.

use std::collections::VecDeque;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use octant_machine::atascii::EOL;

const CHUNK: usize = 8 * 1024;
/// The last 16 MB are kept: seven hours of doing nothing but print.
const MOST_CHUNKS: usize = 2048;

/// Full chunks are shared between snapshots.
#[derive(Clone, Default)]
pub struct Transcript {
    chunks: VecDeque<Arc<[u8]>>,
    tail: Vec<u8>,
}

impl Hash for Transcript {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.chunks.len(), self.chunks.back(), &self.tail).hash(state);
    }
}

impl Transcript {
    #[inline(always)]
    pub fn push(&mut self, code: u8) {
        if self.tail.len() == CHUNK {
            self.share_tail();
        }
        self.tail.push(code);
    }

    #[cold]
    fn share_tail(&mut self) {
        if self.chunks.len() == MOST_CHUNKS {
            self.chunks.pop_front();
        }
        self.chunks.push_back(self.tail.as_slice().into());
        self.tail.clear();
    }

    pub fn size(&self) -> usize {
        self.tail.len() + self.chunks.len() * size_of::<Arc<[u8]>>()
    }

    pub fn text(&self) -> String {
        let mut text = String::with_capacity(CHUNK * self.chunks.len() + self.tail.len());
        for &code in self.chunks.iter().flat_map(|chunk| chunk.iter()).chain(&self.tail) {
            if code == EOL { text.push('\n') } else { push_escaped(&mut text, code) }
        }
        text
    }
}

/// Codes that are not the same in ASCII are written as `{decimal}`.
#[inline(always)]
pub fn push_escaped(text: &mut String, code: u8) {
    match code {
        32..=95 | 97..=122 | 124 => text.push(code.into()),
        _ => text.push_str(&format!("{{{code}}}")),
    }
}
