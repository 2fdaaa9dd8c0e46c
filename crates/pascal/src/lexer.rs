//! Cuts Pascal and its inline assembler into words. Their values are the scanner's business.

use std::sync::LazyLock;

use logos::{Lexer, Logos};
use octant_machine::{Lexeme, LexemeKind, Span};
use rustc_hash::FxHashMap;

/// Which language the text is in. The two spell numbers and strings differently.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    #[default]
    Pascal,
    Assembler,
}

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(extras = Dialect)]
#[logos(skip r"[\x00-\x20\u{a0}\u{2000}-\u{200b}\u{202f}\u{3000}\u{feff}]+")]
pub enum Word {
    #[regex("[A-Za-z_][A-Za-z0-9_]*")]
    Name,
    #[regex("[0-9]+", number_tail)]
    #[regex(r"\$[0-9A-Fa-f]+")]
    Number,
    /// Up to its closing quote, or else to the end of the line.
    #[regex("['\"]", quoted_tail)]
    Quoted,
    #[regex(r"#([0-9]+|\$[0-9A-Fa-f]+)")]
    CharacterCode,
    /// Up to its closing bracket, or else to the end of the text. A directive is one too.
    #[token("{", |lexer| comment_tail(lexer, "}"))]
    #[token("(*", |lexer| comment_tail(lexer, "*)"))]
    Comment,
    #[token("+", |_| Symbol::Plus)]
    #[token("-", |_| Symbol::Minus)]
    #[token("*", |_| Symbol::Star)]
    #[token("/", |_| Symbol::Slash)]
    #[token("=", |_| Symbol::Equal)]
    #[token("<>", |_| Symbol::NotEqual)]
    #[token("<", |_| Symbol::Less)]
    #[token("<=", |_| Symbol::LessOrEqual)]
    #[token(">", |_| Symbol::Greater)]
    #[token(">=", |_| Symbol::GreaterOrEqual)]
    #[token("(", |_| Symbol::Open)]
    #[token(")", |_| Symbol::Close)]
    #[token("[", |_| Symbol::OpenBracket)]
    #[token("(.", |_| Symbol::OpenBracket)]
    #[token("]", |_| Symbol::CloseBracket)]
    #[token(".)", |_| Symbol::CloseBracket)]
    #[token(":=", |_| Symbol::Becomes)]
    #[token(":", |_| Symbol::Colon)]
    #[token(";", |_| Symbol::Semicolon)]
    #[token(",", |_| Symbol::Comma)]
    #[token(".", |_| Symbol::Dot)]
    #[token("..", |_| Symbol::DotDot)]
    #[token("^", |_| Symbol::Caret)]
    #[token("@", |_| Symbol::At)]
    #[token("&", |_| Symbol::Ampersand)]
    Symbol(Symbol),
}

/// Declares an enum whose variants each have one spelling.
macro_rules! spelled {
    ($name:ident { $($variant:ident $text:literal)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name { $($variant),* }

        impl $name {
            #[allow(dead_code)]
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn spelling(self) -> &'static str {
                [$($text),*][self as usize]
            }
        }
    };
}

spelled!(Keyword {
    And "and" Array "array" Asm "asm" Begin "begin" Case "case" Const "const"
    Constructor "constructor" Destructor "destructor" Div "div" Do "do" Downto "downto" Else "else"
    End "end" File "file" For "for" Function "function" Goto "goto" If "if"
    Implementation "implementation" In "in" Inherited "inherited" Inline "inline"
    Interface "interface" Label "label" Mod "mod" Nil "nil" Not "not" Object "object" Of "of" Or "or"
    Packed "packed" Procedure "procedure" Program "program" Record "record" Repeat "repeat" Set "set"
    Shl "shl" Shr "shr" String "string" Then "then" To "to" Type "type" Unit "unit" Until "until"
    Uses "uses" Var "var" While "while" With "with" Xor "xor"
});

spelled!(Symbol {
    Plus "+" Minus "-" Star "*" Slash "/" Equal "=" NotEqual "<>" Less "<" LessOrEqual "<="
    Greater ">" GreaterOrEqual ">=" Open "(" Close ")" OpenBracket "[" CloseBracket "]" Becomes ":="
    Colon ":" Semicolon ";" Comma "," Dot "." DotDot ".." Caret "^" At "@" Ampersand "&"
});

