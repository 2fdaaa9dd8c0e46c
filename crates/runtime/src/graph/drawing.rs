//! The routines that draw or read the picture.

use std::sync::Arc as Shared;

use octant_machine::Probe;
use octant_pc::costs::PORT_NANOS;
use octant_pc::vga::{Mix, Packing};
use octant_pc::{Board, Reg};

use super::curves::Arc;
use super::images::{HEADER, Layout};
use super::job::Paint;
use super::pen::{MOST_RUNS, Pen};
use super::settings::Bounds;
use super::{
    ErrorCode, Point, Routine, Session, corner_arguments, costs, point, point_argument, result,
};
use crate::arguments::{load_words, store_words, string_argument, take_words};
use crate::task::Task;

/// As many as fit in a segment.
const MOST_CORNERS: u16 = 0x4000;

pub(super) fn call_drawing<P: Probe>(
    board: &mut Board,
    routine: Routine,
    session: &mut Session,
    probe: &mut P,
) -> Result<Option<Task>, ErrorCode> {
    let mut pen = Pen::new(session, &board.clock);
    let surface = session.device.surface;
    let mut image = Shared::default();
    match routine {
        Routine::PutPixel => {
            let (colour, at) =
                (board.pop() as u8 & session.device.max_colour, point_argument(board));
            if pen.clip.contains(at) {
                let [x, y] = session.settings.on_screen(at).map(|coordinate| coordinate as u16);
                board.spend_drawing(board.clock.nanos(costs::PIXEL, 2) + 3 * PORT_NANOS, probe);
                board.plot(surface, x, y, colour, Mix::Copy, probe);
            }
            return Ok(None);
        }
        Routine::GetPixel => {
            let at = point_argument(board);
            board.clock.spend(board.clock.nanos(costs::PIXEL, 4) + 4 * PORT_NANOS);
            board.cpu.set(Reg::Ax, graph_pixel(board, session, at).into());
            return Ok(None);
        }
        Routine::ImageSize => {
            let layout = Layout::new(surface, Bounds::between(corner_arguments(board)));
            board.cpu.set(Reg::Ax, layout.map_or(0, |layout| layout.size() as u16));
            return layout.map(|_| None).ok_or(result::ERROR);
        }
        Routine::GetImage => return get_image(board, session, probe).map(|()| None),
        Routine::ClearDevice => {
            session.settings.position = [0, 0];
            let pixels = u32::from(surface.width) * u32::from(surface.height);
            let offsets = match surface.packing {
                Packing::Bytes => pixels / 4,
                Packing::Planar => pixels / 8,
                Packing::CgaColour | Packing::CgaMono => 0x4000,
            };
            return Ok(Some(Task::Clear {
                start: surface.start,
                words: offsets / 2,
                planes: [0; 4],
            }));
        }
        Routine::PutImage => image = put_image(board, session, &mut pen)?,
        Routine::FloodFill => {
            let (border, seed) =
                (board.pop() as u8 & session.device.max_colour, point_argument(board));
            pen.flood(seed, |at| graph_pixel(board, session, at) == border);
        }
        Routine::OutText | Routine::OutTextXY => {
            let text = string_argument(board);
            let at = if routine == Routine::OutText {
                session.settings.position
            } else {
                point_argument(board)
            };
            let advance = pen.text(at, &text);
            if routine == Routine::OutText {
                session.settings.move_by([advance, 0]);
            }
        }
        Routine::Arc
        | Routine::Circle
        | Routine::Ellipse
        | Routine::FillEllipse
        | Routine::PieSlice
        | Routine::Sector => {
            session.settings.arc = plan_curve(board, routine, &mut pen);
        }
        _ => {
            plan_straight(board, routine, &mut pen);
            session.settings.position = pen.settings.position;
        }
    }
    let job = pen.into_job(image);
    if job.is_none() {
        board.unsupported(format!("a figure of more than {MOST_RUNS} pixels"));
    }
    Ok(job.map(Task::Graph))
}

/// 0 off the screen.
fn graph_pixel(board: &Board, Session { device, settings }: &Session, at: Point) -> u8 {
    let at @ [x, y] = settings.on_screen(at);
    if Bounds::of(device).contains(at) {
        board.vga.pixel(device.surface, x as u16, y as u16)
    } else {
        0
    }
}

