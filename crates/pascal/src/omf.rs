//! Reads an object file in Intel's 16-bit format, as Turbo Assembler, MASM and BINOBJ write it.

use crate::layout::SEGMENT_SIZE;

const MODULE_END: u8 = 0x8A;
const EXTERNALS: u8 = 0x8C;
const PUBLICS: u8 = 0x90;
const NAMES: u8 = 0x96;
const SEGMENT: u8 = 0x98;
const FIXUPS: u8 = 0x9C;
const DATA: u8 = 0xA0;
const REPEATED_DATA: u8 = 0xA2;
/// Headers, comments, types, line numbers and groups, none of which matter to Turbo Pascal.
const IGNORED: [u8; 5] = [0x80, 0x88, 0x8E, 0x94, 0x9A];

const DEEPEST_REPEAT: u32 = 32;
const MOST_SEGMENTS: usize = 64;

#[derive(Default)]
pub struct ObjectFile {
    /// Names in capitals, and contents.
    pub segments: Vec<(String, Vec<u8>)>,
    pub publics: Vec<(String, Spot)>,
    pub externals: Vec<String>,
    pub references: Vec<Reference>,
}

/// A place in one of the file's segments.
#[derive(Clone, Copy)]
pub struct Spot {
    pub segment: usize,
    pub offset: u16,
}

/// A word or two that the linker adds an address to.
pub struct Reference {
    pub at: Spot,
    pub form: Form,
    pub target: Target,
    pub displacement: u16,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Offset,
    Relative,
    Segment,
    Pointer,
}

