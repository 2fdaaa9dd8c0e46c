//! A Turbo Pascal 7 compiler and the machine that runs its output.
