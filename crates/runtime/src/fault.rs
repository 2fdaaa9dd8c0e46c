//! Turbo Pascal's runtime errors.

use octant_pc::Pc;

/// Why a program stops with a runtime error. Several causes share a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fault {
    DivisionByZero,
    Range,
    StackOverflow,
    RealOverflow,
    NegativeRoot,
    LogarithmDomain,
    OutsideLongint,
    InvalidReal,
    ObjectNotInitialised,
    ArithmeticOverflow,
    /// Raised by number: `RunError`, the heap, or a failed input or output.
    Number(u16),
}

impl Fault {
    pub fn number(self) -> u16 {
        match self {
            Self::DivisionByZero => 200,
            Self::Range => 201,
            Self::StackOverflow => 202,
            Self::RealOverflow => 205,
            Self::NegativeRoot
            | Self::LogarithmDomain
            | Self::OutsideLongint
            | Self::InvalidReal => 207,
            Self::ObjectNotInitialised => 210,
            Self::ArithmeticOverflow => 215,
            Self::Number(number) => number,
        }
    }

    pub fn cause(self) -> &'static str {
        match (self, self.number()) {
            (Self::NegativeRoot, _) => "square root of a negative number",
            (Self::LogarithmDomain, _) => "logarithm of zero or a negative number",
            (Self::OutsideLongint, _) => "the real number does not fit a longint",
            (_, 2) => "file not found",
            (_, 3) => "path not found",
            (_, 4) => "too many open files",
            (_, 5) => "file access denied",
            (_, 6) => "invalid file handle",
            (_, 12) => "invalid file mode",
            (_, 15) => "invalid drive",
            (_, 100) => "read past the end of the file",
            (_, 101) => "the disk is full",
            (_, 102) => "the file has not been assigned a name",
            (_, 103) => "the file is not open",
            (_, 104) => "the file is not open for input",
            (_, 105) => "the file is not open for output",
            (_, 106) => "the text read is not a number",
            (_, 200) => "division by zero",
            (_, 201) => "value out of range",
            (_, 202) => "stack overflow",
            (_, 203) => "the heap is full",
            (_, 204) => "the pointer is not to a block of the heap",
            (_, 205) => "real number too large",
            (_, 206) => "real number too small",
            (_, 207) => "invalid floating-point operation",
            (_, 210) => "virtual method of an object whose constructor has not run",
            (_, 211) => "call of an abstract method",
            (_, 215) => "arithmetic overflow",
            _ => "raised by the program",
        }
    }

    /// Its number and cause in words, with the name of a file that was not found.
    pub fn message(self, pc: &Pc) -> String {
        let message = format!("runtime error {}: {}", self.number(), self.cause());
        match pc.dos.files.disk.missing() {
            name if matches!(self.number(), 2 | 3) && !name.is_empty() => {
                format!("{message}: {name}")
            }
            _ => message,
        }
    }
}
