//! How each real type is stored. Any of them fits an [`Extended`].

use octant_pc::fpu::{Alu, Extended};

use super::Real;
use crate::arithmetic::checked;
use crate::fault::Fault;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RealFormat {
    Real,
    Single,
    Double,
    Extended,
    Comp,
}

impl RealFormat {
    #[inline]
    pub const fn size(self) -> u16 {
        match self {
            Self::Single => 4,
            Self::Real => 6,
            Self::Double | Self::Comp => 8,
            Self::Extended => 10,
        }
    }

    /// Reads the first [`size`](Self::size) bytes.
    #[inline(always)]
    pub fn decode(self, bytes: [u8; 10]) -> Extended {
        let [low @ .., _, _] = bytes;
        let [a, b, c, d, e, f, ..] = low;
        match self {
            Self::Real => Real::from_bytes([a, b, c, d, e, f]).to_extended(),
            Self::Single => Extended::from_single(u32::from_le_bytes([a, b, c, d])),
            Self::Double => Extended::from_double(u64::from_le_bytes(low)),
            Self::Comp => Extended::from_integer(i64::from_le_bytes(low)),
            Self::Extended => Extended::from_bytes(bytes),
        }
    }

    /// A constant in the first [`size`](Self::size) bytes, then zeros.
    pub fn encode(self, value: Extended) -> Result<[u8; 10], Fault> {
        self.store(&mut Alu::default(), value)
    }

    /// The same at run time, under the program's control word.
    #[inline(always)]
    pub fn store(self, alu: &mut Alu, value: Extended) -> Result<[u8; 10], Fault> {
        let mut bytes = [0; 10];
        let mut put = |part: &[u8]| bytes[..part.len()].copy_from_slice(part);
        match self {
            Self::Real => put(&Real::from_extended(value)?.to_bytes()),
            Self::Single => put(&alu.single(value).to_le_bytes()),
            Self::Double => put(&alu.double(value).to_le_bytes()),
            Self::Comp => {
                put(&alu.integer(value, 64, false).ok_or(Fault::InvalidReal)?.to_le_bytes())
            }
            Self::Extended => put(&value.to_bytes()),
        }
        checked(alu, bytes)
    }
}
