//! Lays the segments out in the PC's memory and fills in every address.

use std::sync::Arc;

use octant_pc::{FarPtr, MEMORY_TOP_SEGMENT, Pc};

use super::Generator;
use crate::bytecode::{CodeAddress, Label, Op};
use crate::image::{Anchor, Location, Part, SegmentId};
use crate::layout::{DATA_SEGMENT, MemorySizes, PARAGRAPH, POOL_START, SEGMENT_SIZE};
use crate::program::Executable;

/// Temporaries that outlast a call make frames larger than Turbo Pascal's, so the stack is this many times as large as
/// the program asks.
const STACK_ALLOWANCE: u32 = 2;

/// Where the VM enters the program.
pub struct Roots {
    pub start: Label,
    pub terminate: Label,
}

fn paragraphs_for(bytes: u32) -> u32 {
    bytes.div_ceil(PARAGRAPH)
}

impl Generator {
    /// Loads the program into `pc`. `None` if it does not fit.
    pub fn link(mut self, roots: &Roots, sizes: MemorySizes, pc: &mut Pc) -> Option<Executable> {
        let resume = self.label();
        self.site = None;
        self.segment = self.image.shared_segment(1);
        self.bind_with_trap(resume);
        self.emit(Op::ResumeInterrupted);
        let Self { image, mut code, costs, .. } = self;

        let length = |segment: usize| image.segments[segment].len() as u32;
        let stack_segment = u32::from(DATA_SEGMENT) + paragraphs_for(length(0));
        let stack_size = (sizes.stack * STACK_ALLOWANCE).min(SEGMENT_SIZE - PARAGRAPH) & !1;
        // An index that overruns a global array may reach anywhere in DS, but must not hit code.
        let code_segment = (stack_segment + paragraphs_for(stack_size))
            .max(u32::from(DATA_SEGMENT) + paragraphs_for(SEGMENT_SIZE));
        let mut starts = vec![u32::from(DATA_SEGMENT), POOL_START / PARAGRAPH];
        let mut heap_start = code_segment;
        for segment in starts.len()..image.segments.len() {
            starts.push(heap_start);
            heap_start += paragraphs_for(length(segment));
        }
        let room = u32::from(MEMORY_TOP_SEGMENT).checked_sub(heap_start)?;
        let heap_end = heap_start + room.min(paragraphs_for(sizes.largest_heap));

        let linear = |at: Location| starts[at.segment.0 as usize] * PARAGRAPH + at.offset;
        let pointer =
            |at: Location| FarPtr::new(starts[at.segment.0 as usize] as u16, at.offset as u16);
        // The parser has checked that every label in use is bound.
        let instruction = |label: Label| image.labels[label.0 as usize].instruction.unwrap_or(0);
        let location = |anchor| match anchor {
            Anchor::Label(label) => image.labels[label.0 as usize].address,
            Anchor::Segment(segment) => Some(Location { segment, offset: 0 }),
        };
        let address = |anchor| location(anchor).map_or(FarPtr::new(0, 0), pointer);

        for step in &mut code {
            if let Some(target) = step.op.target_mut() {
                *target = Label(instruction(*target));
            }
            if let Some(target) = step.op.code_address_mut() {
                *target = CodeAddress(address(Anchor::Label(Label(target.0))).into());
            }
        }

        let ram = pc.board.ram_mut();
        for (bytes, segment) in image.segments.iter().zip(0..) {
            let start = linear(Location { segment: SegmentId(segment), offset: 0 });
            ram[start as usize..][..bytes.len()].copy_from_slice(bytes);
        }
        for &(at, fixup) in &image.fixups {
            let target = address(fixup.anchor);
            let addend = match fixup.part {
                Part::Offset => target.offset,
                Part::Segment => target.segment,
                Part::Relative => target.offset.wrapping_sub((at.offset + 2) as u16),
            };
            let word = &mut ram[linear(at) as usize..][..2];
            let sum = u16::from_le_bytes([word[0], word[1]]).wrapping_add(addend);
            word.copy_from_slice(&sum.to_le_bytes());
        }

        let traps_start = code_segment * PARAGRAPH;
        let mut traps = vec![None; ((heap_start - code_segment) * PARAGRAPH) as usize];
        for &label in &image.traps {
            traps[(address(Anchor::Label(label)).linear() - traps_start) as usize] =
                Some(instruction(label));
        }
        Some(Executable {
            code,
            paragraphs: starts.iter().map(|&start| start as u16).collect(),
            traps,
            traps_start,
            taken_jump: costs.taken(),
            machine_sites: Arc::new(
                image.sites.iter().map(|&(at, site)| (linear(at), site)).collect(),
            ),
            stack_top: FarPtr::new(stack_segment as u16, stack_size as u16),
            heap: heap_start as u16..heap_end as u16,
            start: instruction(roots.start),
            terminate: instruction(roots.terminate),
            resume: address(Anchor::Label(resume)),
        })
    }
}