impl Keyword {
    fn find(text: &str) -> Option<Self> {
        const LONGEST: usize = "implementation".len();
        static BY_SPELLING: LazyLock<FxHashMap<&[u8], Keyword>> = LazyLock::new(|| {
            Keyword::ALL.iter().map(|&keyword| (keyword.spelling().as_bytes(), keyword)).collect()
        });
        let mut buffer = [0; LONGEST];
        let folded = buffer.get_mut(..text.len())?;
        folded.copy_from_slice(text.as_bytes());
        folded.make_ascii_lowercase();
        BY_SPELLING.get(&*folded).copied()
    }
}

/// A fraction and exponent in Pascal, where `1..9` and `0to` have none; a radix in assembler.
fn number_tail(lexer: &mut Lexer<Word>) {
    let rest = lexer.remainder().as_bytes();
    let run = |from: usize, accept: fn(&u8) -> bool| {
        from + rest[from..].iter().take_while(|byte| accept(byte)).count()
    };
    if lexer.extras == Dialect::Assembler {
        return lexer.bump(run(0, u8::is_ascii_alphanumeric));
    }
    let fraction = match rest {
        [b'.', b'.' | b')', ..] => 0,
        [b'.', ..] => run(1, u8::is_ascii_digit),
        _ => 0,
    };
    lexer.bump(match rest[fraction..] {
        [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => {
            run(fraction + 2, u8::is_ascii_digit)
        }
        _ => fraction,
    });
}

fn quoted_tail(lexer: &mut Lexer<Word>) -> bool {
    let quote = lexer.slice().as_bytes()[0];
    if quote == b'"' && lexer.extras == Dialect::Pascal {
        return false;
    }
    let rest = lexer.remainder().as_bytes();
    let mut length = 0;
    loop {
        match rest[length..] {
            [first, second, ..] if first == quote && second == quote => length += 2,
            [first, ..] if first == quote => break length += 1,
            [] | [b'\n', ..] => break,
            _ => length += 1,
        }
    }
    lexer.bump(length);
    true
}

fn comment_tail(lexer: &mut Lexer<Word>, closer: &str) {
    let rest = lexer.remainder();
    lexer.bump(rest.find(closer).map_or(rest.len(), |at| at + closer.len()));
}

/// The first word at or after `from`. A character that the language does not know is `None`.
pub fn next_word(text: &str, from: usize, dialect: Dialect) -> Option<(Option<Word>, Span)> {
    let mut lexer = Word::lexer_with_extras(&text[from..], dialect);
    let word = lexer.next()?.ok();
    let span = lexer.span();
    Some((word, (from + span.start..text.ceil_char_boundary(from + span.end)).into()))
}

/// What follows the `$` of a comment that is a directive, without the closing bracket.
pub fn directive_text(comment: &str) -> Option<&str> {
    match comment.strip_prefix("{$") {
        Some(rest) => Some(rest.trim_end_matches('}')),
        None => Some(comment.strip_prefix("(*$")?.trim_end_matches("*)")),
    }
}

fn scan(text: &str) -> impl Iterator<Item = Lexeme> {
    let (mut position, mut dialect) = (0, Dialect::Pascal);
    std::iter::from_fn(move || {
        let (word, span) = next_word(text, position, dialect)?;
        position = span.end as usize;
        let spelling = &text[span.range()];
        let kind = match word {
            Some(Word::Name) => match (Keyword::find(spelling), dialect) {
                (Some(keyword), Dialect::Pascal) => {
                    dialect = if keyword == Keyword::Asm { Dialect::Assembler } else { dialect };
                    LexemeKind::Keyword
                }
                (Some(Keyword::End), _) if !text[..span.start as usize].ends_with('@') => {
                    dialect = Dialect::Pascal;
                    LexemeKind::Keyword
                }
                _ => LexemeKind::Name,
            },
            Some(Word::Number) => LexemeKind::Number,
            Some(Word::Quoted | Word::CharacterCode) => LexemeKind::Text,
            Some(Word::Comment) if directive_text(spelling).is_some() => LexemeKind::Directive,
            Some(Word::Comment) => LexemeKind::Comment,
            Some(Word::Symbol(_)) | None => LexemeKind::Symbol,
        };
        Some(Lexeme { kind, span })
    })
}

/// The words of a Pascal text, whatever errors it has.
pub fn lexemes(text: &str) -> Vec<Lexeme> {
    scan(text).collect()
}

/// The words of a text without its comments and directives.
pub fn code_words(text: &str) -> impl Iterator<Item = &str> {
    scan(text)
        .filter(|lexeme| !matches!(lexeme.kind, LexemeKind::Comment | LexemeKind::Directive))
        .map(|lexeme| &text[lexeme.span.range()])
}
