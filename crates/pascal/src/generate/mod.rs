//! Turns checked expressions into bytecode, in the order in which Turbo Pascal evaluates them.

mod calls;
mod conditions;
mod link;
mod ordinals;
mod places;
mod reals;
mod waits;

use octant_machine::SiteId;
use rustc_hash::FxHashMap;

use crate::bytecode::{Instruction, Label, Op, Role, Slot};
use crate::costs::{Cost, Costs};
use crate::image::{Anchor, Image, Location, MachineCode, SegmentId};
use crate::tree::Expr;
use crate::types::Repr;

pub use link::Roots;

/// Numbers leave this much of the pool to addresses, which have nowhere else to go.
const POOL_KEPT_FOR_ADDRESSES: u32 = 32_768;

/// The locals and temporaries of one routine, in bytes below BP.
#[derive(Clone, Copy, Debug, Default)]
pub struct Frame {
    pub used: u32,
    pub size: u32,
}

impl Frame {
    /// Returns the offset from BP.
    pub fn allocate(&mut self, size: u16, aligned: bool) -> i32 {
        self.used = (self.used + u32::from(size)).next_multiple_of(1 + u32::from(aligned));
        self.size = self.size.max(self.used.next_multiple_of(2));
        -(self.used as i32)
    }
}

#[derive(Clone)]
pub struct Generator {
    pub image: Image,
    /// The code segment of the unit that is being compiled.
    pub segment: SegmentId,
    pub frame: Frame,
    pub costs: Costs,
    /// The routine in hand is a built-in unit's.
    pub is_library: bool,
    code: Vec<Instruction>,
    numbers: FxHashMap<[u8; 10], Slot>,
    addresses: FxHashMap<(Anchor, u16), Slot>,
    site: Option<SiteId>,
    /// What the next instruction will carry.
    role: Role,
    cost: Cost,
    /// The next jump ends a pass of a loop.
    ends_pass: bool,
    /// No call comes between the writing of the next temporary and its last use.
    short_lived: bool,
    scratch_used: u16,
}

impl Generator {
    pub fn new(costs: Costs) -> Self {
        Self {
            costs,
            is_library: false,
            image: Image::default(),
            segment: SegmentId::DATA,
            frame: Frame::default(),
            code: Vec::new(),
            numbers: FxHashMap::from_iter([([0; 10], Slot::ZERO)]),
            addresses: FxHashMap::default(),
            site: None,
            role: Role::Inner,
            cost: Cost::default(),
            ends_pass: false,
            short_lived: false,
            scratch_used: 0,
        }
    }

    /// The index of the next instruction.
    pub fn position(&self) -> u32 {
        self.code.len() as u32
    }

    pub fn emit(&mut self, mut op: Op) {
        let Cost { total, arithmetic } = std::mem::take(&mut self.cost);
        let role = std::mem::replace(&mut self.role, Role::Inner);
        let is_jump = op.target_mut().is_some() && !matches!(op, Op::Call { .. });
        let counted = (!is_jump || std::mem::take(&mut self.ends_pass)) && self.site.is_some();
        self.code.push(Instruction { op, cost: total, arithmetic, site: self.site, role, counted });
    }

    /// Replaces an instruction that was emitted before all was known.
    pub fn patch(&mut self, position: u32, op: Op) {
        self.code[position as usize].op = op;
    }

    pub fn charge(&mut self, cost: Cost) {
        self.cost = self.cost + if self.is_library { cost.in_assembler() } else { cost };
    }

    /// Gives what is pending an instruction of its own, before other code can jump in.
    fn settle(&mut self) {
        if self.cost.total > 0 || self.role == Role::Start {
            self.emit(Op::Nop);
        }
    }

    /// Library code has statements but no sites.
    pub fn begin_statement(&mut self, site: Option<SiteId>) {
        self.settle();
        (self.site, self.role) = (site, Role::Start);
    }

    /// Blames a site for what fails next, without starting a statement.
    pub fn attribute(&mut self, site: Option<SiteId>) {
        self.site = site;
    }

    pub fn count_pass(&mut self) {
        self.ends_pass = true;
    }

    /// For `if ... then goto` backwards: makes the test at `position` count the passes, so that
    /// the last one counts too.
    pub fn count_pass_at_test(&mut self, position: u32) {
        if let Some((last, earlier)) = self.code[position as usize..].split_last_mut()
            && let Some(test) =
                earlier.iter_mut().find_map(|it| it.op.target_mut().is_some().then_some(it))
            && last.counted
        {
            (test.counted, last.counted) = (true, false);
        }
    }

    pub fn label(&mut self) -> Label {
        self.image.label()
    }

    pub fn bind(&mut self, label: Label) {
        self.settle();
        self.image.binding(label).instruction = Some(self.position());
    }

