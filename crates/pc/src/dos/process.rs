//! Loading .EXE and .COM files, and one program running another.

use super::arena::PSP_SEGMENT;
use super::error::DosError;
use super::{Dos, place};
use crate::FarPtr;
use crate::board::{Board, Pause};
use crate::cpu::{Cpu, Reg, Seg};

const ENVIRONMENT: &[u8] = b"COMSPEC=C:\\COMMAND.COM\0PATH=C:\\\0\0\x01\0";
/// In paragraphs, as is the environment, which lies just below it.
const PREFIX_SIZE: u16 = 0x10;
const ENVIRONMENT_SIZE: u16 = 0x10;
const LONGEST_PROGRAM_PATH: usize = 200;
/// Offsets in the program segment prefix.
const MEMORY_END: u16 = 0x02;
pub(super) const COMMAND_TAIL: u16 = 0x80;

/// A program that waits for the one that it has started.
#[derive(Clone, Hash)]
pub(super) struct Parent {
    cpu: Cpu,
    prefix: u16,
    transfer_area: FarPtr,
    /// A bit for each handle that it had open.
    handles: u32,
}

/// What an executable asks of its loader. Segments count from the start of its code.
struct Image<'a> {
    code: &'a [u8],
    relocations: &'a [[u8; 4]],
    /// Paragraphs beyond the code, at the least and at the most.
    extra: (u16, u16),
    /// CS:IP and SS:SP. A .COM file has neither.
    start: Option<[FarPtr; 2]>,
}

impl<'a> Image<'a> {
    fn parse(file: &'a [u8]) -> Option<Self> {
        const LARGEST_COM: usize = 0xFF00 - 2;
        if !file.starts_with(b"MZ") && !file.starts_with(b"ZM") {
            let extra = (LARGEST_COM.checked_sub(file.len())?.div_ceil(16) as u16 + 1, u16::MAX);
            return (!file.is_empty()).then_some(Self {
                code: file,
                relocations: &[],
                extra,
                start: None,
            });
        }
        let header: &[[u8; 2]; 13] = file.as_chunks().0.first_chunk()?;
        let [_, last, pages, count, paragraphs, least, most, ss, sp, _, ip, cs, table] =
            header.map(u16::from_le_bytes);
        let length =
            (usize::from(pages) * 512).checked_sub(usize::from(last.wrapping_neg() % 512))?;
        Some(Self {
            code: file.get(usize::from(paragraphs) * 16..length.min(file.len()))?,
            relocations: file.get(table.into()..)?.as_chunks().0.get(..count.into())?,
            extra: (least, if most == 0 { u16::MAX } else { most.max(least) }),
            start: Some([FarPtr::new(cs, ip), FarPtr::new(ss, sp)]),
        })
    }

    fn put(&self, board: &mut Board, segment: u16, bias: u16) {
        place(board, FarPtr::new(segment, 0), self.code);
        for &entry in self.relocations {
            let at = FarPtr::from(u32::from_le_bytes(entry));
            let at = FarPtr::new(at.segment.wrapping_add(segment), at.offset).linear();
            board.poke16(at, board.peek16(at).wrapping_add(bias));
        }
    }
}

impl Dos {
    /// Writes the environment and the segment prefix of a program whose memory ends at `end`.
    fn write_prefix(&mut self, board: &mut Board, prefix: u16, end: u16, path: &str) {
        const INT_20H: u16 = 0x20CD;
        let mut path = self.files.disk.encode(&format!("C:\\{path}"));
        path.truncate(LONGEST_PROGRAM_PATH);
        let environment = prefix - ENVIRONMENT_SIZE;
        place(
            board,
            FarPtr::new(environment, 0),
            &[0; 16 * (ENVIRONMENT_SIZE + PREFIX_SIZE) as usize],
        );
        place(board, FarPtr::new(environment, 0), &[ENVIRONMENT, &path].concat());
        let field = |offset| FarPtr::new(prefix, offset);
        for (offset, word) in
            [(0, INT_20H), (MEMORY_END, end), (0x16, self.prefix), (0x2C, environment)]
        {
            board.poke16(field(offset).linear(), word);
        }
        place(board, field(COMMAND_TAIL), b"\0\r");
        (self.prefix, self.transfer_area) = (prefix, field(COMMAND_TAIL));
    }

    /// Gives the first program its name, which is that of a file in its directory.
    pub fn name_program(&mut self, board: &mut Board, name: &str) {
        let path = self.files.disk.path(&self.files.disk.encode(name));
        self.write_prefix(board, PSP_SEGMENT, super::MEMORY_TOP_SEGMENT, &path);
    }

    /// Says where the program's own memory ends. DOS may hand out what lies above.
    pub fn set_program_end(&mut self, board: &mut Board, segment: u16) {
        let segment = segment.clamp(PSP_SEGMENT, super::MEMORY_TOP_SEGMENT);
        self.arena.resize(PSP_SEGMENT, segment - PSP_SEGMENT);
        board.poke16(FarPtr::new(PSP_SEGMENT, MEMORY_END).linear(), segment);
    }

