//! DOS's file services, as the System unit needs them: a number, or an error negated.

use std::io::SeekFrom;

use octant_machine::Probe;
use octant_pc::{Access, DosError};

use super::Runtime;
use crate::{costs, crt};

routines!(Files: OpenHandle, CreateHandle, CloseHandle, WriteHandle, SeekHandle, HandlePosition, HandleSize, TruncateHandle, DeleteFile, RenameFile, ChangeDirectory, MakeDirectory, RemoveDirectory, IsDevice, CurrentDirectory);

const INVALID_ACCESS: DosError = DosError(12);

impl<P: Probe> Runtime<'_, P> {
    pub(crate) fn files(&mut self, routine: Files) {
        if !matches!(routine, Files::WriteHandle | Files::IsDevice) {
            self.pc.board.clock.charge(costs::DOS_CALL);
        }
        if routine == Files::CurrentDirectory {
            return self.return_string(&self.pc.dos.files.disk.current_dir());
        }
        let answer = self.file_service(routine);
        self.return_long(
            answer.map_or_else(|DosError(number)| -i32::from(number), |number| number as i32),
        );
    }

    fn is_crt(&self, name: &[u8]) -> bool {
        self.crt.is_used() && name == crt::FILE_NAME
    }

    fn file_service(&mut self, routine: Files) -> Result<u32, DosError> {
        match routine {
            Files::OpenHandle => {
                // The bits above these say how the file may be shared.
                let (mode, name) = (self.pc.board.pop() & 7, self.pop_string());
                let access = *[Access::Read, Access::Write, Access::ReadWrite]
                    .get(usize::from(mode))
                    .ok_or(INVALID_ACCESS)?;
                if self.is_crt(&name) {
                    return Ok(crt::HANDLE.into());
                }
                self.pc.dos.files.open(&name, access).map(u32::from)
            }
            Files::WriteHandle => {
                let (count, from, handle) =
                    (self.pc.board.pop(), self.pc.board.pop_far(), self.pc.board.pop());
                let mut bytes = vec![0; count.into()];
                self.read(from, &mut bytes);
                if handle == crt::HANDLE {
                    let board = &mut self.pc.board;
                    board.idle.note_activity();
                    board.spend(costs::CRT_CURSOR, 1);
                    self.crt.write(board, &bytes, self.probe);
                    return Ok(count.into());
                }
                self.pc.board.clock.charge(costs::DOS_CALL);
                self.pc
                    .dos
                    .write_file(&mut self.pc.board, handle, &bytes, self.probe)
                    .map(u32::from)
            }
            Files::SeekHandle => {
                let (position, handle) =
                    (u32::from_le_bytes(self.pop_bytes()), self.pc.board.pop());
                self.pc.dos.files.seek(handle, SeekFrom::Start(position.into()))
            }
            Files::CloseHandle
            | Files::HandlePosition
            | Files::HandleSize
            | Files::TruncateHandle
            | Files::IsDevice => {
                let (handle, files) = (self.pc.board.pop(), &mut self.pc.dos.files);
                match routine {
                    Files::CloseHandle if handle == crt::HANDLE => Ok(0),
                    Files::IsDevice if handle == crt::HANDLE => Ok(1),
                    Files::CloseHandle => files.close(handle).map(|()| 0),
                    Files::HandlePosition => files.seek(handle, SeekFrom::Current(0)),
                    Files::HandleSize => files.size(handle),
                    Files::TruncateHandle => files.truncate(handle).map(|()| 0),
                    _ => Ok(files.is_device(handle).into()),
                }
            }
            Files::RenameFile => {
                let (new, old) = (self.pop_string(), self.pop_string());
                self.pc.dos.files.disk.rename(&old, &new).map(|()| 0)
            }
            _ => {
                let name = self.pop_string();
                if routine == Files::CreateHandle && self.is_crt(&name) {
                    return Ok(crt::HANDLE.into());
                }
                let files = &mut self.pc.dos.files;
                match routine {
                    Files::CreateHandle => return files.create(&name).map(u32::from),
                    Files::DeleteFile => files.disk.delete(&name),
                    Files::MakeDirectory => files.disk.make_dir(&name),
                    Files::RemoveDirectory => files.disk.remove_dir(&name),
                    _ => files.disk.change_dir(&name),
                }
                .map(|()| 0)
            }
        }
    }
}
