//! The unit jmodex, which behaves as Matt Pritchard's MODEX library was measured to, down to the
//! map mask that each routine leaves behind.

mod job;
mod modes;
mod shapes;

use octant_machine::Probe;

pub(super) use job::Job;

use super::task::Task;
use crate::bios::rom;
use crate::costs::{PORT_NANOS, jmodex as cost};
use crate::memory::RAM_END;
use crate::vga::{Attribute, Sequencer};
use crate::{FarPtr, Pc, Reg};
use job::ALL_PLANES;
use shapes::{Page, Plan};

super::routines!(
    SetVgaModex,
    SetModex,
    ClearVgaScreen,
    SetPoint,
    ReadPoint,
    FillBlock,
    DrawLine,
    SetDacRegister,
    GetDacRegister,
    LoadDacRegisters,
    ReadDacRegisters,
    SetActivePage,
    GetActivePage,
    SetDisplayPage,
    GetDisplayPage,
    SetWindow,
    GetXOffset,
    GetYOffset,
    SyncDisplay,
    Gprintc,
    Tgprintc,
    PrintStr,
    TprintStr,
    SetDisplayFont,
    DrawBitmap,
    TdrawBitmap,
    CopyPage,
    CopyBitmap,
);

/// The library's true.
const SUCCESS: u16 = 0xFFFF;
/// As many characters as all of video memory has pixels for.
const LONGEST_TEXT: u16 = 4096;

#[derive(Clone, Default, Hash)]
pub(super) struct State {
    /// The bytes in a row.
    stride: u16,
    height: u16,
    visible_width: u16,
    pages: u16,
    active: u16,
    active_start: u16,
    shown: u16,
    /// Where the window is within a page.
    scroll: u16,
    /// For the characters below 128 and the rest, if not the ROM's.
    fonts: [Option<FarPtr>; 2],
}

impl State {
    fn page_size(&self) -> u32 {
        u32::from(self.stride) * u32::from(self.height)
    }

    fn page(&self, number: u16) -> Option<Page> {
        let start = (self.page_size() as u16).wrapping_mul(number);
        (number < self.pages).then_some(Page { start, stride: self.stride })
    }

    #[inline(always)]
    fn active_page(&self) -> Page {
        Page { start: self.active_start, stride: self.stride }
    }
}

impl Pc {
    #[inline(always)]
    fn select_planes(&mut self, planes: u8) {
        self.vga.sequencer.index = Sequencer::MAP_MASK;
        self.vga.set_map_mask(planes);
    }

    #[inline]
    pub(super) fn set_point<P: Probe>(&mut self, probe: &mut P) {
        let [x, y, colour] = self.arguments();
        let address = RAM_END + u32::from(self.board.units.jmodex.active_page().offset(x, y));
        self.spend_drawing(self.clock.nanos(cost::POINT, 1) + PORT_NANOS, probe);
        self.select_planes(1 << (x & 3));
        let pixels = self.vga.write(address, colour as u8, None, self.clock.now(), probe);
        self.count_pixels(pixels);
    }

    pub(super) fn call_jmodex<P: Probe>(
        &mut self,
        routine: Routine,
        probe: &mut P,
    ) -> Option<Task> {
        let mut plan = Plan::new(self.board.units.jmodex.active_page(), self.clock.nanos(1, 0));
        match routine {
            Routine::DrawLine => {
                let [x1, y1, x2, y2, colour] = self.arguments();
                plan.line([x1, y1], [x2, y2], colour as u8);
            }
            Routine::FillBlock => {
                let [x1, y1, x2, y2, colour] = self.arguments();
                plan.fill_block([x1, y1], [x2, y2], colour as u8);
            }
            Routine::DrawBitmap | Routine::TdrawBitmap => {
                let [x, y, width, height] = self.arguments();
                let image = self.pop_far();
                // An image lies within one segment.
                let pixels = self
                    .load_bytes(image, (usize::from(width) * usize::from(height)).min(0x1_0000));
                plan.bitmap([x, y], width, &pixels, routine == Routine::TdrawBitmap);
            }
            Routine::Gprintc | Routine::Tgprintc | Routine::PrintStr | Routine::TprintStr => {
                let paper = matches!(routine, Routine::Gprintc | Routine::PrintStr)
                    .then(|| self.pop() as u8);
                let [first, x, y, ink] = self.arguments();
                let text = if matches!(routine, Routine::Gprintc | Routine::Tgprintc) {
                    vec![first as u8]
                } else {
                    let characters = self.pop_far();
                    self.load_until(characters, 0, first.min(LONGEST_TEXT))
                };
                for (column, character) in (0..=u16::MAX).zip(text) {
                    let left = x.wrapping_add(column.wrapping_mul(8));
                    plan.character([left, y], self.modex_glyph(character), ink as u8, paper);
                }
            }
            Routine::CopyPage => {
                let [from, onto] = self.arguments();
                let state = &self.board.units.jmodex;
                plan.copy_page(
                    state.page(from)?,
                    state.page(onto).filter(|_| from != onto)?,
                    state.page_size(),
                );
            }
            Routine::CopyBitmap => {
                let [from, x1, y1, x2, y2, onto, x, y] = self.arguments();
                let state = &self.board.units.jmodex;
                plan.copy_block(state.page(from)?, [x1, y1], [x2, y2], state.page(onto)?, [x, y]);
            }
            _ => return self.call_modex_control(routine, probe),
        }
        Some(Task::Modex(plan.into_job()))
    }

