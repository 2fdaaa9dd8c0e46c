//! POKEY's four noise generators: shift registers that step on every machine cycle.

use std::sync::LazyLock;

/// One period of a generator's output.
pub struct Polynomial(Vec<bool>);

pub static POLY_4: LazyLock<Polynomial> = LazyLock::new(|| Polynomial::new(4, 3));
pub static POLY_5: LazyLock<Polynomial> = LazyLock::new(|| Polynomial::new(5, 3));
pub static POLY_9: LazyLock<Polynomial> = LazyLock::new(|| Polynomial::new(9, 4));
pub static POLY_17: LazyLock<Polynomial> = LazyLock::new(|| Polynomial::new(17, 12));

impl Polynomial {
    /// The register starts empty, and is fed with whether its last stage equals stage `tap`.
    fn new(stages: u32, tap: u32) -> Self {
        let mut register = 0_u32;
        let step = |_| {
            let bit = (register >> (stages - 1) ^ register >> (tap - 1)) & 1 == 0;
            register = register << 1 | u32::from(bit);
            bit
        };
        Self((1..1_u32 << stages).map(step).collect())
    }

    #[inline]
    pub fn bit(&self, cycle: u64) -> bool {
        self.0[(cycle % self.0.len() as u64) as usize]
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn each_generator_passes_through_every_state_but_one() {
        for (polynomial, stages) in [(&POLY_4, 4), (&POLY_5, 5), (&POLY_9, 9), (&POLY_17, 17)] {
            let state = |start: u64| {
                (0..stages).fold(0, |bits, at| 2 * bits + u32::from(polynomial.bit(start + at)))
            };
            let states: HashSet<u32> = (0..1 << stages).map(state).collect();
            assert_eq!(states.len(), (1 << stages) - 1);
        }
    }
}
