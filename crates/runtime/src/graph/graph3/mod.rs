//! The unit Graph3: Turbo Pascal 3's graphics for the CGA, its extended graphics and its turtle.

mod figures;
mod turtle;

use std::sync::Arc;

use octant_machine::Probe;
use octant_pc::vga::{Mix, Packing};
use octant_pc::{Board, Reg, bios};

use super::device::Device;
use super::images::Layout;
use super::pen::Pen;
use super::settings::{Bounds, Settings};
use super::{Point, corner_arguments, costs, point_argument};
use crate::arguments::{load_words, store_words, take_words};
use crate::task::Task;
use crate::task::figure::Paint;
use turtle::Turtle;

routines!(Routine:
    GraphMode, GraphColorMode, HiRes, HiResColor, Palette, GraphBackground, GraphWindow, Plot, Draw,
    ColorTable, Arc, Circle, GetPic, PutPic, GetDotColor, FillScreen, FillShape, FillPattern,
    Pattern, Back, ClearScreen, Forwd, Heading, HideTurtle, Home, NoWrap, PenDown, PenUp,
    SetHeading, SetPenColor, SetPosition, ShowTurtle, TurnLeft, TurnRight, TurtleDelay,
    TurtleWindow, TurtleThere, Wrap, Xcor, Ycor,
);

/// A picture's buffer begins with its bits for a pixel, its width and its height, as words.
const PICTURE_HEADER: u16 = 6;
/// The intensity bit of the CGA's colour register.
const BRIGHT: u8 = 0x10;

#[derive(Clone, Hash)]
pub(crate) struct State {
    /// On the screen. `None` is all of it.
    window: Option<Bounds>,
    /// What a negative colour turns each colour into.
    table: [u8; 4],
    pattern: [u8; 8],
    /// The CGA's colour register: the background, and [`BRIGHT`].
    colours: u8,
    turtle: Turtle,
}

impl Default for State {
    fn default() -> Self {
        Self {
            window: None,
            table: [0, 1, 2, 3],
            pattern: [0xFF; 8],
            colours: 0,
            turtle: Turtle::default(),
        }
    }
}

fn integer(board: &mut Board) -> i32 {
    (board.pop() as i16).into()
}

impl State {
    pub(crate) fn call<P: Probe>(
        &mut self,
        board: &mut Board,
        routine: Routine,
        probe: &mut P,
    ) -> Option<Task> {
        board.spend(costs::CALL, 1);
        match routine {
            Routine::GraphColorMode => self.set_mode(board, 4, probe),
            Routine::GraphMode => self.set_mode(board, 5, probe),
            Routine::HiRes => self.set_mode(board, 6, probe),
            Routine::HiResColor => {
                // As on the CGA. A VGA's BIOS would colour the background instead.
                let colour = bios::ega_200_attributes()[usize::from(board.pop() & 15)];
                if bios::video_mode(board) == 6 {
                    board.vga.attribute.registers[1] = colour;
                }
            }
            Routine::Palette => {
                // In black and white there is only the dim palette and the bright one.
                let (number, is_colour) = (board.pop(), bios::video_mode(board) != 5);
                let is_bright = number >= if is_colour { 2 } else { 1 };
                bios::select_cga_colours(board, true, u8::from(is_colour) & number as u8);
                self.set_colours(
                    board,
                    self.colours & !BRIGHT | if is_bright { BRIGHT } else { 0 },
                );
            }
            Routine::GraphBackground => {
                let colour = board.pop() as u8 & 15;
                self.set_colours(board, self.colours & BRIGHT | colour);
            }
            Routine::ColorTable => self.table = take_words(board).map(|colour| colour as u8),
            Routine::Pattern => {
                let pattern = board.pop_far();
                self.pattern = board.peek(pattern.linear());
            }
            _ => return self.call_drawing(board, routine, probe),
        }
        None
    }

    fn set_mode<P: Probe>(&mut self, board: &mut Board, number: u8, probe: &mut P) {
        bios::set_video_mode(board, number, probe);
        bios::select_cga_colours(board, true, 0);
        self.set_colours(board, 0);
        self.window = None;
        self.turtle.reset();
    }

    fn set_colours(&mut self, board: &mut Board, colours: u8) {
        self.colours = colours;
        if bios::video_mode(board) != 6 {
            bios::select_cga_colours(board, false, colours);
        }
    }

    /// In a text mode it can reach nothing.
    fn pen(&self, board: &Board) -> Pen {
        let surface = bios::surface(board, 0);
        let device = surface.map_or_else(Device::default, Device::on);
        let mut settings = Settings::new(&device);
        let screen = settings.viewport;
        let Bounds { first, last } = self.window.unwrap_or(screen);
        let last = [0, 1]
            .map(|axis| if surface.is_some() { last[axis].min(screen.last[axis]) } else { -1 });
        settings.viewport = Bounds { first, last };
        Pen::new(&device, &settings, board.model)
    }

    fn paint(&self, pen: &Pen, colour: i32, bits: u8) -> Paint {
        let table = if colour < 0 { self.table } else { [colour as u8; 4] };
        Paint::Recolour { bits, table: table.map(|colour| colour & pen.max_colour) }
    }