    fn modex_glyph(&self, character: u8) -> [u8; 8] {
        let half = character / 128;
        let font = self.board.units.jmodex.fonts[usize::from(half)];
        let font = font.unwrap_or(rom::FONT_8.plus(u16::from(half) * 128 * 8));
        self.peek(font.plus(u16::from(character % 128) * 8).linear())
    }

    fn call_modex_control<P: Probe>(&mut self, routine: Routine, probe: &mut P) -> Option<Task> {
        self.clock.charge(match routine {
            Routine::SetPoint => 0,
            Routine::ReadPoint => cost::POINT,
            Routine::SetDacRegister => cost::SET_DAC_REGISTER,
            Routine::ClearVgaScreen => cost::CLEAR,
            _ => cost::OTHER_CALL,
        });
        let state = self.board.units.jmodex.clone();
        match routine {
            Routine::SetVgaModex | Routine::SetModex => {
                let size = (routine == Routine::SetVgaModex).then(|| self.arguments());
                let mode = self.pop();
                let set = self.set_mode_x(mode, size, probe).is_some();
                self.cpu.set(Reg::Ax, if set { SUCCESS } else { 0 });
            }
            Routine::ClearVgaScreen => {
                let planes = [self.pop() as u8; 4];
                self.select_planes(ALL_PLANES);
                return Some(Task::Clear {
                    start: state.active_start,
                    words: state.page_size() / 2,
                    planes,
                });
            }
            Routine::SetPoint => self.set_point(probe),
            Routine::ReadPoint => {
                let [x, y] = self.arguments();
                self.clock.spend(PORT_NANOS);
                self.vga.graphics.select_read_map(x as u8 & 3);
                let colour = self.read8(RAM_END + u32::from(state.active_page().offset(x, y)));
                self.cpu.set(Reg::Ax, colour.into());
            }
            Routine::SetDacRegister => {
                let [index, red, green, blue] = self.arguments().map(|word| word as u8);
                self.set_dac(index, [red, green, blue]);
            }
            Routine::GetDacRegister => {
                let (variables, index) = (self.pointer_arguments::<3>(), self.pop() as u8);
                for (variable, level) in variables.into_iter().zip(self.get_dac(index)) {
                    self.store_words(variable, &[level.into()], probe);
                }
            }
            Routine::LoadDacRegisters => {
                let [first, last, sync] = self.arguments();
                let count = usize::from((last as u8).wrapping_sub(first as u8)) + 1;
                let palette = self.pop_far();
                let colours = self.load_bytes(palette, 3 * count).as_chunks().0.to_vec();
                let now = self.clock.now();
                let after = if sync != 0 { self.vga.next_retrace(now) } else { now };
                return Some(Task::Modex(Job::Palette { after, first: first as u8, colours }));
            }
            Routine::ReadDacRegisters => {
                let ([first, last], palette) =
                    (self.arguments().map(|word| word as u8), self.pop_far());
                let colours: Vec<u8> =
                    (first..=last).flat_map(|index| self.get_dac(index)).collect();
                self.store_bytes(palette, &colours, probe);
            }
            Routine::SetActivePage => {
                let number = self.pop();
                let page = state.page(number)?;
                self.board.units.jmodex =
                    State { active: number, active_start: page.start, ..state };
            }
            Routine::SetDisplayPage => {
                let number = self.pop();
                return self.show_modex_page(number, state.scroll);
            }
            Routine::SetWindow => {
                let [number, x, y] = self.arguments();
                state
                    .page(number)
                    .filter(|_| x <= 4 * state.stride - state.visible_width && y <= state.height)?;
                self.vga.attribute.registers[Attribute::PANNING] = x as u8 % 4 * 2;
                return self
                    .show_modex_page(number, Page { start: 0, stride: state.stride }.offset(x, y));
            }
            Routine::GetActivePage => self.cpu.set(Reg::Ax, state.active),
            Routine::GetDisplayPage => self.cpu.set(Reg::Ax, state.shown),
            // The library never updates these.
            Routine::GetXOffset | Routine::GetYOffset => self.cpu.set(Reg::Ax, 0),
            Routine::SyncDisplay => return Some(self.until_retrace()),
            Routine::SetDisplayFont => {
                let (half, font) = (self.pop(), self.pop_far());
                self.board.units.jmodex.fonts[usize::from(half & 1)] = Some(font);
            }
            _ => {}
        }
        None
    }

    fn show_modex_page(&mut self, number: u16, scroll: u16) -> Option<Task> {
        let state = &mut self.board.units.jmodex;
        let start = state.page(number)?.start.wrapping_add(scroll);
        (state.shown, state.scroll) = (number, scroll);
        self.vga.set_start_address(start, self.clock.now());
        Some(self.until_retrace())
    }

    fn until_retrace(&self) -> Task {
        Task::Wait { until: self.vga.next_retrace(self.clock.now()) }
    }
}
