//! The unit jmodex, which behaves as Matt Pritchard's MODEX library was measured to, down to the
//! map mask that each routine leaves behind.

mod costs;
mod modes;
mod shapes;

use octant_machine::Probe;
use octant_pc::costs::{PORT_NANOS, WIDE_PORT_NANOS};
use octant_pc::map::{RAM_END, rom};
use octant_pc::vga::Attribute;
use octant_pc::{Board, FarPtr, Reg};

use crate::arguments::{pointer_arguments, store_words, take_words};
use crate::task::Task;
use crate::task::modex::{ALL_PLANES, Job, select_planes};
use shapes::{Page, Plan};

routines!(Routine:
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

impl State {
    #[inline]
    pub(super) fn set_point<P: Probe>(&mut self, board: &mut Board, probe: &mut P) {
        let [x, y, colour] = take_words(board);
        let address = RAM_END + u32::from(self.active_page().offset(x, y));
        board.spend_drawing(
            board.clock.nanos(costs::POINT, 1) + PORT_NANOS + WIDE_PORT_NANOS,
            probe,
        );
        select_planes(board, 1 << (x & 3));
        let pixels = board.vga.write(address, colour as u8, None, board.clock.now(), probe);
        board.count_pixels(pixels);
    }

    pub(super) fn call<P: Probe>(
        &mut self,
        board: &mut Board,
        routine: Routine,
        probe: &mut P,
    ) -> Option<Task> {
        let mut plan = Plan::new(self.active_page(), board.model);
        match routine {
            Routine::DrawLine => {
                let [x1, y1, x2, y2, colour] = take_words(board);
                plan.line([x1, y1], [x2, y2], colour as u8);
            }
            Routine::FillBlock => {
                let [x1, y1, x2, y2, colour] = take_words(board);
                plan.fill_block([x1, y1], [x2, y2], colour as u8);
            }
            Routine::DrawBitmap | Routine::TdrawBitmap => {
                let [x, y, width, height] = take_words(board);
                let image = board.pop_far();
                // An image lies within one segment.
                let pixels = board
                    .load_bytes(image, (usize::from(width) * usize::from(height)).min(0x1_0000));
                plan.bitmap([x, y], width, &pixels, routine == Routine::TdrawBitmap);
            }
            Routine::Gprintc | Routine::Tgprintc | Routine::PrintStr | Routine::TprintStr => {
                let paper = matches!(routine, Routine::Gprintc | Routine::PrintStr)
                    .then(|| board.pop() as u8);
                let [first, x, y, ink] = take_words(board);
                let text = if matches!(routine, Routine::Gprintc | Routine::Tgprintc) {
                    vec![first as u8]
                } else {
                    let characters = board.pop_far();
                    board.load_until(characters, 0, first.min(LONGEST_TEXT))
                };
                for (column, character) in (0..=u16::MAX).zip(text) {
                    let left = x.wrapping_add(column.wrapping_mul(8));
                    plan.character([left, y], self.glyph(board, character), ink as u8, paper);
                }
            }
            Routine::CopyPage => {
                let [from, onto] = take_words(board);
                let state = &*self;
                plan.copy_page(
                    state.page(from)?,
                    state.page(onto).filter(|_| from != onto)?,
                    state.page_size(),
                );
            }
            Routine::CopyBitmap => {
                let [from, x1, y1, x2, y2, onto, x, y] = take_words(board);
                let state = &*self;
                plan.copy_block(state.page(from)?, [x1, y1], [x2, y2], state.page(onto)?, [x, y]);
            }
            _ => return self.call_control(board, routine, probe),
        }
        Some(Task::Modex(plan.into_job()))
    }

    fn glyph(&mut self, board: &Board, character: u8) -> [u8; 8] {
        let half = character / 128;
        let font = self.fonts[usize::from(half)];
        let font = font.unwrap_or(rom::FONT_8.plus(u16::from(half) * 128 * 8));
        board.peek(font.plus(u16::from(character % 128) * 8).linear())
    }

    fn call_control<P: Probe>(
        &mut self,
        board: &mut Board,
        routine: Routine,
        probe: &mut P,
    ) -> Option<Task> {
        board.clock.charge(match routine {
            Routine::SetPoint => 0,
            Routine::ReadPoint => costs::POINT,
            Routine::SetDacRegister => costs::SET_DAC_REGISTER,
            Routine::ClearVgaScreen => costs::CLEAR,
            _ => costs::OTHER_CALL,
        });
        let state = self.clone();
        match routine {
            Routine::SetVgaModex | Routine::SetModex => {
                let size = (routine == Routine::SetVgaModex).then(|| take_words(board));
                let mode = board.pop();
                let set = self.set_mode_x(board, mode, size, probe).is_some();
                board.cpu.set(Reg::Ax, if set { SUCCESS } else { 0 });
            }
            Routine::ClearVgaScreen => {
                let planes = [board.pop() as u8; 4];
                select_planes(board, ALL_PLANES);
                return Some(Task::Clear {
                    start: state.active_start.into(),
                    words: state.page_size() / 2,
                    planes,
                });
            }
            Routine::SetPoint => self.set_point(board, probe),
            Routine::ReadPoint => {
                let [x, y] = take_words(board);
                board.clock.spend(PORT_NANOS);
                board.vga.graphics.select_read_map(x as u8 & 3);
                let colour = board.read8(RAM_END + u32::from(state.active_page().offset(x, y)));
                board.cpu.set(Reg::Ax, colour.into());
            }
            Routine::SetDacRegister => {
                let [index, red, green, blue] = take_words(board).map(|word| word as u8);
                board.clock.spend(4 * PORT_NANOS);
                board.vga.dac.set(index, [red, green, blue], board.clock.now());
            }
            Routine::GetDacRegister => {
                let (variables, index) = (pointer_arguments::<3>(board), board.pop() as u8);
                for (variable, level) in variables.into_iter().zip(board.get_dac(index)) {
                    store_words(board, variable, &[level.into()], probe);
                }
            }
            Routine::LoadDacRegisters => {
                let [first, last, sync] = take_words(board);
                let count = usize::from((last as u8).wrapping_sub(first as u8)) + 1;
                let palette = board.pop_far();
                let colours = board.load_bytes(palette, 3 * count).as_chunks().0.to_vec();
                let now = board.clock.now();
                let after = if sync != 0 { board.vga.next_retrace(now) } else { now };
                return Some(Task::Modex(Job::Palette { after, first: first as u8, colours }));
            }
            Routine::ReadDacRegisters => {
                let ([first, last], palette) =
                    (take_words(board).map(|word| word as u8), board.pop_far());
                let colours: Vec<u8> =
                    (first..=last).flat_map(|index| board.get_dac(index)).collect();
                board.store_bytes(palette, &colours, probe);
            }
            Routine::SetActivePage => {
                let number = board.pop();
                let page = state.page(number)?;
                *self = State { active: number, active_start: page.start, ..state };
            }
            Routine::SetDisplayPage => {
                let number = board.pop();
                return self.display_page(board, number, state.scroll);
            }
            Routine::SetWindow => {
                let [number, x, y] = take_words(board);
                state
                    .page(number)
                    .filter(|_| x <= 4 * state.stride - state.visible_width && y <= state.height)?;
                board.vga.attribute.registers[Attribute::PANNING] = x as u8 % 4 * 2;
                return self.display_page(
                    board,
                    number,
                    Page { start: 0, stride: state.stride }.offset(x, y),
                );
            }
            Routine::GetActivePage => board.cpu.set(Reg::Ax, state.active),
            Routine::GetDisplayPage => board.cpu.set(Reg::Ax, state.shown),
            // The library never updates these.
            Routine::GetXOffset | Routine::GetYOffset => board.cpu.set(Reg::Ax, 0),
            Routine::SyncDisplay => return Some(until_retrace(board)),
            Routine::SetDisplayFont => {
                let (half, font) = (board.pop(), board.pop_far());
                self.fonts[usize::from(half & 1)] = Some(font);
            }
            _ => {}
        }
        None
    }

    fn display_page(&mut self, board: &mut Board, number: u16, scroll: u16) -> Option<Task> {
        let state = self;
        let start = state.page(number)?.start.wrapping_add(scroll);
        (state.shown, state.scroll) = (number, scroll);
        board.vga.set_start_address(start, board.clock.now());
        Some(until_retrace(board))
    }
}

fn until_retrace(board: &Board) -> Task {
    Task::Wait { until: board.vga.next_retrace(board.clock.now()) }
}
