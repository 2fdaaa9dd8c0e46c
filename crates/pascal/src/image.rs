//! The memory of a program that is being compiled: segments, and what is left to the linker.

use octant_machine::SiteId;
use octant_pc::TRAP;

use crate::bytecode::{Label, Slot};
use crate::layout::SEGMENT_SIZE;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SegmentId(pub u32);

impl SegmentId {
    pub const DATA: Self = Self(0);
    pub const POOL: Self = Self(1);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    pub segment: SegmentId,
    pub offset: u32,
}

impl Location {
    pub fn plus(self, bytes: u32) -> Self {
        Self { offset: self.offset + bytes, ..self }
    }
}

/// Something whose address is known only when the program is linked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Anchor {
    Label(Label),
    Segment(SegmentId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Offset,
    Segment,
    /// The distance from the end of the word, as in a near jump.
    Relative,
}

/// Part of an anchor's address, to be added to a word.
#[derive(Clone, Copy, Debug)]
pub struct Fixup {
    pub part: Part,
    pub anchor: Anchor,
}

/// x86 code that has no place yet. Its offsets count from its first byte.
#[derive(Clone, Debug, Default)]
pub struct MachineCode {
    pub bytes: Vec<u8>,
    pub fixups: Vec<(u32, Fixup)>,
    pub labels: Vec<(u32, Label)>,
    pub sites: Vec<(u32, SiteId)>,
}

impl MachineCode {
    pub fn word(&mut self, value: u16, fixup: Option<Fixup>) {
        self.fixups.extend(fixup.map(|fixup| (self.bytes.len() as u32, fixup)));
        self.bytes.extend(value.to_le_bytes());
    }

    pub fn append(&mut self, other: &Self) {
        fn shifted<T: Copy>(items: &[(u32, T)], by: u32) -> impl Iterator<Item = (u32, T)> {
            items.iter().map(move |&(offset, item)| (offset + by, item))
        }
        let start = self.bytes.len() as u32;
        self.bytes.extend(&other.bytes);
        self.fixups.extend(shifted(&other.fixups, start));
        self.labels.extend(shifted(&other.labels, start));
        self.sites.extend(shifted(&other.sites, start));
    }
}

/// What a label stands for in the bytecode and in the PC's memory. It may have either or both.
#[derive(Clone, Copy, Debug, Default)]
pub struct Binding {
    pub instruction: Option<u32>,
    pub address: Option<Location>,
}

#[derive(Clone)]
pub struct Image {
    pub segments: Vec<Vec<u8>>,
    pub labels: Vec<Binding>,
    pub fixups: Vec<(Location, Fixup)>,
    /// Labels whose CS:IP address holds a trap, through which x86 code gets to the bytecode.
    pub traps: Vec<Label>,
    pub sites: Vec<(Location, SiteId)>,
    /// Bytes in all segments.
    pub size: u32,
    /// Where literals and far return addresses go, until it is full.
    shared: SegmentId,
}

impl Default for Image {
    fn default() -> Self {
        // Offset 0 of the data segment stays unused, so that a method table is never there.
        let segments = vec![vec![0; 2], vec![0; Slot::RESERVED], Vec::new()];
        let (labels, fixups, traps, sites) = Default::default();
        Self { segments, labels, fixups, traps, sites, size: 0, shared: SegmentId(2) }
    }
}

impl Image {
    pub fn add_segment(&mut self) -> SegmentId {
        self.segments.push(Vec::new());
        SegmentId(self.segments.len() as u32 - 1)
    }

    pub fn label(&mut self) -> Label {
        self.labels.push(Binding::default());
        Label(self.labels.len() as u32 - 1)
    }

    pub fn binding(&mut self, label: Label) -> &mut Binding {
        &mut self.labels[label.0 as usize]
    }

    pub fn end_of(&self, segment: SegmentId) -> Location {
        Location { segment, offset: self.segments[segment.0 as usize].len() as u32 }
    }

    pub fn has_room(&self, segment: SegmentId, size: u32) -> bool {
        self.end_of(segment).offset + size <= SEGMENT_SIZE
    }

    /// Adds zeros to a segment.
    pub fn reserve(&mut self, segment: SegmentId, size: u32) -> Location {
        let start = self.end_of(segment);
        self.segments[segment.0 as usize].resize((start.offset + size) as usize, 0);
        self.size += size;
        start
    }

    pub fn write(&mut self, at: Location, bytes: &[u8]) {
        self.segments[at.segment.0 as usize][at.offset as usize..][..bytes.len()]
            .copy_from_slice(bytes);
    }

    pub fn add_to_word(&mut self, at: Location, addend: u16) {
        let word = &self.segments[at.segment.0 as usize][at.offset as usize..];
        self.write(at, &u16::from_le_bytes([word[0], word[1]]).wrapping_add(addend).to_le_bytes());
    }

    pub fn append(&mut self, segment: SegmentId, bytes: &[u8]) -> Location {
        let start = self.reserve(segment, bytes.len() as u32);
        self.write(start, bytes);
        start
    }

    /// A segment with room for something that can be anywhere.
    pub fn shared_segment(&mut self, size: u32) -> SegmentId {
        if !self.has_room(self.shared, size) {
            self.shared = self.add_segment();
        }
        self.shared
    }

    pub fn write_pointer(&mut self, at: Location, anchor: Anchor, offset: u16) {
        self.write(at, &offset.to_le_bytes());
        self.fixups.push((at, Fixup { part: Part::Offset, anchor }));
        self.fixups.push((at.plus(2), Fixup { part: Part::Segment, anchor }));
    }

    /// Gives a label of the bytecode a CS:IP address.
    pub fn trap(&mut self, segment: SegmentId, label: Label) {
        self.binding(label).address = Some(self.append(segment, &[TRAP]));
        self.traps.push(label);
    }

    /// Puts code at the end of a segment, and `entry` at its start.
    pub fn place(&mut self, segment: SegmentId, code: &MachineCode, entry: Label) {
        let start = self.append(segment, &code.bytes);
        self.fixups.extend(code.fixups.iter().map(|&(at, fixup)| (start.plus(at), fixup)));
        self.sites.extend(code.sites.iter().map(|&(at, site)| (start.plus(at), site)));
        for &(at, label) in code.labels.iter().chain(&[(0, entry)]) {
            self.binding(label).address = Some(start.plus(at));
        }
    }
}
