//! Builds the web player from source, if a compiler for WebAssembly is there.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const TARGET: &str = "wasm32-unknown-unknown";
/// Names a folder whose `bin/rustc` has the target, where the usual compiler lacks it.
const TOOLCHAIN: &str = "OCTANT_WASM_TOOLCHAIN";
/// What the player is made of, from the root of the workspace.
const SOURCES: [&str; 15] = [
    "Cargo.toml",
    "Cargo.lock",
    "assets/crt.wgsl",
    "crates/archive",
    "crates/atari",
    "crates/audio",
    "crates/bind",
    "crates/crt",
    "crates/machine",
    "crates/pascal",
    "crates/pc",
    "crates/player",
    "crates/runtime",
    "crates/sound",
    "crates/web",
];

fn variable(name: &str) -> PathBuf {
    env::var_os(name).unwrap_or_else(|| panic!("cargo sets {name}")).into()
}

fn sysroot(rustc: &Path) -> PathBuf {
    let printed = Command::new(rustc).args(["--print", "sysroot"]).output().map(|it| it.stdout);
    String::from_utf8_lossy(&printed.unwrap_or_default()).trim().into()
}

fn main() {
    println!("cargo::rustc-check-cfg=cfg(web_player)\ncargo::rerun-if-env-changed={TOOLCHAIN}");
    let other = env::var_os(TOOLCHAIN).filter(|folder| !folder.is_empty()).map(PathBuf::from);
    let rustc = other.as_ref().map_or_else(|| variable("RUSTC"), |folder| folder.join("bin/rustc"));
    let sysroot = sysroot(&rustc);
    // rustup rewrites this when it adds a target.
    let components = sysroot.join("lib/rustlib/components");
    if components.exists() {
        println!("cargo::rerun-if-changed={}", components.display());
    }
    if sysroot.join("lib/rustlib").join(TARGET).exists() {
        build(&rustc, &sysroot);
        println!("cargo::rustc-cfg=web_player");
    } else if let Some(folder) = other {
        println!(
            "cargo::warning={TOOLCHAIN} names {}, which has no Rust for {TARGET}",
            folder.display()
        );
    }
}

fn build(rustc: &Path, sysroot: &Path) {
    let (root, out) = (variable("CARGO_MANIFEST_DIR").join("../.."), variable("OUT_DIR"));
    for source in SOURCES {
        println!("cargo::rerun-if-changed={}", root.join(source).display());
    }
    // Cargo holds its own folder locked. This one lies beside it, and serves clippy and the tests too.
    let usual = || out.ancestors().nth(4).unwrap_or(&out).to_owned();
    let folder = env::var_os("CARGO_TARGET_DIR").map(PathBuf::from).filter(|it| it.is_absolute());
    let folder = folder.unwrap_or_else(usual).join("web");
    let cargo = |subcommand: &str| {
        let mut command = Command::new(variable("CARGO"));
        command.current_dir(&root).args([subcommand, "--locked", "--target-dir"]).arg(&folder);
        for outer in ["CARGO_ENCODED_RUSTFLAGS", "RUSTC_WORKSPACE_WRAPPER", "CARGO_BUILD_TARGET"] {
            command.env_remove(outer);
        }
        command
    };

    // A panic's message holds its file's path, and a site must hold no path of this machine.
    let cargo_home = env::var_os("CARGO_HOME").map(PathBuf::from);
    let cargo_home =
        cargo_home.or_else(|| Some(env::home_dir()?.join(".cargo"))).unwrap_or_default();
    let remap =
        [&cargo_home, sysroot].map(|path| format!("--remap-path-prefix={}=", path.display()));
    let mut player = cargo("rustc");
    player.args([
        "--package=octant-web",
        "--features=browser",
        "--crate-type=cdylib",
        "--profile=web",
    ]);
    player
        .args(["--target", TARGET])
        .env("RUSTC", rustc)
        .env("CARGO_ENCODED_RUSTFLAGS", remap.join("\x1f"));
    // Such a toolchain may bring its own linker.
    let path = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths(env::split_paths(&path).chain([sysroot.join("bin")]));
    run(player.env("PATH", path.expect("a folder can be on the path")));

    let mut bind = cargo("run");
    bind.args(["--release", "--package=octant-bind", "--features=tool", "--"]);
    run(bind.arg(folder.join(TARGET).join("web/octant_web.wasm")).arg(&out));
    // For checking the types of the scripts that call it.
    fs::copy(out.join("player.d.ts"), folder.join("player.d.ts")).expect("the types are written");
}

fn run(command: &mut Command) {
    assert!(
        command.status().is_ok_and(|status| status.success()),
        "the web player failed to build: {command:?}"
    );
}
