//! Links the window's binary so that it starts quickly.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let setting = |name: &str| std::env::var(name).unwrap_or_default();
    let is_gnu_linux =
        setting("CARGO_CFG_TARGET_OS") == "linux" && setting("CARGO_CFG_TARGET_ENV") == "gnu";
    let is_static = setting("CARGO_CFG_TARGET_FEATURE").contains("crt-static");
    // Bevy brings 380,000 pointers, which the loader would otherwise adjust at every start, in
    // more time than most programs take to run. Libraries, heap and stack keep random addresses.
    if cfg!(feature = "window") && is_gnu_linux && !is_static {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