    fn call_drawing<P: Probe>(
        &mut self,
        board: &mut Board,
        routine: Routine,
        probe: &mut P,
    ) -> Option<Task> {
        let mut pen = self.pen(board);
        let (surface, settings) = (pen.surface, pen.settings);
        let pixel = |board: &Board, at| {
            let [x, y] = settings.on_screen(at).map(|coordinate| coordinate as u16);
            board.vga.pixel(surface, x, y)
        };
        let mut image = Arc::default();
        match routine {
            Routine::Plot | Routine::Draw | Routine::Circle | Routine::Arc => {
                let paint = self.paint(&pen, integer(board), 0xFF);
                for at in self.figure(board, routine) {
                    pen.plot(at, paint, Mix::Copy);
                }
            }
            Routine::GetDotColor => {
                let at = point_argument(board);
                let colour = if pen.clip.contains(at) { pixel(board, at).into() } else { u16::MAX };
                board.cpu.set(Reg::Ax, colour);
                pen.charge(costs::CGA_PIXEL, 1);
            }
            Routine::FillScreen => {
                let paint = self.paint(&pen, integer(board), 0xFF);
                pen.paint_area(pen.clip, |_| paint);
            }
            Routine::FillPattern => {
                let (colour, area) = (integer(board), Bounds::between(corner_arguments(board)));
                // The pattern's last row is at the bottom, and its first column at the left.
                let shift = settings.on_screen(area.first)[0].rem_euclid(8) as u32;
                let rows =
                    self.pattern.map(|bits| self.paint(&pen, colour, bits.rotate_right(shift)));
                pen.paint_area(area, |y| rows[7 - (area.last[1] - y) as usize % 8]);
            }
            Routine::FillShape => {
                let limits @ [fill, _] =
                    take_words(board).map(|colour| colour as u8 & pen.max_colour);
                pen.settings.fill_colour = fill;
                pen.flood(
                    point_argument(board),
                    |colour| limits.contains(&colour),
                    |at| pixel(board, at),
                );
            }
            Routine::GetPic => {
                let (area, buffer) = (Bounds::between(corner_arguments(board)), board.pop_far());
                let layout = picture_layout(&pen, area)?;
                let places = area.along(1).rev().flat_map(|y| area.along(0).map(move |x| [x, y]));
                let data = layout.pack(places.map(|at| pixel(board, at)));
                let header = [surface.bits_per_pixel() as usize, layout.width, layout.height];
                store_words(board, buffer, &header.map(|word| word as u16), probe);
                board.store_bytes(buffer.plus(PICTURE_HEADER), &data, probe);
                pen.charge(costs::CLEAR_BYTE, data.len() as u32);
            }
            Routine::PutPic => image = self.put_picture(board, &mut pen)?,
            _ => self.call_turtle(board, routine, &mut pen),
        }
        pen.into_task(board, image)
    }

    fn figure(&self, board: &mut Board, routine: Routine) -> Vec<Point> {
        match routine {
            Routine::Plot => vec![point_argument(board)],
            Routine::Draw => figures::line(corner_arguments(board)).collect(),
            Routine::Circle => {
                let radius = integer(board);
                figures::circle(point_argument(board), radius)
            }
            _ => {
                let (radius, angle) = (integer(board), integer(board));
                figures::arc(point_argument(board), self.turtle.heading, angle, radius)
            }
        }
    }

    /// A picture's rows go up from its lower left corner, and through the colour table.
    fn put_picture(&self, board: &mut Board, pen: &mut Pen) -> Option<Arc<[u8]>> {
        let ([left, bottom], buffer) = (point_argument(board), board.pop_far());
        let [_, width @ 1..=0xFFFF, height @ 1..=0xFFFF] = load_words(board, buffer).map(i32::from)
        else {
            return None;
        };
        let area = Bounds { first: [left, bottom - height + 1], last: [left + width - 1, bottom] };
        let layout = picture_layout(pen, area)?;
        let hidden = pen.visible(0, area.along(0)).start() - left;
        pen.paint_area(area, |y| Paint::Image(((bottom - y) * width + hidden) as u32));
        let data = board.load_bytes(buffer.plus(PICTURE_HEADER), layout.data_bytes());
        Some(
            layout
                .unpack(&data)
                .map(|colour| self.table[usize::from(colour)] & pen.max_colour)
                .collect(),
        )
    }
}

/// `None` outside the CGA's modes.
fn picture_layout(pen: &Pen, area: Bounds) -> Option<Layout> {
    let is_cga = matches!(pen.surface.packing, Packing::CgaColour | Packing::CgaMono);
    Layout::new(&Device::on(pen.surface), area).filter(|_| is_cga)
}

impl Pen {
    fn plot(&mut self, at: Point, paint: Paint, mix: Mix) {
        self.charge(costs::CGA_PIXEL, 1);
        if self.clip.contains(at) {
            self.run(at, 1, paint, mix, 0);
        }
    }

    fn paint_area(&mut self, area: Bounds, paint_of_row: impl Fn(i32) -> Paint) {
        for y in self.visible(1, area.along(1)) {
            self.charge(costs::ROW, 1);
            self.paint_row(y, area.along(0), paint_of_row(y), self.eighth(costs::GET_BYTE));
        }
    }
}