    /// Binds a label that x86 code can reach too.
    pub fn bind_with_trap(&mut self, label: Label) {
        self.bind(label);
        self.image.trap(self.segment, label);
    }

    pub fn jump(&mut self, target: Label) {
        self.charge(self.costs.branch());
        self.emit(Op::Jump(target));
    }

    /// Makes x86 code at a label something that bytecode can call or jump to.
    fn way_in(&mut self, label: Label) {
        self.image.binding(label).instruction = Some(self.position());
        self.emit(Op::Execute(label.into()));
    }

    fn place(&mut self, entry: Label, code: &MachineCode, goto_targets: &[Label]) {
        // The parser is about to refuse a full segment. Until then macros must not fill the host.
        if self.image.has_room(self.segment, 0) {
            self.image.place(self.segment, code, entry);
        }
        [entry].iter().chain(goto_targets).for_each(|&label| self.way_in(label));
    }

    pub fn machine_routine(&mut self, entry: Label, code: &MachineCode) {
        self.site = None;
        self.place(entry, code, &[]);
    }

    pub fn external_routine(&mut self, entry: Label, at: Location) {
        self.site = None;
        self.image.binding(entry).address = Some(at);
        self.way_in(entry);
    }

    /// Runs x86 code in the middle of Pascal. `goto_targets` are the Pascal labels in it.
    pub fn machine_code(&mut self, code: &MachineCode, goto_targets: &[Label]) {
        let (entry, exit) = (self.label(), self.label());
        self.place(entry, code, goto_targets);
        self.bind_with_trap(exit);
        self.role = Role::Resume;
    }

    fn temporary(&mut self, size: u16) -> Slot {
        if !self.short_lived || size > Slot::SCRATCH_SIZE - self.scratch_used {
            return self.frame_temporary(size);
        }
        let slot = Slot::SCRATCH.plus(self.scratch_used.into());
        self.scratch_used += size.next_multiple_of(2);
        slot
    }

    /// Says whether the temporaries that `generate` takes are used up before any call.
    fn with_short_lives<T>(
        &mut self,
        short_lived: bool,
        generate: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = std::mem::replace(&mut self.short_lived, short_lived);
        let result = generate(self);
        self.short_lived = outer;
        result
    }

    fn frame_temporary(&mut self, size: u16) -> Slot {
        Slot::local(self.frame.allocate(size, true))
    }

    /// Frees the temporaries that `generate` takes.
    pub fn scoped<T>(&mut self, generate: impl FnOnce(&mut Self) -> T) -> T {
        let used = (self.frame.used, self.scratch_used);
        let result = generate(self);
        (self.frame.used, self.scratch_used) = used;
        result
    }

    fn pool_has_room(&self) -> bool {
        self.image.has_room(SegmentId::POOL, POOL_KEPT_FOR_ADDRESSES)
    }

    /// A slot that begins with these bytes, of which there are at most ten.
    fn number(&mut self, significant: &[u8]) -> Slot {
        let mut bytes = [0; 10];
        bytes[..significant.len()].copy_from_slice(significant);
        if let Some(&slot) = self.numbers.get(&bytes) {
            return slot;
        }
        if !self.pool_has_room() {
            let to = self.temporary(significant.len() as u16);
            self.emit(Op::Immediate { to, bytes, size: significant.len() as u8 });
            return to;
        }
        let slot = Slot::pool(self.image.append(SegmentId::POOL, &bytes).offset as u16);
        self.numbers.insert(bytes, slot);
        slot
    }

    fn word_constant(&mut self, value: u16) -> Slot {
        self.number(&value.to_le_bytes())
    }

    /// A slot that will hold a far pointer.
    fn address_constant(&mut self, anchor: Anchor, offset: u16) -> Slot {
        *self.addresses.entry((anchor, offset)).or_insert_with(|| {
            let at = self.image.reserve(SegmentId::POOL, 4);
            self.image.write_pointer(at, anchor, offset);
            Slot::pool(at.offset as u16)
        })
    }

    /// The slot of any value but a block. It is `to` only if that saves a move.
    fn scalar(&mut self, value: &Expr, to: Option<Slot>) -> Slot {
        match value.repr {
            Repr::Real(format) => self.with_short_lives(self.short_lived && !value.calls, |this| {
                this.real(value, format, to)
            }),
            repr => self.ordinal(value, repr.size(), to),
        }
    }

    fn copy(&mut self, to: Slot, from: Slot, size: u16) {
        match size {
            _ if to == from => {}
            1 => self.emit(Op::Move8(to, from)),
            2 => self.emit(Op::Move16(to, from)),
            4 => self.emit(Op::Move32(to, from)),
            6 => self.emit(Op::Move48(to, from)),
            _ => self.emit(Op::Move { to, from, size: size as u8 }),
        }
    }
}
