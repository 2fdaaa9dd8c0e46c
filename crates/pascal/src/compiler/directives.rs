//! Compiler directives: switches, conditional compilation, includes and memory sizes.

use octant_machine::short_name;

use super::{Compiler, Position, Result};
use crate::layout::MemorySizes;
use crate::lexer::{Word, directive_text};

const DEEPEST_INCLUDE: usize = 32;

/// The switches that change the code, by their letters.
#[derive(Clone, Copy)]
pub(super) enum Switch {
    AlignData = b'A' as isize,
    CompleteBooleans = b'B' as isize,
    FarCalls = b'F' as isize,
    IoChecks = b'I' as isize,
    Coprocessor = b'N' as isize,
    OpenStrings = b'P' as isize,
    OverflowChecks = b'Q' as isize,
    RangeChecks = b'R' as isize,
    StackChecks = b'S' as isize,
    TypedAddresses = b'T' as isize,
}

fn bit(letter: u8) -> u32 {
    1 << (letter.to_ascii_uppercase() - b'A')
}

/// A bit for each letter.
pub(super) type Switches = u32;

/// What the directives of one unit have said so far.
#[derive(Clone)]
pub(super) struct Conditions {
    pub switches: Switches,
    /// As they were at the last token taken, so that `{$I-} Reset(f) {$I+};` is not checked.
    in_force: Switches,
    defined: Vec<String>,
    open_conditionals: u32,
    /// What `{$L}` has named.
    pub object_files: Vec<(String, Position)>,
}

impl Default for Conditions {
    fn default() -> Self {
        let switches = b"ADEILSVXY".iter().copied().map(bit).sum();
        Self {
            switches,
            in_force: switches,
            defined: ["VER70", "MSDOS", "CPU86"].map(String::from).into(),
            open_conditionals: 0,
            object_files: Vec::new(),
        }
    }
}

impl Conditions {
    pub fn set(&mut self, switch: Switch, on: bool) {
        self.set_letter(switch as u8, on);
        self.take_effect();
    }

    pub fn take_effect(&mut self) {
        self.in_force = self.switches;
    }

    fn set_letter(&mut self, letter: u8, on: bool) {
        self.switches = self.switches & !bit(letter) | if on { bit(letter) } else { 0 };
    }
}

/// `R+` as a letter and whether it is on.
fn switch_setting(text: &str) -> Option<(u8, bool)> {
    match *text.trim_start().as_bytes() {
        [letter, sign @ (b'+' | b'-'), ..] if letter.is_ascii_alphabetic() => {
            Some((letter, sign == b'+'))
        }
        _ => None,
    }
}

/// The first word in capitals, and the rest.
fn split_word(text: &str) -> (String, &str) {
    let end = text.find(|character: char| !character.is_ascii_alphanumeric() && character != '_');
    let (word, rest) = text.split_at(end.unwrap_or(text.len()));
    (word.to_ascii_uppercase(), rest.trim())
}

/// The path in a directive, with the usual extension if it has none.
fn file_name(argument: &str, extension: &str) -> String {
    let path = argument.split_whitespace().next().unwrap_or_default().trim_matches('\'');
    if path.rsplit(['\\', '/']).next().is_some_and(|name| name.contains('.')) {
        path.trim_end_matches('.').to_owned()
    } else {
        format!("{path}.{extension}")
    }
}

