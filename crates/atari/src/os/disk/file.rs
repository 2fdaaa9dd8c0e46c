//! A file as a chain of sectors, and a channel's place in one.

use std::sync::Arc;

use crate::os::status::{Reply, Status};

const SECTOR_BYTES: u8 = 125;

#[derive(Clone, Copy, Hash)]
pub struct Sector {
    pub number: u16,
    /// Whether it takes room on the disk. Those of the files beside the program do not.
    pub is_allocated: bool,
    length: u8,
    bytes: [u8; SECTOR_BYTES as usize],
}

impl Sector {
    pub fn allocated(number: u16) -> Self {
        Self { number, is_allocated: true, length: 0, bytes: [0; _] }
    }
}

/// Never empty: a file of no bytes has one sector.
pub type Sectors = Arc<Vec<Sector>>;

/// The sectors of a file that was not written here, numbered from 1.
pub fn sectors_of(bytes: &[u8]) -> Sectors {
    let chunks = bytes.chunks(SECTOR_BYTES.into()).chain(bytes.is_empty().then_some(bytes));
    let sector = |(chunk, number): (&[u8], u16)| {
        let mut bytes = [0; _];
        bytes[..chunk.len()].copy_from_slice(chunk);
        Sector { number, is_allocated: false, length: chunk.len() as u8, bytes }
    };
    Arc::new(chunks.zip(1..).map(sector).collect())
}

/// DOS moves on to the next sector only when a byte of it is needed, so NOTE can give byte 125.
#[derive(Clone, Hash)]
pub struct Cursor {
    pub sectors: Sectors,
    index: usize,
    byte: u8,
}

impl Cursor {
    pub fn at_start(sectors: Sectors) -> Self {
        Self { sectors, index: 0, byte: 0 }
    }

    pub fn get(&mut self) -> Result<Reply, Status> {
        let byte = self.advance()?;
        let sector = &self.sectors[self.index];
        let is_last = self.index + 1 == self.sectors.len() && self.byte == sector.length;
        let status = if is_last { Status::LAST_BYTE } else { Status::SUCCESS };
        Ok(Reply { byte: sector.bytes[byte], status })
    }

    /// Replaces the next byte. A file cannot grow this way.
    pub fn update(&mut self, value: u8) -> Result<(), Status> {
        let byte = self.advance()?;
        Arc::make_mut(&mut self.sectors)[self.index].bytes[byte] = value;
        Ok(())
    }

    /// Whether [`Cursor::push`] needs another sector first.
    pub fn is_full(&self) -> bool {
        self.byte == SECTOR_BYTES
    }

    pub fn add_sector(&mut self, sector: Sector) {
        (self.index, self.byte) = (self.sectors.len(), 0);
        Arc::make_mut(&mut self.sectors).push(sector);
    }

    pub fn push(&mut self, value: u8) {
        let sector = &mut Arc::make_mut(&mut self.sectors)[self.index];
        sector.bytes[usize::from(self.byte)] = value;
        self.byte += 1;
        sector.length = self.byte;
    }

    pub fn note(&self) -> (u16, u8) {
        (self.sectors[self.index].number, self.byte)
    }

    pub fn point(&mut self, number: u16, byte: u8) -> Result<(), Status> {
        let index = self.sectors.iter().position(|sector| sector.number == number);
        let index = index.ok_or(Status::SECTOR_OF_ANOTHER_FILE)?;
        if byte > self.sectors[index].length {
            return Err(Status::BAD_POINT);
        }
        (self.index, self.byte) = (index, byte);
        Ok(())
    }

    /// Passes the next byte, and gives its offset in the sector.
    fn advance(&mut self) -> Result<usize, Status> {
        while self.byte == self.sectors[self.index].length {
            if self.index + 1 == self.sectors.len() {
                return Err(Status::END_OF_FILE);
            }
            (self.index, self.byte) = (self.index + 1, 0);
        }
        self.byte += 1;
        Ok(usize::from(self.byte - 1))
    }
}
