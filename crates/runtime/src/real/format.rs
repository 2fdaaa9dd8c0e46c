//! How each real type is stored. Values of the 8087's types are computed as doubles.

use super::{F64_BIAS, F64_FRACTION_BITS, Real};
use crate::fault::Fault;

const EXTENDED_BIAS: i32 = 16383;
const EXTENDED_SIGN: u16 = 0x8000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RealFormat {
    Real,
    Single,
    Double,
    Extended,
    Comp,
}

impl RealFormat {
    pub const fn size(self) -> u16 {
        match self {
            Self::Single => 4,
            Self::Real => 6,
            Self::Double | Self::Comp => 8,
            Self::Extended => 10,
        }
    }

    /// Reads the first [`size`](Self::size) bytes.
    #[inline]
    pub fn decode(self, bytes: [u8; 10]) -> f64 {
        let [low @ .., y, z] = bytes;
        let [a, b, c, d, e, f, ..] = low;
        match self {
            Self::Real => Real::from_bytes([a, b, c, d, e, f]).to_f64(),
            Self::Single => f32::from_le_bytes([a, b, c, d]).into(),
            Self::Double => f64::from_le_bytes(low),
            Self::Comp => i64::from_le_bytes(low) as f64,
            Self::Extended => {
                let top = u16::from_le_bytes([y, z]);
                let exponent = i32::from(top & !EXTENDED_SIGN) - EXTENDED_BIAS - 63;
                let magnitude = libm::ldexp(u64::from_le_bytes(low) as f64, exponent);
                if top & EXTENDED_SIGN == 0 { magnitude } else { -magnitude }
            }
        }
    }

    /// The value in the first [`size`](Self::size) bytes, then zeros.
    #[inline]
    pub fn encode(self, value: f64) -> Result<[u8; 10], Fault> {
        let mut bytes = [0; 10];
        let mut put = |part: &[u8]| bytes[..part.len()].copy_from_slice(part);
        match self {
            Self::Real => put(&Real::from_f64(value)?.to_bytes()),
            Self::Single if (value as f32).is_infinite() => return Err(Fault::RealOverflow),
            Self::Single => put(&(value as f32).to_le_bytes()),
            Self::Double => put(&value.to_le_bytes()),
            Self::Comp if value.abs() > i64::MAX as f64 => return Err(Fault::InvalidReal),
            Self::Comp => put(&(value.round_ties_even() as i64).to_le_bytes()),
            Self::Extended if !value.is_normal() => {}
            Self::Extended => {
                let bits = value.abs().to_bits();
                put(&(bits << (63 - F64_FRACTION_BITS) | 1 << 63).to_le_bytes());
                let exponent = (bits >> F64_FRACTION_BITS) as i32 - F64_BIAS + EXTENDED_BIAS;
                let sign = if value < 0.0 { EXTENDED_SIGN } else { 0 };
                bytes[8..].copy_from_slice(&(exponent as u16 | sign).to_le_bytes());
            }
        }
        Ok(bytes)
    }
}
