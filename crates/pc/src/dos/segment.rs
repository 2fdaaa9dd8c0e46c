//! Reading a small file whole, for a library routine.

use super::{Access, Dos, DosError};

impl Dos {
    /// As much of a file as one read can give.
    pub fn read_segment(&mut self, name: &[u8]) -> Result<Vec<u8>, DosError> {
        let handle = self.files.open(name, Access::Read)?;
        let bytes = self.files.read(handle, u16::MAX);
        self.files.close(handle)?;
        bytes
    }
}
