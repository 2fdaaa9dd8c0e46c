//! The routines that draw or read the picture.

use std::sync::Arc as Shared;

use octant_machine::Probe;
use octant_pc::vga::{Mix, Packing};
use octant_pc::{Board, Reg};

use super::curves::Arc;
use super::images::{HEADER, Layout};
use super::pen::Pen;
use super::settings::Bounds;
use super::{
    ErrorCode, Outcome, Point, Routine, State, corner_arguments, costs, lines, point,
    point_argument, result,
};
use crate::arguments::{load_words, store_words, string_argument, take_words};
use crate::task::Task;
use crate::task::figure::Paint;

/// As many as fit in a segment.
const MOST_CORNERS: u16 = 0x4000;

impl State {
    pub(super) fn put_pixel<P: Probe>(&self, board: &mut Board, probe: &mut P) -> Option<Task> {
        let Self { device, settings, .. } = self;
        let (colour, at) = (board.pop() as u8 & device.max_colour, point_argument(board));
        if settings.clip(device).contains(at) {
            let [x, y] = settings.on_screen(at).map(|coordinate| coordinate as u16);
            board.spend_drawing(board.model.time(costs::PUT_PIXEL), probe);
            board.plot(device.surface, x, y, colour, Mix::Copy, probe);
        }
        None
    }

    /// Nothing is clipped: a place off the screen is wherever its address leads.
    fn pixel(&self, board: &Board, at: Point) -> u8 {
        let [x, y] = self.settings.on_screen(at).map(|coordinate| coordinate as u16);
        board.vga.pixel(self.device.surface, x, y)
    }

    pub(super) fn call_drawing<P: Probe>(
        &mut self,
        board: &mut Board,
        routine: Routine,
        probe: &mut P,
    ) -> Outcome {
        use Routine::{Circle, Ellipse, FillEllipse, PieSlice, Sector};
        let mut pen = Pen::new(&self.device, &self.settings, board.model);
        let surface = self.device.surface;
        let mut image = Shared::default();
        match routine {
            Routine::GetPixel => {
                let at = point_argument(board);
                board.clock.spend(pen.nanos(costs::GET_PIXEL));
                board.cpu.set(Reg::Ax, self.pixel(board, at).into());
                return Ok(None);
            }
            Routine::ImageSize => {
                let layout = Layout::new(&self.device, Bounds::between(corner_arguments(board)));
                board.cpu.set(Reg::Ax, layout.map_or(0, |layout| layout.size() as u16));
                return Ok(None);
            }
            Routine::GetImage => self.get_image(board, &mut pen, probe)?,
            Routine::ClearDevice => {
                self.settings.move_to([0, 0]);
                let pixels = u32::from(surface.width) * u32::from(surface.height);
                let offsets = match surface.packing {
                    Packing::Bytes => pixels / 4,
                    Packing::Planar => pixels / 8,
                    Packing::CgaColour | Packing::CgaMono => 0x4000,
                };
                let (start, words) = (surface.start.into(), offsets / 2);
                return Ok(Some(Task::Clear { start, words, planes: [0; 4] }));
            }
            Routine::PutImage => image = self.put_image(board, &mut pen)?,
            Routine::FloodFill => {
                let border = board.pop() as u8 & self.device.max_colour;
                pen.flood(
                    point_argument(board),
                    |colour| colour == border,
                    |at| self.pixel(board, at),
                );
            }
            Routine::OutText => {
                let text = string_argument(board);
                if let Some(advance) =
                    self.plan_text(board, &mut pen, self.settings.position, &text)
                {
                    pen.settings.move_by([advance, 0]);
                }
            }
            Routine::OutTextXY => {
                let (text, at) = (string_argument(board), point_argument(board));
                self.plan_text(board, &mut pen, at, &text);
            }
            Routine::Arc | Circle | Ellipse | FillEllipse | PieSlice | Sector => {
                pen.settings.arc = plan_curve(board, routine, &mut pen);
            }
            _ => plan_straight(board, routine, &mut pen),
        }
        self.settings = pen.settings;
        Ok(pen.into_task(board, image))
    }

    fn get_image<P: Probe>(
        &self,
        board: &mut Board,
        pen: &mut Pen,
        probe: &mut P,
    ) -> Result<(), ErrorCode> {
        let (buffer, bounds) = (board.pop_far(), Bounds::between(corner_arguments(board)));
        let layout = Layout::new(&self.device, bounds).ok_or(result::ERROR)?;
        let places = bounds.along(1).flat_map(|y| bounds.along(0).map(move |x| [x, y]));
        let data = layout.pack(places.map(|at| self.pixel(board, at)));
        pen.charge(costs::GET_ROW, layout.height as u32);
        pen.wait(pen.eighth(costs::GET_BYTE).saturating_mul((layout.height * layout.width) as u32));
        let header = [layout.width, layout.height].map(|size| (size - 1) as u16);
        store_words(board, buffer, &header, probe);
        board.store_bytes(buffer.plus(HEADER), &data, probe);
        Ok(())
    }