    /// Loads an executable as the first program, and points the processor at it.
    pub fn load(&mut self, board: &mut Board, name: &str, file: &[u8]) -> Result<(), DosError> {
        let image = Image::parse(file).ok_or(DosError::INVALID_FORMAT)?;
        let size = Self::size_for(&image, super::MEMORY_TOP_SEGMENT - PSP_SEGMENT)?;
        self.name_program(board, name);
        self.set_program_end(board, PSP_SEGMENT + size);
        self.start(board, &image);
        Ok(())
    }

    /// How many of the paragraphs that are free a program gets.
    fn size_for(image: &Image, free: u16) -> Result<u16, DosError> {
        let own = usize::from(PREFIX_SIZE) + image.code.len().div_ceil(16);
        let [least, most] = [image.extra.0, image.extra.1].map(|extra| own + usize::from(extra));
        (least <= free.into()).then(|| most.min(free.into()) as u16).ok_or(DosError::OUT_OF_MEMORY)
    }

    fn start(&mut self, board: &mut Board, image: &Image) {
        let (prefix, segment) = (self.prefix, self.prefix + PREFIX_SIZE);
        image.put(board, segment, segment);
        let moved = |at: FarPtr| FarPtr::new(at.segment.wrapping_add(segment), at.offset);
        let in_one_segment = [FarPtr::new(prefix, 0x100), FarPtr::new(prefix, 0)];
        let [entry, stack] = image.start.map_or(in_one_segment, |start| start.map(moved));
        board.cpu.set_pointer(Seg::Ss, Reg::Sp, stack);
        if image.start.is_none() {
            // A near return goes to the `int 20h` at the start of the prefix.
            board.push(0);
        }
        // Small programs count on what MS-DOS happens to leave in these.
        board.cpu.set_pointer(Seg::Ds, Reg::Si, FarPtr::new(prefix, entry.offset));
        board.cpu.set_pointer(Seg::Es, Reg::Di, FarPtr::new(prefix, board.cpu.get(Reg::Sp)));
        for (register, value) in [(Reg::Ax, 0), (Reg::Bx, 0), (Reg::Cx, 0xFF), (Reg::Dx, prefix)] {
            board.cpu.set(register, value);
        }
        board.cpu.flags.interrupts = true;
        board.cpu.jump(entry);
    }

    /// Function 4Bh: runs a program, or with AL 3 loads it as an overlay. ES:BX has the details.
    pub(super) fn exec(
        &mut self,
        board: &mut Board,
        name: &[u8],
        action: u8,
    ) -> Result<(), DosError> {
        let key = self.files.disk.find(name)?;
        let file = self.files.disk.file(&key)?.clone();
        let image = Image::parse(file.bytes()).ok_or(DosError::INVALID_FORMAT)?;
        let details = board.cpu.pointer(Seg::Es, Reg::Bx).linear();
        match action {
            0 => {}
            3 => {
                let segment = board.peek16(details);
                Self::size_for(&image, super::MEMORY_TOP_SEGMENT.saturating_sub(segment))?;
                image.put(board, segment, board.peek16(details + 2));
                return Ok(());
            }
            _ => return Err(DosError::INVALID_FUNCTION),
        }
        let tail = board.load_bytes(board.peek32(details + 2).into(), 0x80);
        let size = Self::size_for(&image, self.arena.largest().saturating_sub(ENVIRONMENT_SIZE))?;
        let prefix =
            self.arena.allocate_program(ENVIRONMENT_SIZE, size).ok_or(DosError::OUT_OF_MEMORY)?;
        self.parents.push(Parent {
            cpu: board.cpu.clone(),
            prefix: self.prefix,
            transfer_area: self.transfer_area,
            handles: self.files.open_handles(),
        });
        self.write_prefix(board, prefix, prefix + size, &key);
        place(board, FarPtr::new(prefix, COMMAND_TAIL), &tail);
        self.start(board, &image);
        Ok(())
    }

    /// Ends the running program. One that stays resident says how many paragraphs it keeps.
    pub(super) fn exit(&mut self, board: &mut Board, code: u8, kept: Option<u16>) {
        let Some(parent) = self.parents.pop() else { return board.end(Pause::Exit(code)) };
        match kept {
            Some(paragraphs) => drop(self.arena.resize(self.prefix, paragraphs)),
            None => {
                self.arena.free_all(self.prefix);
                self.files.close_all_but(parent.handles);
            }
        }
        self.exit_code = u16::from_le_bytes([code, if kept.is_some() { 3 } else { 0 }]);
        (board.cpu, self.prefix, self.transfer_area) =
            (parent.cpu, parent.prefix, parent.transfer_area);
        board.cpu.flags.carry = false;
        board.unmask();
    }
}