impl Compiler<'_> {
    pub(super) fn switch(&self, switch: Switch) -> bool {
        self.scanner.conditions.in_force & bit(switch as u8) != 0
    }

    pub(super) fn directive(&mut self, text: &str, at: Position) -> Result<()> {
        let (is_turbo3, conditions) = (self.is_turbo3(), &mut self.scanner.conditions);
        if switch_setting(text).is_some() {
            for (letter, on) in text.split(',').map_while(switch_setting) {
                // The old dialect's other letters are about its console and devices.
                let letter = match letter.to_ascii_uppercase() {
                    b'K' if is_turbo3 => Switch::StackChecks as u8,
                    b'I' | b'R' => letter,
                    _ if is_turbo3 => continue,
                    _ => letter,
                };
                conditions.set_letter(letter, on);
            }
            // `{$R-,M 8192,0,0}`: the last in a list may take arguments.
            let memory = text.to_ascii_uppercase().find(",M ");
            return memory.map_or(Ok(()), |start| self.memory_sizes(&text[start + 2..], at));
        }
        let (name, argument) = split_word(text);
        let symbol = split_word(argument).0;
        match name.as_str() {
            _ if is_turbo3 && name.starts_with('I') => {
                self.include(&file_name(&text[1..], "PAS"), at)?
            }
            // The sizes of the standard files' buffers, and the number of files.
            _ if is_turbo3 && matches!(name.as_bytes(), [b'F' | b'G' | b'P', b'0'..=b'9', ..]) => {}
            _ if is_turbo3 => return self.fail(at, "Turbo Pascal 3 has no such directive"),
            "DEFINE" if conditions.defined.contains(&symbol) => {}
            "DEFINE" => conditions.defined.push(symbol),
            "UNDEF" => conditions.defined.retain(|defined| *defined != symbol),
            "IFDEF" | "IFNDEF" => {
                let holds = conditions.defined.contains(&symbol) == (name == "IFDEF");
                self.open_conditional(holds, at)?;
            }
            "IFOPT" => {
                let is_set = |(letter, on)| (conditions.switches & bit(letter) != 0) == on;
                let holds = switch_setting(argument).is_some_and(is_set);
                self.open_conditional(holds, at)?;
            }
            "ELSE" | "ENDIF" if conditions.open_conditionals == 0 => {
                return self.fail(at, format!("`{{${name}}}` without `{{$IFDEF}}`"));
            }
            "ELSE" => self.skip_conditional_text(at)?,
            "ENDIF" => conditions.open_conditionals -= 1,
            "I" => self.include(&file_name(argument, "PAS"), at)?,
            "L" => conditions.object_files.push((file_name(argument, "OBJ"), at)),
            "M" => self.memory_sizes(argument, at)?,
            // Overlays, segment attributes, descriptions and resources change nothing here.
            "O" | "C" | "D" | "G" | "R" | "S" => {}
            _ => self.warn(at, "Turbo Pascal 7 has no such directive, so it is ignored"),
        }
        Ok(())
    }

    fn open_conditional(&mut self, holds: bool, at: Position) -> Result<()> {
        self.scanner.conditions.open_conditionals += 1;
        if holds { Ok(()) } else { self.skip_conditional_text(at) }
    }

    /// Up to the matching `{$ELSE}` or `{$ENDIF}`.
    fn skip_conditional_text(&mut self, start: Position) -> Result<()> {
        let mut depth = 0;
        while let Some((word, at)) = self.next_word() {
            // Skipped text may be prose, in which an apostrophe opens no string.
            if word == Some(Word::Quoted) && !self.spelling(at).ends_with('\'') {
                self.scanner.input.1 = at.span.start as usize + 1;
            }
            let Some(text) =
                directive_text(self.spelling(at)).filter(|_| word == Some(Word::Comment))
            else {
                continue;
            };
            match (split_word(text).0.as_str(), depth) {
                ("IFDEF" | "IFNDEF" | "IFOPT", _) => depth += 1,
                ("ELSE", 0) => return Ok(()),
                ("ENDIF", 0) => {
                    self.scanner.conditions.open_conditionals -= 1;
                    return Ok(());
                }
                ("ENDIF", _) => depth -= 1,
                _ => {}
            }
        }
        self.fail(start, "this conditional has no `{$ENDIF}`")
    }

    fn memory_sizes(&mut self, argument: &str, at: Position) -> Result<()> {
        let number = |text: &str| {
            let text = text.split_whitespace().next()?;
            text.strip_prefix('$')
                .map_or_else(|| text.parse(), |hex| u32::from_str_radix(hex, 16))
                .ok()
        };
        let sizes: Option<Vec<u32>> = argument.split(',').take(3).map(number).collect();
        let Some(&[stack, _, largest_heap]) = sizes.as_deref() else {
            return self.fail(at, "`{$M}` takes three numbers: stack, least heap, most heap");
        };
        // Only the program's own directive counts.
        if self.is_main_file(self.scanner.includers.first().map_or(at.file, |&(file, _)| file)) {
            self.memory = MemorySizes { stack: stack.clamp(1024, 65_520), largest_heap };
        }
        Ok(())
    }

    fn include(&mut self, name: &str, at: Position) -> Result<()> {
        if self.scanner.includers.len() == DEEPEST_INCLUDE {
            return self.past_limit(at, format!("includes are nested more than {DEEPEST_INCLUDE} deep; does {name} include itself?"));
        }
        // It only declared routines of GRAPH.BIN, which are built in.
        let own_name = name.rsplit(['\\', '/', ':']).next().unwrap_or(name);
        if self.is_turbo3() && short_name(own_name) == "GRAPH.P" {
            return self.search(name, at, &|_| true).map(drop);
        }
        let found = self.required_file("include file", name, at)?;
        let file = self.add_file(self.decoded(&found.path, &found.bytes), false)?;
        self.scanner.includers.push(std::mem::replace(&mut self.scanner.input, (file, 0)));
        Ok(())
    }
}
