//! Running with nobody at the keyboard.

use crate::{Input, Key, Machine, PeriodTime, Stop};

/// How long a busy program runs before it is given the key that it keeps looking for.
const KEY_INTERVAL: PeriodTime = PeriodTime::from_secs(1);

/// Runs flat out until the program ends, waits for a key that `keys` does not hold, or reaches
/// `limit`. The next key is typed whenever the program waits, and once a second while it looks for
/// one between other work.
pub fn run_unattended(machine: &mut dyn Machine, keys: &str, limit: PeriodTime) -> Stop {
    run_unattended_with(machine, keys, limit, &mut |_| {})
}

/// The same, showing the machine to `observe` after each period second.
pub fn run_unattended_with(
    machine: &mut dyn Machine,
    keys: &str,
    limit: PeriodTime,
    observe: &mut dyn FnMut(&mut dyn Machine),
) -> Stop {
    let mut keys = keys.chars().map(Key::typing).peekable();
    loop {
        let stop = machine.run_until(limit.min(machine.now() + KEY_INTERVAL));
        observe(machine);
        if stop.is_final() || machine.now() >= limit {
            return stop;
        }
        if stop == Stop::WaitingForKey || (keys.peek().is_some() && machine.wants_key()) {
            let Some(key) = keys.next() else { return stop };
            machine.input(Input::Press(key.into()));
            machine.input(Input::Release(key));
        }
    }
}
