//! Tests that need something of the machine they run on, and are reported as skipped without it.

#[path = "../common/mod.rs"]
mod common;

#[cfg(feature = "window")]
mod desktop;
mod published;
#[cfg(feature = "window")]
mod tube;
#[cfg(feature = "window")]
mod window;

use libtest_mimic::{Arguments, Trial};

/// Lists a module's tests by name.
#[macro_export]
macro_rules! tests {
    ($($name:ident),* $(,)?) => {
        pub const TESTS: &[(&str, fn())] = &[$((stringify!($name), $name)),*];
    };
}

fn group(module: &str, tests: &[(&str, fn())], need: &str, is_met: bool) -> Vec<Trial> {
    // Continuous integration installs what the window needs, so there nothing of it is skipped.
    let is_met = is_met || module != "published" && std::env::var_os("CI").is_some();
    if !is_met {
        println!("skipping the tests in `{module}`, which need {need}");
    }
    let trial = |&(name, test): &(&str, fn())| {
        let run = move || {
            test();
            Ok(())
        };
        Trial::test(format!("{module}::{name}"), run).with_ignored_flag(!is_met)
    };
    tests.iter().map(trial).collect()
}

fn main() {
    let mut arguments = Arguments::from_args();
    // A software renderer takes every core there is.
    arguments.test_threads.get_or_insert(1);
    #[cfg(feature = "window")]
    let has_driver = octant_crt::has_driver().is_ok();
    let groups = [
        group("published", published::TESTS, "OCTANT_SOURCES", published::folder().is_some()),
        #[cfg(feature = "window")]
        group("tube", tube::TESTS, "a graphics driver", has_driver),
        #[cfg(feature = "window")]
        group(
            "window",
            window::TESTS,
            "a graphics driver, Xvfb and xdotool",
            has_driver && desktop::has_tools(),
        ),
    ];
    libtest_mimic::run(&arguments, groups.into_iter().flatten().collect()).exit();
}
