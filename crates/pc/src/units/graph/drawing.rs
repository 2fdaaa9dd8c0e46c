//! The routines that draw or read the picture.

use std::sync::Arc as Shared;

use octant_machine::Probe;

use super::curves::Arc;
use super::images::{HEADER, Layout};
use super::job::Paint;
use super::pen::{MOST_RUNS, Pen};
use super::settings::Bounds;
use super::{Point, Refusal, Routine, Session, point, result};
use crate::costs::{PORT_NANOS, graph as cost};
use crate::units::task::Task;
use crate::vga::{Mix, Packing};
use crate::{Pc, Reg};

/// As many as fit in a segment.
const MOST_CORNERS: u16 = 0x4000;

impl Pc {
    pub(super) fn call_drawing<P: Probe>(
        &mut self,
        routine: Routine,
        session: &mut Session,
        probe: &mut P,
    ) -> Result<Option<Task>, Refusal> {
        let mut pen = Pen::new(session, &self.clock);
        let surface = session.device.surface;
        let mut image = Shared::default();
        match routine {
            Routine::PutPixel => {
                let (colour, at) =
                    (self.pop() as u8 & session.device.max_colour, self.point_argument());
                if pen.clip.contains(at) {
                    let [x, y] = session.settings.on_screen(at).map(|coordinate| coordinate as u16);
                    self.spend_drawing(self.clock.nanos(cost::PIXEL, 2) + 3 * PORT_NANOS, probe);
                    self.plot(surface, x, y, colour, Mix::Copy, probe);
                }
                return Ok(None);
            }
            Routine::GetPixel => {
                let at = self.point_argument();
                self.clock.spend(self.clock.nanos(cost::PIXEL, 4) + 4 * PORT_NANOS);
                self.cpu.set(Reg::Ax, self.graph_pixel(session, at).into());
                return Ok(None);
            }
            Routine::ImageSize => {
                let layout = Layout::new(surface, Bounds::between(self.corner_arguments()));
                self.cpu.set(Reg::Ax, layout.map_or(0, |layout| layout.size() as u16));
                return layout.map(|_| None).ok_or(result::ERROR);
            }
            Routine::GetImage => return self.get_image(session, probe).map(|()| None),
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
            Routine::PutImage => image = self.put_image(session, &mut pen)?,
            Routine::FloodFill => {
                let (border, seed) =
                    (self.pop() as u8 & session.device.max_colour, self.point_argument());
                pen.flood(seed, |at| self.graph_pixel(session, at) == border);
            }
            Routine::OutText | Routine::OutTextXY => {
                let text = self.string_argument();
                let at = if routine == Routine::OutText {
                    session.settings.position
                } else {
                    self.point_argument()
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
                session.settings.arc = self.plan_curve(routine, &mut pen);
            }
            _ => {
                self.plan_straight(routine, &mut pen);
                session.settings.position = pen.settings.position;
            }
        }
        let job = pen.into_job(image);
        if job.is_none() {
            self.unsupported(format!("a figure of more than {MOST_RUNS} pixels"));
        }
        Ok(job.map(Task::Graph))
    }

    /// 0 off the screen.
    fn graph_pixel(&self, Session { device, settings }: &Session, at: Point) -> u8 {
        let at @ [x, y] = settings.on_screen(at);
        if Bounds::of(device).contains(at) {
            self.vga.pixel(device.surface, x as u16, y as u16)
        } else {
            0
        }
    }

    fn plan_straight(&mut self, routine: Routine, pen: &mut Pen) {
        let from = pen.settings.position;
        match routine {
            Routine::Line => pen.polyline(&self.corner_arguments(), pen.styled()),
            Routine::LineTo | Routine::LineRel => {
                if routine == Routine::LineTo {
                    pen.settings.position = [0, 0];
                }
                pen.settings.move_by(self.point_argument());
                pen.line(from, pen.settings.position, pen.styled());
            }
            Routine::Rectangle => pen.rectangle(Bounds::between(self.corner_arguments())),
            Routine::Bar => pen.bar(Bounds::between(self.corner_arguments())),
            Routine::Bar3D => {
                let [depth, top] = self.arguments();
                pen.bar_3d(Bounds::between(self.corner_arguments()), depth.into(), top as u8 != 0);
            }
            Routine::DrawPoly | Routine::FillPoly => {
                let (array, count) = (self.pop_far(), self.pop().min(MOST_CORNERS));
                let corners: Vec<Point> = (0..count)
                    .map(|at| self.load_words(array.plus(4 * at)))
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
    fn plan_curve(&mut self, routine: Routine, pen: &mut Pen) -> [Point; 3] {
        let radii = if matches!(routine, Routine::Arc | Routine::Circle | Routine::PieSlice) {
            let (radius, [height, width]) = (self.pop(), pen.settings.aspect.map(u32::from));
            [radius, (u32::from(radius) * height / width) as u16]
        } else {
            self.arguments()
        };
        let mut angles = if matches!(routine, Routine::Circle | Routine::FillEllipse) {
            [0, 360]
        } else {
            self.arguments()
        };
        let is_sector = matches!(routine, Routine::PieSlice | Routine::Sector);
        if is_sector {
            angles.sort_unstable();
        }
        let arc = Arc::new(self.point_argument(), radii, angles);
        match routine {
            Routine::FillEllipse => pen.fill_arc(arc),
            _ if is_sector => pen.sector(arc),
            _ => pen.arc(arc),
        }
        arc.landmarks()
    }

    fn get_image<P: Probe>(&mut self, session: &Session, probe: &mut P) -> Result<(), Refusal> {
        let (buffer, bounds) = (self.pop_far(), Bounds::between(self.corner_arguments()));
        let layout = Layout::new(session.device.surface, bounds).ok_or(result::ERROR)?;
        let places = bounds.along(1).flat_map(|y| bounds.along(0).map(move |x| [x, y]));
        let data = layout.pack(places.map(|at| self.graph_pixel(session, at)));
        self.clock.charge(layout.height as u32 * cost::ROW);
        self.clock.spend(data.len() as u32 * self.clock.nanos(cost::BYTE, 1));
        self.store_words(
            buffer,
            &[layout.width, layout.height].map(|size| (size - 1) as u16),
            probe,
        );
        self.store_bytes(buffer.plus(HEADER), &data, probe);
        Ok(())
    }

    /// An image is cut off at the bottom of the screen, and not drawn at all if it crosses
    /// another edge. The viewport does not clip it.
    fn put_image(
        &mut self,
        Session { device, settings }: &Session,
        pen: &mut Pen,
    ) -> Result<Shared<[u8]>, Refusal> {
        const NOT_PUT: u16 = 4;
        let (operation, buffer, [left, top]) = (self.pop(), self.pop_far(), self.point_argument());
        let last = self.load_words::<2>(buffer).map(i32::from);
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
        let data = self.load_bytes(buffer.plus(HEADER), layout.data_bytes());
        self.clock.spend(data.len() as u32 * self.clock.nanos(1, 1));
        Ok(layout.unpack(&data).map(|colour| colour ^ inverted).collect())
    }
}
