//! The time of code that is counted and not run, such as a routine of Turbo Pascal's library.

use super::{Access, Addressing, Form, Instruction, MODELS, Model, Repeated};
use crate::address::Size;

/// The sorts of instruction that a [`Mix`] counts. Each is timed as one typical member.
#[derive(Clone, Copy, Debug)]
pub enum Class {
    /// Of one byte: `inc`, `xchg`, `cld`.
    Short,
    /// A move or arithmetic between registers.
    Register,
    /// The same with a constant.
    Constant,
    /// With an operand in memory.
    Memory,
    Shift,
    /// A bit of a shift by CL.
    ShiftedBit,
    /// `rcl` or `rcr` by one.
    Carry,
    Multiply,
    Divide,
    /// A push or a pop.
    Stack,
    /// A conditional jump that is not taken.
    Branch,
    Jump,
    Loop,
    /// A call or a return.
    Near,
    /// The same between segments, or an interrupt.
    Far,
    /// `lods` or `stos`.
    Text,
    /// An element under `rep movs`.
    Moved,
    Port,
    /// What video memory adds to an access.
    VideoRead,
    VideoWrite,
}

impl Class {
    const fn nanos(self, model: &Model) -> u32 {
        const fn plain(model: &Model, form: Form, length: u8) -> u32 {
            model.instruction(Instruction::new(form, length))
        }
        const fn mean(model: &Model, forms: [Form; 2], length: u8) -> u32 {
            plain(model, forms[0], length).midpoint(plain(model, forms[1], length))
        }
        match self {
            Self::Short => plain(model, Form::Arithmetic, 1),
            Self::Register => plain(model, Form::Arithmetic, 2),
            Self::Constant => plain(model, Form::Arithmetic, 3),
            Self::Memory => model.instruction(Instruction {
                access: Access::Read,
                addressing: Addressing::OneRegister,
                ..Instruction::new(Form::Arithmetic, 3)
            }),
            Self::Shift => plain(model, Form::ShiftOnce, 2),
            Self::ShiftedBit => model.shifted_bit(),
            Self::Carry => plain(model, Form::RotateCarryOnce, 2),
            Self::Multiply => plain(model, Form::Multiply16, 2),
            Self::Divide => plain(model, Form::Divide16, 2),
            Self::Stack => mean(model, [Form::Push, Form::Pop], 1),
            Self::Branch => plain(model, Form::Branch, 2),
            Self::Jump => plain(model, Form::Jump, 2),
            Self::Loop => plain(model, Form::LoopTaken, 2),
            Self::Near => mean(model, [Form::Call, Form::Return], 2),
            Self::Far => mean(model, [Form::CallFar, Form::ReturnFar], 4),
            Self::Text => mean(model, [Form::LoadString, Form::StoreString], 1),
            Self::Moved => model.repeated(Repeated::Move, Size::Byte),
            Self::Port => plain(model, Form::Out, 1) + model.library.port_nanos,
            Self::VideoRead => model.video.read(Size::Byte),
            Self::VideoWrite => model.video.write(Size::Byte),
        }
    }
}

/// So many instructions of each [`Class`], held as their nanoseconds on each model.
#[derive(Clone, Copy, Debug)]
pub struct Mix([u32; MODELS.len()]);

impl Mix {
    /// [`mix!`](crate::mix) is the short way to call it.
    pub const fn of(counts: &[(f64, Class)]) -> Self {
        let (mut times, mut column) = ([0; MODELS.len()], 0);
        while column < MODELS.len() {
            let (model, mut sum, mut at) = (&MODELS[column], 0.0, 0);
            while at < counts.len() {
                sum += counts[at].0 * counts[at].1.nanos(model) as f64;
                at += 1;
            }
            times[model.column] = (sum * model.library.percent as f64 / 100.0) as u32;
            column += 1;
        }
        Self(times)
    }
}

impl Model {
    #[inline]
    pub fn time(&self, mix: Mix) -> u32 {
        mix.0[self.column]
    }
}

/// A [`Mix`](crate::timing::Mix), as in `mix!(12 Register, 0.5 Jump)`.
#[macro_export]
macro_rules! mix {
    ($($count:literal $class:ident),* $(,)?) => {
        $crate::timing::Mix::of(&[$(($count as f64, $crate::timing::Class::$class)),*])
    };
}
