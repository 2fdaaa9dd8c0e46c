//! `external` routines, from the object files that `{$L}` names.

use octant_machine::FoundFile;

use super::routines::Body;
use super::symbols::{Identifier, Meaning};
use super::{Compiler, Position, Result};
use crate::image::{Anchor, Fixup, Location, Part, SegmentId};
use crate::omf::{Form, ObjectFile, Reference, Target};
use crate::program::{Storage, Variable};

/// Turbo Pascal knows a segment by its name.
fn is_code(segment: &str) -> bool {
    matches!(segment, "CODE" | "CSEG") || segment.ends_with("_TEXT")
}

fn is_emulator_fixup(name: &str) -> bool {
    matches!(name.as_bytes(), [b'F', b'I' | b'J', _, b'R', b'Q', b'Q'])
}

impl Compiler<'_> {
    /// Call this once a unit or program has declared everything.
    pub(super) fn link_object_files(&mut self) -> Result<()> {
        for (name, at) in std::mem::take(&mut self.scanner.conditions.object_files) {
            let FoundFile { path: name, bytes } = self.required_file("object file", &name, at)?;
            let Some(file) = ObjectFile::parse(&bytes) else {
                return self.fail(
                    at,
                    format!("{name} is not a 16-bit object file that Turbo Pascal could link"),
                );
            };
            self.link_object_file(&file, at)?;
        }
        Ok(())
    }

    fn link_object_file(&mut self, file: &ObjectFile, at: Position) -> Result<()> {
        let mut starts = Vec::new();
        for (name, bytes) in &file.segments {
            let segment = if is_code(name) { self.code.segment } else { SegmentId::DATA };
            if !self.code.image.has_room(segment, bytes.len() as u32) {
                return self.fail(
                    at,
                    format!(
                        "there is no room left in 64 KB for the segment {name} of this object file"
                    ),
                );
            }
            starts.push(self.code.image.append(segment, bytes));
        }
        for (name, spot) in &file.publics {
            if let Some(Meaning::Routine(id)) = self.meaning_of(name, at)
                && self.routines[id.0].body == Body::External
                && is_code(&file.segments[spot.segment].0)
            {
                self.routines[id.0].body = Body::Given;
                self.code.external_routine(
                    self.routines[id.0].entry,
                    starts[spot.segment].plus(spot.offset.into()),
                );
            }
        }
        file.references
            .iter()
            .try_for_each(|reference| self.resolve_reference(file, &starts, reference, at))
    }

    fn meaning_of(&mut self, name: &str, at: Position) -> Option<Meaning> {
        let name = self.names.intern(name);
        Some(self.find(Identifier { name, at })?.meaning)
    }

    fn resolve_reference(
        &mut self,
        file: &ObjectFile,
        starts: &[Location],
        reference: &Reference,
        at: Position,
    ) -> Result<()> {
        let (anchor, offset) = match reference.target {
            Target::Segment(index) => {
                (Anchor::Segment(starts[index].segment), starts[index].offset as u16)
            }
            Target::Group => (Anchor::Segment(SegmentId::DATA), 0),
            // An assembler's `/E` leaves these to turn 8087 instructions into calls of the emulator.
            Target::External(index) if is_emulator_fixup(&file.externals[index]) => return Ok(()),
            Target::External(index) => match self.meaning_of(&file.externals[index], at) {
                Some(Meaning::Variable(Variable { storage: Storage::Data(offset), .. })) => {
                    (Anchor::Segment(SegmentId::DATA), offset)
                }
                Some(Meaning::Routine(id)) if self.routines[id.0].special.is_none() => {
                    (Anchor::Label(self.entry_of(id)), 0)
                }
                _ => {
                    let message = format!(
                        "this object file needs `{}`, a global variable or a routine of the program",
                        file.externals[index]
                    );
                    return self.fail(at, message);
                }
            },
        };
        let (image, place) =
            (&mut self.code.image, starts[reference.at.segment].plus(reference.at.offset.into()));
        if reference.form != Form::Segment {
            let part = if reference.form == Form::Relative { Part::Relative } else { Part::Offset };
            image.add_to_word(place, offset.wrapping_add(reference.displacement));
            image.fixups.push((place, Fixup { part, anchor }));
        }
        if let Some(skipped) =
            [Form::Segment, Form::Pointer].iter().position(|&form| form == reference.form)
        {
            image
                .fixups
                .push((place.plus(2 * skipped as u32), Fixup { part: Part::Segment, anchor }));
        }
        Ok(())
    }
}
