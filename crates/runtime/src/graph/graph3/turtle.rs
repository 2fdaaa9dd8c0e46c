//! The turtle. Its home is the middle of the window, and its y goes up.

use octant_pc::vga::Mix;
use octant_pc::{Board, Reg};

use super::{Routine, State, figures, integer};
use crate::graph::pen::Pen;
use crate::graph::settings::Bounds;
use crate::graph::{Point, corner_arguments, point_argument};
use crate::task::figure::Paint;

/// The turtle keeps its place in these parts of a pixel.
const PARTS: f64 = 65536.0;
/// The corners of the triangle that shows it, to its right and ahead of it.
const SHAPE: [[f64; 2]; 3] = [[0.0, 7.0], [5.0, -1.0], [-5.0, -1.0]];

#[derive(Clone, Hash)]
pub(super) struct Turtle {
    place: [i32; 2],
    /// In degrees, clockwise from north.
    pub heading: i32,
    colour: i32,
    pen_is_down: bool,
    is_shown: bool,
    wraps: bool,
    delay_millis: u32,
}

impl Default for Turtle {
    fn default() -> Self {
        Self {
            place: [0, 0],
            heading: 0,
            colour: 3,
            pen_is_down: true,
            is_shown: false,
            wraps: false,
            delay_millis: 0,
        }
    }
}

/// From the turtle's coordinates to the window's.
fn in_window(window: Bounds, [x, y]: Point) -> Point {
    [window.last[0] / 2 + x, window.last[1] / 2 - y]
}

fn wrapped(window: Bounds, at: Point) -> Point {
    [0, 1].map(|axis| at[axis].rem_euclid((window.last[axis] + 1).max(1)))
}

impl Turtle {
    /// After a change of mode.
    pub fn reset(&mut self) {
        self.go_home();
        self.is_shown = false;
    }

    fn go_home(&mut self) {
        (self.place, self.heading) = ([0, 0], 0);
    }

    /// How far east and north a step takes it.
    fn direction(&self) -> [f64; 2] {
        libm::sincos(f64::from(self.heading).to_radians()).into()
    }

    fn position(&self) -> Point {
        self.place.map(|parts| parts.wrapping_add(0x8000) >> 16)
    }

    /// Shows it or takes it away, by exclusive or.
    fn toggle(&self, pen: &mut Pen) {
        let ([east, north], [x, y]) = (self.direction(), self.position());
        let corners = SHAPE.map(|[right, ahead]| {
            let offset = [ahead * east + right * north, ahead * north - right * east];
            in_window(pen.clip, [x + offset[0].round() as i32, y + offset[1].round() as i32])
        });
        let paint = Paint::Pattern { bits: 0xFF, colour: pen.max_colour };
        for side in (0..3).filter(|_| self.is_shown) {
            for at in figures::line([corners[side], corners[(side + 1) % 3]]).skip(1) {
                pen.plot(at, paint, Mix::Xor);
            }
        }
    }

    fn walk(&mut self, pen: &mut Pen, distance: i32, paint: Paint) {
        let from = self.position();
        for (parts, step) in self.direction().into_iter().zip(&mut self.place) {
            *step = step.wrapping_add((parts * PARTS * f64::from(distance)).round() as i32);
        }
        let ends = [from, self.position()].map(|end| in_window(pen.clip, end));
        for at in figures::line(ends).filter(|_| self.pen_is_down) {
            pen.plot(if self.wraps { wrapped(pen.clip, at) } else { at }, paint, Mix::Copy);
        }
        pen.wait(self.delay_millis.saturating_mul(1_000_000));
    }

    fn wrap_into(&mut self, window: Bounds) {
        let at = in_window(window, self.position());
        let inside = wrapped(window, at);
        for (axis, sign) in [(0, 1), (1, -1)] {
            self.place[axis] =
                self.place[axis].wrapping_add((sign * (inside[axis] - at[axis])) << 16);
        }
    }
}

impl State {
    pub(super) fn call_turtle(&mut self, board: &mut Board, routine: Routine, pen: &mut Pen) {
        let paint = self.paint(pen, self.turtle.colour, 0xFF);
        let turtle = &mut self.turtle;
        let mut answer = |value: i32| board.cpu.set(Reg::Ax, value as u16);
        match routine {
            Routine::Xcor => answer(turtle.position()[0]),
            Routine::Ycor => answer(turtle.position()[1]),
            Routine::Heading => answer(turtle.heading),
            Routine::TurtleThere => answer(
                (turtle.is_shown && pen.clip.contains(in_window(pen.clip, turtle.position())))
                    .into(),
            ),
            Routine::PenDown | Routine::PenUp => turtle.pen_is_down = routine == Routine::PenDown,
            Routine::SetPenColor => turtle.colour = integer(board),
            Routine::TurtleDelay => turtle.delay_millis = integer(board).max(0) as u32,
            Routine::GraphWindow | Routine::TurtleWindow => {
                let [a, b] = corner_arguments(board);
                let first = [0, 1].map(|axis| a[axis] - (b[axis] - 1) / 2);
                let last = [0, 1].map(|axis| first[axis] + b[axis] - 1);
                let Bounds { first, last } = Bounds::between(if routine == Routine::GraphWindow {
                    [a, b]
                } else {
                    [first, last]
                });
                turtle.toggle(pen);
                turtle.go_home();
                self.window = Some(Bounds { first: first.map(|at| at.max(0)), last });
                let Pen { settings, clip, .. } = self.pen(board);
                (pen.settings, pen.clip) = (settings, clip);
                self.turtle.toggle(pen);
            }
            _ => {
                turtle.toggle(pen);
                turtle.change(board, routine, pen, paint);
                if turtle.wraps {
                    turtle.wrap_into(pen.clip);
                }
                turtle.heading = turtle.heading.rem_euclid(360);
                turtle.toggle(pen);
            }
        }
    }
}

impl Turtle {
    /// The routines after which it may look different.
    fn change(&mut self, board: &mut Board, routine: Routine, pen: &mut Pen, paint: Paint) {
        match routine {
            Routine::Forwd => self.walk(pen, integer(board), paint),
            Routine::Back => self.walk(pen, -integer(board), paint),
            Routine::TurnLeft => self.heading -= integer(board),
            Routine::TurnRight => self.heading += integer(board),
            Routine::SetHeading => self.heading = integer(board),
            Routine::SetPosition => {
                let to = point_argument(board);
                if self.wraps || pen.clip.contains(in_window(pen.clip, to)) {
                    self.place = to.map(|pixels| pixels << 16);
                }
            }
            Routine::Home => self.go_home(),
            Routine::ClearScreen => {
                pen.paint_area(pen.clip, |_| Paint::Pattern { bits: 0, colour: 0 });
                self.go_home();
            }
            Routine::Wrap | Routine::NoWrap => self.wraps = routine == Routine::Wrap,
            _ => self.is_shown = routine == Routine::ShowTurtle,
        }
    }
}