fn plan_straight(board: &mut Board, routine: Routine, pen: &mut Pen) {
    let from = pen.settings.position;
    match routine {
        Routine::Line => pen.polyline(&corner_arguments(board), pen.styled()),
        Routine::LineTo | Routine::LineRel => {
            if routine == Routine::LineTo {
                pen.settings.position = [0, 0];
            }
            pen.settings.move_by(point_argument(board));
            pen.line(from, pen.settings.position, pen.styled());
        }
        Routine::Rectangle => pen.rectangle(Bounds::between(corner_arguments(board))),
        Routine::Bar => pen.bar(Bounds::between(corner_arguments(board))),
        Routine::Bar3D => {
            let [depth, top] = take_words(board);
            pen.bar_3d(Bounds::between(corner_arguments(board)), depth.into(), top as u8 != 0);
        }
        Routine::DrawPoly | Routine::FillPoly => {
            let (array, count) = (board.pop_far(), board.pop().min(MOST_CORNERS));
            let corners: Vec<Point> = (0..count)
                .map(|at| load_words(board, array.plus(4 * at)))
                .map(|[x, y]| point(x, y))
                .collect();
            if routine == Routine::FillPoly {
                pen.fill_polygon(&corners);
            } else {
                pen.polyline(&corners, pen.styled());
            }
        }
        Routine::ClearViewPort => {
            let Bounds { first, last } = pen.settings.viewport;
            for y in 0..=last[1] - first[1] {
                pen.paint_row(
                    y,
                    0..=last[0] - first[0],
                    Paint::Pattern { bits: 0, colour: 0 },
                    Mix::Copy,
                );
            }
            pen.settings.position = [0, 0];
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
    let mut angles = if matches!(routine, Routine::Circle | Routine::FillEllipse) {
        [0, 360]
    } else {
        take_words(board)
    };
    let is_sector = matches!(routine, Routine::PieSlice | Routine::Sector);
    if is_sector {
        angles.sort_unstable();
    }
    let arc = Arc::new(point_argument(board), radii, angles);
    match routine {
        Routine::FillEllipse => pen.fill_arc(arc),
        _ if is_sector => pen.sector(arc),
        _ => pen.arc(arc),
    }
    arc.centre_and_ends()
}

fn get_image<P: Probe>(
    board: &mut Board,
    session: &Session,
    probe: &mut P,
) -> Result<(), ErrorCode> {
    let (buffer, bounds) = (board.pop_far(), Bounds::between(corner_arguments(board)));
    let layout = Layout::new(session.device.surface, bounds).ok_or(result::ERROR)?;
    let places = bounds.along(1).flat_map(|y| bounds.along(0).map(move |x| [x, y]));
    let data = layout.pack(places.map(|at| graph_pixel(board, session, at)));
    board.clock.charge(layout.height as u32 * costs::ROW);
    board.clock.spend(data.len() as u32 * board.clock.nanos(costs::BYTE, 1));
    store_words(board, buffer, &[layout.width, layout.height].map(|size| (size - 1) as u16), probe);
    board.store_bytes(buffer.plus(HEADER), &data, probe);
    Ok(())
}

/// An image is cut off at the bottom of the screen, and not drawn at all if it crosses
/// another edge. The viewport does not clip it.
fn put_image(
    board: &mut Board,
    Session { device, settings }: &Session,
    pen: &mut Pen,
) -> Result<Shared<[u8]>, ErrorCode> {
    const NOT_PUT: u16 = 4;
    let (operation, buffer, [left, top]) = (board.pop(), board.pop_far(), point_argument(board));
    let last = load_words::<2>(board, buffer).map(i32::from);
    let layout =
        Layout::new(device.surface, Bounds { first: [0, 0], last }).ok_or(result::ERROR)?;
    let mix = [Mix::Copy, Mix::Xor, Mix::Or, Mix::And]
        .get(usize::from(operation))
        .map_or(Mix::Copy, |&mix| mix);
    let fits = |y| {
        [left, left + last[0]]
            .into_iter()
            .all(|x| Bounds::of(device).contains(settings.on_screen([x, y])))
    };
    for row in (0..=last[1]).take_while(|row| fits(top + row)) {
        pen.run(
            [left, top + row],
            last[0] + 1,
            Paint::Image(row as u32 * layout.width as u32),
            mix,
        );
    }
    let inverted = if operation == NOT_PUT { device.max_colour } else { 0 };
    let data = board.load_bytes(buffer.plus(HEADER), layout.data_bytes());
    board.clock.spend(data.len() as u32 * board.clock.nanos(1, 1));
    Ok(layout.unpack(&data).map(|colour| colour ^ inverted).collect())
}