#[derive(Clone, Copy)]
pub enum Target {
    Segment(usize),
    /// The only group that a module for Turbo Pascal may have is the data segment.
    Group,
    External(usize),
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn bytes(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    fn byte(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    fn word(&mut self) -> Option<u16> {
        Some(u16::from_le_bytes([self.byte()?, self.byte()?]))
    }

    /// Counted from 1, in one byte or two.
    fn index(&mut self) -> Option<usize> {
        let first = usize::from(self.byte()?);
        if first < 0x80 {
            Some(first)
        } else {
            Some((first & 0x7F) << 8 | usize::from(self.byte()?))
        }
    }

    fn name(&mut self) -> Option<String> {
        let length = self.byte()?;
        Some(
            self.bytes(length.into())?
                .iter()
                .map(|&byte| char::from(byte.to_ascii_uppercase()))
                .collect(),
        )
    }

    /// What `DUP` makes: a count, and bytes or more of the same.
    fn repeated(&mut self, depth: u32, into: &mut Vec<u8>) -> Option<()> {
        let (count, blocks, start) = (usize::from(self.word()?), self.word()?, into.len());
        if blocks == 0 {
            let length = self.byte()?;
            into.extend(self.bytes(length.into())?);
        }
        (0..blocks).try_for_each(|_| self.repeated(depth.checked_sub(1)?, into))?;
        let once = into.split_off(start);
        (start + once.len() * count <= SEGMENT_SIZE as usize)
            .then(|| into.extend(once.repeat(count)))
    }
}

/// What one record leaves for later ones.
#[derive(Default)]
struct Context {
    names: Vec<String>,
    last_data: Option<Spot>,
    /// Targets that fixups can give by number.
    threads: [Option<Target>; 4],
}

impl ObjectFile {
    /// `None` if the file is damaged, or uses what Turbo Pascal's linker does not know either.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let (mut file, mut context, mut reader) =
            (Self::default(), Context::default(), Reader(bytes));
        loop {
            let (kind, length) = (reader.byte()?, reader.word()?);
            let (_checksum, contents) = reader.bytes(length.into())?.split_last()?;
            match kind {
                MODULE_END => return Some(file),
                _ if IGNORED.contains(&kind) => {}
                _ => file.record(kind, &mut Reader(contents), &mut context)?,
            }
        }
    }

    fn segment_index(&self, record: &mut Reader) -> Option<usize> {
        record.index()?.checked_sub(1).filter(|&index| index < self.segments.len())
    }

    fn record(&mut self, kind: u8, record: &mut Reader, context: &mut Context) -> Option<()> {
        match kind {
            SEGMENT if self.segments.len() < MOST_SEGMENTS => {
                const IS_64_KB: u8 = 2;
                let (attributes, length) = (record.byte()?, record.word()?);
                let length = if attributes & IS_64_KB == 0 { length.into() } else { SEGMENT_SIZE };
                let name = context.names.get(record.index()?.checked_sub(1)?)?;
                self.segments.push((name.clone(), vec![0; length as usize]));
            }
            PUBLICS => {
                let (_group, segment) = (record.index()?, self.segment_index(record)?);
                while !record.0.is_empty() {
                    self.publics.push((record.name()?, Spot { segment, offset: record.word()? }));
                    record.index()?;
                }
            }
            DATA | REPEATED_DATA => {
                let at = Spot { segment: self.segment_index(record)?, offset: record.word()? };
                let mut bytes =
                    if kind == DATA { std::mem::take(&mut record.0).to_vec() } else { Vec::new() };
                while !record.0.is_empty() {
                    record.repeated(DEEPEST_REPEAT, &mut bytes)?;
                }
                self.segments[at.segment]
                    .1
                    .get_mut(at.offset.into()..)?
                    .get_mut(..bytes.len())?
                    .copy_from_slice(&bytes);
                context.last_data = (kind == DATA).then_some(at);
            }
            NAMES | EXTERNALS | FIXUPS => {
                while !record.0.is_empty() {
                    match kind {
                        NAMES => context.names.push(record.name()?),
                        EXTERNALS => self.externals.push(record.name().zip(record.index())?.0),
                        _ => self.fixup(record, context)?,
                    }
                }
            }
            _ => return None,
        }
        Some(())
    }

    fn target(&self, method: u8, record: &mut Reader) -> Option<Target> {
        match method & 3 {
            0 => self.segment_index(record).map(Target::Segment),
            1 => record.index().map(|_| Target::Group),
            2 => record
                .index()?
                .checked_sub(1)
                .filter(|&index| index < self.externals.len())
                .map(Target::External),
            _ => None,
        }
    }

    /// The "frame" that an offset counts from is skipped: here it is always the target's segment.
    fn fixup(&mut self, record: &mut Reader, context: &mut Context) -> Option<()> {
        let first = record.byte()?;
        let skip_frame = |method: u8, record: &mut Reader| {
            if method & 7 < 3 { record.index().map(drop) } else { Some(()) }
        };
        match first >> 6 {
            0 => {
                return self
                    .target(first >> 2, record)
                    .map(|target| context.threads[usize::from(first & 3)] = Some(target));
            }
            1 => return skip_frame(first >> 2, record),
            _ => {}
        }
        let (form, size) = match (first & 0x40 != 0, first >> 2 & 0xF) {
            (false, 1 | 5) => (Form::Relative, 2),
            (true, 1 | 5) => (Form::Offset, 2),
            (true, 2) => (Form::Segment, 2),
            (true, 3) => (Form::Pointer, 4),
            _ => return None,
        };
        let data = context.last_data?;
        let at = Spot {
            offset: data.offset.checked_add(u16::from_be_bytes([first & 3, record.byte()?]))?,
            ..data
        };
        self.segments[at.segment].1.get(usize::from(at.offset) + size - 1)?;
        let how = record.byte()?;
        if how & 0x80 == 0 {
            skip_frame(how >> 4, record)?;
        }
        let target = if how & 8 == 0 {
            self.target(how, record)?
        } else {
            context.threads[usize::from(how & 3)]?
        };
        let displacement = if how & 4 == 0 { record.word()? } else { 0 };
        self.references.push(Reference { at, form, target, displacement });
        Some(())
    }
}
