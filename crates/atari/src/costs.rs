//! What Atari BASIC revision C and the XL operating system spend, in processor cycles.
//!
//! The tables are those in `tests/reference/atari`. Unless a figure's comment says otherwise, it is
//! stated in `timing/COSTS.md` or is a difference between rows of `timing/statements.tsv` or
//! `numbers/expressions.tsv`. "Judged" figures are taken from the length of the routine in its
//! published listing. "Timed" ones were measured in atari800, with an operating system assembled
//! from that listing. "Estimated" figures have nothing behind them but the period's rule of thumb.

use std::ops::{Add, AddAssign, Mul, Sub};

/// Cycles that the processor gets. The display takes others in between.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cycles(pub u32);

impl Add for Cycles {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl AddAssign for Cycles {
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

impl Sub for Cycles {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl Mul<u32> for Cycles {
    type Output = Self;
    fn mul(self, times: u32) -> Self {
        Self(self.0 * times)
    }
}

macro_rules! costs {
    ($($(#[$note:meta])* $name:ident = $cycles:expr;)*) => {
        $($(#[$note])* pub const $name: super::Cycles = super::Cycles($cycles);)*
    };
}

/// The floating-point routines.
pub mod arithmetic {
    costs! {
        ADD = 170;
        /// When the smaller operand is shifted out altogether.
        ADD_NOTHING = 72;
        SUBTRACT = 8;
        SWAP = 162;
        ALIGN = 38;
        ALIGN_PAIR = 78;
        CARRY = 124;
        SIGNS_DIFFER = 1;
        COMPLEMENT = 87;
        NORMALISE_PAIR = 96;
        CANCEL = 370;
        UNDERFLOW = 82;
        MULTIPLY = 1649;
        /// For each unit of the first and of the second digit of the left operand's pairs.
        MULTIPLY_TENS = 183;
        MULTIPLY_UNITS = 186;
        ZERO_TIMES = 15;
        TIMES_ZERO = 103;
        DIVIDE = 5324;
        /// For each unit of each digit of the quotient.
        DIVIDE_UNIT = 125;
        ZERO_DIVIDED = 19;
        TO_INTEGER = 253;
        TO_INTEGER_PAIR = 679;
        ROUND_UP = 17;
        /// Before normalising.
        FROM_INTEGER = 1221;
        /// For INT, and each pair that it clears.
        FLOOR = 72;
        FLOOR_PAIR = 17;
        FLOOR_NEGATIVE = 80;
        /// Before normalising.
        PARSE = 330;
        PARSE_DIGIT = 265;
        PARSE_SIGN = 145;
        PARSE_EXPONENT = 75;
        PARSE_DROPPED_DIGIT = 85;
        PARSE_ODD_EXPONENT = 190;
        FORMAT = 640;
        FORMAT_TRAILING_ZERO = 16;
        /// Judged.
        FORMAT_EXPONENT = 150;
        /// What the functions spend on moving operands. Each one's mean is measured, and its split
        /// into cases is judged.
        SINE = 2100;
        SINE_REDUCTION = 170;
        SINE_REFLECTION = 200;
        ARCTANGENT = 3280;
        ARCTANGENT_REDUCTION = 950;
        ROOT = 800;
        ROOT_STEP = 570;
        ROOT_SCALING = 230;
        LOGARITHM = 4190;
        EXPONENTIAL = 2700;
        EXPONENTIAL_REDUCTION = 560;
        POWER = 440;
        /// Making the 1 that a power of 0 gives.
        POWER_OF_ZERO = 63;
        /// Saved when the root's first division fails.
        ROOT_OF_ZERO_SAVING = 300;
        /// Loading one more constant. Judged.
        LOAD = 120;
    }
}

/// What an expression costs beyond the loading of one plain variable, without its arithmetic.
pub mod expression {
    costs! {
        /// Saved by a constant in place of a variable.
        NUMBER_SAVING = 54;
        STRING_SAVING = 147;
        /// Operators include the loading of their second variable.
        OPERATOR = 1160;
        COMPARISON = 1270;
        LOGIC = 1226;
        MINUS = 505;
        PLUS = 173;
        NOT = 577;
        PARENTHESES = 326;
        FUNCTION = 809;
        SGN = 846;
        PEEK = 852;
        FRE = 840;
        CONTROLLER = 880;
        /// Besides a conversion and a division.
        RND = 950;
        LEN = 878;
        CHR = 823;
        STR = 830;
        STR_CHARACTER = 10;
        VAL = 1030;
        USR = 860;
        USR_ARGUMENT = 755;
        /// By the number of subscripts.
        ELEMENT_1 = 1313;
        ELEMENT_2 = 2063;
        /// The parts of those that come after the check of the subscripts. The split is judged.
        ELEMENT_FOUND = 1200;
        SUBSTRING_FOUND = 250;
        /// For each bit that is set in the first subscript, which is multiplied by shifting.
        SUBSCRIPT_BIT = 37;
        SUBSTRING_1 = 1103;
        SUBSTRING_2 = 1883;
        STRING_COMPARISON = 1438;
        EQUAL_CHARACTER = 100;
    }
}

/// Statements, with one plain variable for each expression and without conversions to integers.
pub mod statement {
    costs! {
        DISPATCH = 91;
        NEXT_LINE = 118;
        /// For each line that a search passes, and more if its number has the target's high byte.
        SEARCH_LINE = 63;
        SEARCH_NEAR_LINE = 14;
        LET = 1875;
        LET_ELEMENT_1 = 2508;
        LET_ELEMENT_2 = 3248;
        LET_STRING = 2187;
        LET_SUBSTRING_1 = 2980;
        LET_SUBSTRING_2 = 3560;
        COPY_CHARACTER = 17;
        DIM_ARRAY = 2650;
        DIM_STRING = 1620;
        /// The part of those that comes after the checks. The split is judged.
        DIM_ROOM = 500;
        /// Judged.
        DIM_SECOND = 750;
        IF = 789;
        IF_TRUE = 16;
        THEN_LINE = 834;
        GOTO = 922;
        PUSH = 288;
        RETURN = 452;
        /// Dropping one entry from the run-time stack.
        POP_GOSUB = 205;
        POP_FOR = 394;
        POP = 110;
        ON = 900;
        ON_TARGET = 750;
        FOR = 3552;
        STEP = 683;
        NEXT = 1279;
        NEXT_AGAIN = 329;
        TRAP = 807;
        /// Judged.
        ERROR = 250;
        RESTORE = 131;
        RESTORE_LINE = 835;
        /// The figures of READ's scan are judged.
        READ = 1015;
        READ_ITEM = 480;
        READ_STRING = 790;
        READ_CHARACTER = 40;
        SCAN_LINE = 150;
        SCAN_STATEMENT = 89;
        SCAN_CHARACTER = 38;
        ANGLES = 101;
        CLR = 264;
        CLR_VARIABLE = 130;
        RUN = 4740;
        POKE = 1555;
        COLOR = 801;
        POSITION = 1547;
        SETCOLOR = 2277;
        SOUND = 3010;
        /// `#` and its expression.
        CHANNEL = 831;
        PUT = 490;
        /// Judged, as are the next three.
        STORE_RESULT = 1050;
        ARGUMENT = 750;
        INPUT = 400;
        IO = 200;
        PRINT = 153;
        /// Before and after the item is worked out. The split is judged.
        PRINT_ITEM = 450;
        PRINT_VALUE = 300;
        PRINT_SEPARATOR = 40;
        PRINT_CHARACTER = 35;
        /// LIST looks each name up from the start of its table. Judged.
        LIST = 1000;
        LIST_LINE = 2300;
        LIST_TOKEN = 110;
        LIST_NAME_PASSED = 46;
        LIST_LETTER_PASSED = 12;
        /// Estimated: checking the syntax of a line, for each of its characters.
        ENTER_CHARACTER = 2500;
    }
}

/// The operating system.
pub mod system {
    costs! {
        VERTICAL_BLANK = 778;
        /// The part of it that is done even in a critical section. Judged, as are the next two.
        VERTICAL_BLANK_CRITICAL = 150;
        ENTER_NMI = 11;
        SHORT_ROUTINE = 50;
        /// Counted in the listing: what the processor itself takes to begin an interrupt, the jump
        /// through VIMIRQ, finding an IRQ's cause, and each cause that is tried before it.
        INTERRUPT = 7;
        ENTER_IRQ = 7;
        DISPATCH_IRQ = 97;
        IRQ_CAUSE = 20;
        BEEP_HALF_WAVE = 1208;
        /// Judged: one call of the central input and output routine, and each byte that it moves.
        CIO = 560;
        CIO_BYTE = 110;
        /// For each bit that a pixel is shifted into or out of its place in a byte.
        PIXEL_SHIFT = 12;
        LINE = 1049;
        LINE_ROW_STEP = 49;
        LINE_COLUMN_STEP = 51;
        /// What the editor adds to putting a character on the screen.
        EDITOR_CHARACTER = 447;
        EDITOR_CONTROL = 1119;
        CURSOR = 228;
        TEXT_WINDOW = 707;
        /// The editor's other work was timed, from here to `RENUMBER_ROW`.
        NEXT_ROW = 190;
        /// For each row between the cursor and the start of its logical line.
        CONTINUED_ROW = 85;
        CURSOR_MOVE = 210;
        BACKSPACE = 580;
        TAB_STEP = 200;
        /// Moving one character along its line.
        DELETE_CHARACTER = 490;
        INSERT_CHARACTER = 521;
        /// Looking at one character of a line that has been typed.
        READ_CHARACTER = 500;
        /// Noting anew whether a row begins a line, after one above it is inserted or deleted.
        INSERT_ROW = 1200;
        RENUMBER_ROW = 175;
        SCROLL = 100;
        SCROLL_ROW = 650;
        CLEAR_BYTE = 11;
        CLEAR = 300;
        /// Setting a mode, in parts that add up to the columns of `timing/modes.tsv`.
        OPEN_SCREEN = 1200;
        OPEN_SCREEN_ROW = 52;
        DISPLAY_LIST_BYTE = 68;
        /// Judged.
        KEY = 350;
        /// Estimated: a drive of the period moves about 1,000 bytes a second.
        DISK_BYTE = 1000;
        DISK_OPEN = 500_000;
    }

    /// By graphics mode, from `timing/modes.tsv`, for a pixel that needs no shift. Fills in the text
    /// modes are estimated.
    pub const PUT_PIXEL: [u16; 16] =
        [804, 761, 761, 775, 799, 805, 829, 835, 848, 811, 811, 811, 791, 791, 829, 835];
    pub const GET_PIXEL: [u16; 16] =
        [589, 567, 567, 553, 565, 568, 580, 583, 584, 571, 571, 571, 579, 579, 572, 575];
    pub const LINE_PIXEL: [u16; 16] =
        [478, 463, 463, 468, 481, 484, 497, 500, 499, 489, 489, 489, 478, 478, 498, 501];
    pub const FILL_PIXEL: [u16; 16] =
        [650, 620, 620, 641, 658, 664, 685, 692, 707, 671, 671, 671, 650, 650, 685, 692];

    /// Scan lines that pass before the serial bus gives up on a device: 28 tries of two frames, the
    /// first of them cut short. Timed.
    pub const SERIAL_TIMEOUT_LINES: u32 = 55 * 262 + 131;
    /// Key clicks in the bell.
    pub const BELL_CLICKS: u16 = 33;
}

/// The cassette handler's times, in frames, from its published listing.
pub mod cassette {
    pub const BEEP: u32 = 30;
    pub const BETWEEN_BEEPS: u32 = 10;
    pub const WRITE_LEADER: u32 = 1152;
    pub const READ_LEADER: u32 = 576;
    pub const SHORT_GAP: u32 = 15;
    pub const LONG_GAP: u32 = 180;
    /// 132 bytes at 600 baud.
    pub const RECORD: u32 = 132;
    /// Waiting for a record that does not come.
    pub const TIMEOUT: u32 = 35 * 64;
}
