//! The Pascal text of the built-in units. A routine that has no body there is a
//! [`Native`](crate::Native).

pub const SYSTEM_SOURCE: &str = concat!(
    include_str!("system/system.pas"),
    include_str!("system/system_heap.inc"),
    include_str!("system/system_text.inc"),
    include_str!("system/system_files.inc"),
    include_str!("system/system_exit.inc"),
);

#[derive(Debug)]
pub struct BuiltinUnit {
    pub name: &'static str,
    /// The whole unit in Pascal.
    pub source: &'static str,
}

pub static BUILTIN_UNITS: &[BuiltinUnit] = &[
    BuiltinUnit { name: "Crt", source: include_str!("crt/crt.pas") },
    BuiltinUnit { name: "Dos", source: include_str!("dos/dos.pas") },
    BuiltinUnit { name: "Graph", source: include_str!("graph/graph.pas") },
    BuiltinUnit { name: "Graph3", source: include_str!("graph/graph3/graph3.pas") },
    BuiltinUnit { name: "jmodex", source: include_str!("jmodex/jmodex.pas") },
    BuiltinUnit { name: "Overlay", source: include_str!("overlay.pas") },
    BuiltinUnit { name: "Printer", source: include_str!("printer.pas") },
    BuiltinUnit { name: "Strings", source: include_str!("strings.pas") },
    BuiltinUnit { name: "Turbo3", source: include_str!("turbo3/turbo3.pas") },
    BuiltinUnit { name: "Turbo3Standard", source: include_str!("turbo3/standard.pas") },
    BuiltinUnit { name: "WinDos", source: include_str!("dos/windos.pas") },
];

/// Finds a unit by its name in any letter case.
pub fn builtin_unit(name: &str) -> Option<&'static BuiltinUnit> {
    BUILTIN_UNITS.iter().find(|unit| unit.name.eq_ignore_ascii_case(name))
}
