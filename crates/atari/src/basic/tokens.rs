//! The bytes that a program is stored as, and their spellings.

macro_rules! statements {
    ($($name:ident $spelling:literal $syntax:literal,)*) => {
        /// In the order of the tokens, which is also the order in which names are tried: that is
        /// why `G.` is GOTO and `GOS.` is GOSUB.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Keyword { $($name),* }

        impl Keyword {
            pub const ALL: &[Self] = &[$(Self::$name),*];

            pub fn spelling(self) -> &'static str {
                const SPELLINGS: &[&str] = &[$($spelling),*];
                SPELLINGS[self as usize]
            }

            /// What may follow it, in the notation of [`super::syntax`].
            pub fn syntax(self) -> &'static str {
                const SYNTAXES: &[&str] = &[$($syntax),*];
                SYNTAXES[self as usize]
            }
        }
    };
}

statements! {
    Rem "REM" "",
    Data "DATA" "",
    Input "INPUT" "#e,i|#e;i|i",
    Color "COLOR" "e",
    List "LIST" "s|s,l,l|s,l|l,l|l|",
    Enter "ENTER" "s",
    Let "LET" "n=e|$~s",
    If "IF" "",
    For "FOR" "f=eTeSe|f=eTe",
    Next "NEXT" "x",
    Goto "GOTO" "l",
    GoTo "GO TO" "l",
    Gosub "GOSUB" "l",
    Trap "TRAP" "l",
    Bye "BYE" "",
    Cont "CONT" "",
    Com "COM" "d",
    Close "CLOSE" "#e",
    Clr "CLR" "",
    Deg "DEG" "",
    Dim "DIM" "d",
    End "END" "",
    New "NEW" "",
    Open "OPEN" "#e,e,e,s",
    Load "LOAD" "s",
    Save "SAVE" "s",
    Status "STATUS" "#e,n",
    Note "NOTE" "#e,n,n",
    Point "POINT" "#e,r,r",
    Xio "XIO" "e,#e,e,e,s",
    On "ON" "eGL",
    Poke "POKE" "e,e",
    Print "PRINT" "#e|#e,p|#e;p|p",
    Rad "RAD" "",
    Read "READ" "i",
    Restore "RESTORE" "l|",
    Return "RETURN" "",
    Run "RUN" "s|",
    Stop "STOP" "",
    Pop "POP" "",
    QuestionMark "?" "#e|#e,p|#e;p|p",
    Get "GET" "#e,v",
    Put "PUT" "#e,e",
    Graphics "GRAPHICS" "e",
    Plot "PLOT" "e,e",
    Position "POSITION" "e,e",
    Dos "DOS" "",
    Drawto "DRAWTO" "e,e",
    Setcolor "SETCOLOR" "e,e,e",
    Locate "LOCATE" "e,e,v",
    Sound "SOUND" "e,e,e,e",
    Lprint "LPRINT" "p",
    Csave "CSAVE" "",
    Cload "CLOAD" "",
    ImpliedLet "" "n=e|$~s",
    BadLine "ERROR-  " "",
}

impl Keyword {
    pub fn from_token(token: u8) -> Option<Self> {
        Self::ALL.get(usize::from(token)).copied()
    }

    /// The statement that `text` starts with, and the length of its name. A full stop ends a name
    /// early, and anything else is an assignment.
    pub fn starting(text: &[u8]) -> (Self, usize) {
        let matched = |&keyword: &Self| {
            let name = keyword.spelling().as_bytes();
            let same = name.iter().zip(text).take_while(|(wanted, is)| wanted == is).count();
            if same == name.len() {
                return Some((keyword, same));
            }
            (text.get(same) == Some(&b'.')).then_some((keyword, same + 1))
        };
        Self::ALL.iter().find_map(matched).unwrap_or((Self::ImpliedLet, 0))
    }

    /// Whether the rest of the line is stored as it was typed.
    pub fn takes_text(self) -> bool {
        matches!(self, Self::Rem | Self::Data | Self::BadLine)
    }
}

/// Followed by six bytes, and by a length and that many bytes.
pub const NUMBER: u8 = 0x0E;
pub const STRING: u8 = 0x0F;
/// Added to a variable's number.
pub const VARIABLE: u8 = 0x80;

macro_rules! operators {
    ($($name:ident $spelling:literal,)*) => {
        /// Everything else within a statement, in the order of the tokens. Some spellings have
        /// several tokens, one for each meaning.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Operator { $($name),* }

        impl Operator {
            pub const ALL: &[Self] = &[$(Self::$name),*];

            pub fn spelling(self) -> &'static str {
                const SPELLINGS: &[&str] = &[$($spelling),*];
                SPELLINGS[self as usize]
            }
        }
    };
}

operators! {
    Comma ",", Dollar "$", Colon ":", Semicolon ";", EndOfLine "",
    Goto "GOTO", Gosub "GOSUB", To "TO", Step "STEP", Then "THEN", Hash "#",
    AtMost "<=", Unequal "<>", AtLeast ">=", Less "<", Greater ">", Equal "=",
    Power "^", Times "*", Plus "+", Minus "-", Divide "/", Not "NOT", Or "OR", And "AND",
    Open "(", Close ")", Assign "=", AssignString "=",
    StringAtMost "<=", StringUnequal "<>", StringAtLeast ">=",
    StringLess "<", StringGreater ">", StringEqual "=",
    Positive "+", Negative "-",
    OpenSubstring "(", OpenElement "", OpenDimArray "", OpenArguments "(", OpenDimString "(",
    NextArgument ",",
    Str "STR$", Chr "CHR$", Usr "USR", Asc "ASC", Val "VAL", Len "LEN", Adr "ADR",
    Atn "ATN", Cos "COS", Peek "PEEK", Sin "SIN", Rnd "RND", Fre "FRE", Exp "EXP", Log "LOG",
    Clog "CLOG", Sqr "SQR", Sgn "SGN", Abs "ABS", Int "INT",
    Paddle "PADDLE", Stick "STICK", Ptrig "PTRIG", Strig "STRIG",
}

impl Operator {
    const FIRST_TOKEN: u8 = 0x12;

    pub fn from_token(token: u8) -> Option<Self> {
        Self::ALL.get(usize::from(token.checked_sub(Self::FIRST_TOKEN)?)).copied()
    }

    pub fn token(self) -> u8 {
        Self::FIRST_TOKEN + self as u8
    }

    /// The first whose spelling `text` starts with.
    pub fn starting(text: &[u8]) -> Option<Self> {
        let Some(first) = text.first() else { return Some(Self::EndOfLine) };
        Self::ALL.iter().copied().find(|operator| {
            let spelling = operator.spelling().as_bytes();
            spelling.first() == Some(first) && text.starts_with(spelling)
        })
    }

    pub fn is_word(self) -> bool {
        self.spelling().starts_with(|first: char| first.is_ascii_alphabetic())
    }

    /// The comparison of strings that is spelled like this comparison of numbers.
    pub fn for_strings(self) -> Option<Self> {
        let step = Self::StringAtMost as usize - Self::AtMost as usize;
        (Self::AtMost..=Self::Equal).contains(&self).then(|| Self::ALL[self as usize + step])
    }

    /// How tightly an operator between two numbers binds.
    pub fn precedence(self) -> Option<u8> {
        Some(match self {
            Self::Or => 1,
            Self::And => 2,
            _ if self.for_strings().is_some() => 3,
            Self::Plus | Self::Minus => 4,
            Self::Times | Self::Divide => 5,
            Self::Power => 6,
            _ => return None,
        })
    }
}
