//! DOS's file services, as the System unit needs them: a number, or an error negated.

use std::io::SeekFrom;

use octant_machine::Probe;
use octant_pc::{Access, DosError};

use super::{Files, Runtime};
use crate::costs;

const INVALID_ACCESS: DosError = DosError(12);

impl<P: Probe> Runtime<'_, P> {
    pub(super) fn files(&mut self, routine: Files) {
        let is_quick = matches!(routine, Files::WriteHandle | Files::IsDevice);
        self.pc.clock.charge(if is_quick { costs::RUNTIME_CALL } else { costs::DOS_CALL });
        if routine == Files::CurrentDirectory {
            return self.return_string(&self.pc.files.current_dir());
        }
        let answer = self.file_service(routine);
        self.return_long(
            answer.map_or_else(|DosError(number)| -i32::from(number), |number| number as i32),
        );
    }

    fn file_service(&mut self, routine: Files) -> Result<u32, DosError> {
        match routine {
            Files::OpenHandle => {
                // The bits above these say how the file may be shared.
                let (mode, name) = (self.pc.pop() & 7, self.pop_string());
                let access = *[Access::Read, Access::Write, Access::ReadWrite]
                    .get(usize::from(mode))
                    .ok_or(INVALID_ACCESS)?;
                self.pc.files.open(&name, access).map(u32::from)
            }
            Files::WriteHandle => {
                let (count, from, handle) = (self.pc.pop(), self.pc.pop_far(), self.pc.pop());
                let bytes = self.read(from, count);
                self.pc.write_file(handle, &bytes, self.probe).map(u32::from)
            }
            Files::SeekHandle => {
                let (position, handle) = (u32::from_le_bytes(self.pop_bytes()), self.pc.pop());
                self.pc.files.seek(handle, SeekFrom::Start(position.into()))
            }
            Files::CloseHandle
            | Files::HandlePosition
            | Files::HandleSize
            | Files::TruncateHandle
            | Files::IsDevice => {
                let (handle, files) = (self.pc.pop(), &mut self.pc.files);
                match routine {
                    Files::CloseHandle => files.close(handle).map(|()| 0),
                    Files::HandlePosition => files.seek(handle, SeekFrom::Current(0)),
                    Files::HandleSize => files.size(handle),
                    Files::TruncateHandle => files.truncate(handle).map(|()| 0),
                    _ => Ok(files.is_device(handle).into()),
                }
            }
            Files::RenameFile => {
                let (new, old) = (self.pop_string(), self.pop_string());
                self.pc.files.rename(&old, &new).map(|()| 0)
            }
            _ => {
                let (name, files) = (self.pop_string(), &mut self.pc.files);
                match routine {
                    Files::CreateHandle => return files.create(&name).map(u32::from),
                    Files::DeleteFile => files.delete(&name),
                    Files::MakeDirectory => files.make_dir(&name),
                    Files::RemoveDirectory => files.remove_dir(&name),
                    _ => files.change_dir(&name),
                }
                .map(|()| 0)
            }
        }
    }
}