    /// An image is cut off at the bottom of the screen, and not drawn at all if it crosses
    /// another edge. The viewport does not clip it.
    fn put_image(&self, board: &mut Board, pen: &mut Pen) -> Result<Shared<[u8]>, ErrorCode> {
        const NOT_PUT: u16 = 4;
        let Self { device, settings, .. } = self;
        let (operation, buffer, [left, top]) =
            (board.pop(), board.pop_far(), point_argument(board));
        let last = load_words::<2>(board, buffer).map(i32::from);
        let layout = Layout::new(device, Bounds { first: [0, 0], last }).ok_or(result::ERROR)?;
        let mixes = [Mix::Copy, Mix::Xor, Mix::Or, Mix::And];
        let mix = mixes.get(usize::from(operation)).map_or(Mix::Copy, |&mix| mix);
        let fits = |y| {
            let ends = [left, left + last[0]].map(|x| settings.on_screen([x, y]));
            ends.into_iter().all(|end| Bounds::of(device).contains(end))
        };
        for row in (0..=last[1]).take_while(|row| fits(top + row)) {
            let paint = Paint::Image(row as u32 * layout.width as u32);
            pen.charge(costs::PUT_ROW, 1);
            pen.run([left, top + row], last[0] + 1, paint, mix, pen.eighth(costs::PUT_BYTE));
        }
        let inverted = if operation == NOT_PUT { device.max_colour } else { 0 };
        let data = board.load_bytes(buffer.plus(HEADER), layout.data_bytes());
        Ok(layout.unpack(&data).map(|colour| colour ^ inverted).collect())
    }
}

fn plan_straight(board: &mut Board, routine: Routine, pen: &mut Pen) {
    let from = pen.settings.line_start;
    match routine {
        Routine::Line => pen.polyline(&corner_arguments(board), pen.styled()),
        Routine::LineTo | Routine::LineRel => {
            if routine == Routine::LineTo {
                pen.settings.move_to([0, 0]);
            }
            pen.settings.move_by(point_argument(board));
            pen.line(from, pen.settings.position, pen.styled());
        }
        Routine::Rectangle => pen.rectangle(corner_arguments(board)),
        Routine::Bar => pen.bar(Bounds::between(corner_arguments(board))),
        Routine::Bar3D => {
            let [depth, top] = take_words(board);
            pen.bar_3d(corner_arguments(board), (depth as i16).into(), top as u8 != 0);
        }
        Routine::DrawPoly | Routine::FillPoly => {
            let (array, count) = (board.pop_far(), board.pop().min(MOST_CORNERS));
            let corners = (0..count).map(|at| load_words(board, array.plus(4 * at)));
            let corners: Vec<Point> = corners.map(|[x, y]| point(x, y)).collect();
            if routine == Routine::DrawPoly {
                return pen.outline(&corners, pen.styled());
            }
            let closed = |open: &[Point]| {
                open.iter()
                    .chain(open.first().filter(|&first| open.last() != Some(first)))
                    .copied()
                    .collect()
            };
            let contours: Vec<Vec<Point>> = lines::contours(&corners).map(closed).collect();
            pen.fill_polygon(&contours);
            if pen.settings.colour != 0 {
                contours.iter().for_each(|contour| pen.polyline(contour, pen.styled()));
            }
        }
        Routine::ClearViewPort => {
            let Bounds { first, last } = pen.settings.viewport;
            let (blank, nanos) =
                (Paint::Pattern { bits: 0, colour: 0 }, pen.eighth(costs::CLEAR_BYTE));
            for y in 0..=last[1] - first[1] {
                pen.charge(costs::ROW, 1);
                pen.paint_row(y, 0..=last[0] - first[0], blank, nanos);
            }
            pen.settings.move_to([0, 0]);
        }
        _ => unreachable!("{routine:?} is served before it gets here"),
    }
}

/// Returns what `GetArcCoords` will say.
fn plan_curve(board: &mut Board, routine: Routine, pen: &mut Pen) -> [Point; 3] {
    let radii = if matches!(routine, Routine::Arc | Routine::Circle | Routine::PieSlice) {
        let (radius, [height, width]) = (board.pop(), pen.settings.aspect.map(u32::from));
        [radius, (u32::from(radius) * height / width) as u16]
    } else {
        take_words(board)
    };
    let is_whole = matches!(routine, Routine::Circle | Routine::FillEllipse);
    let angles = if is_whole { [0, 360] } else { take_words(board) };
    let is_sector = matches!(routine, Routine::PieSlice | Routine::Sector);
    let make = if is_sector { Arc::of_sector } else { Arc::new };
    let arc = make(point_argument(board), radii, angles);
    match routine {
        Routine::FillEllipse => pen.fill_ellipse(arc),
        _ if is_sector => pen.sector(arc),
        _ => pen.arc(arc),
    }
    let points @ [centre, ..] = arc.centre_and_ends();
    pen.settings.line_start = centre;
    if arc.is_empty() { pen.settings.arc } else { points }
}
