//! The operating system's variables, under the names that its manuals give them.

pub const NGFLAG: u16 = 1;
pub const TRAMSZ: u16 = 6;
pub const DOSVEC: u16 = 10;
/// The highest address that the application uses, which a screen must stay above.
pub const APPMHI: u16 = 14;
/// The shadow of IRQEN.
pub const POKMSK: u16 = 16;
/// 0 once BREAK has been pressed.
pub const BRKKEY: u16 = 17;
/// Frames counted in three bytes, the highest first.
pub const RTCLOK: u16 = 18;
/// CIO's copy of the control block that it is working on, which is where handlers look.
pub const ZIOCB: u16 = 32;
pub const ICIDNO: u16 = 46;
/// The manuals call it STATUS.
pub const SERIAL_STATUS: u16 = 48;
pub const SOUNDR: u16 = 65;
/// Not 0 while the vertical blank must keep short.
pub const CRITIC: u16 = 66;
pub const DSTAT: u16 = 76;
pub const ATRACT: u16 = 77;
pub const DRKMSK: u16 = 78;
pub const COLRSH: u16 = 79;
pub const LMARGN: u16 = 82;
pub const RMARGN: u16 = 83;
/// The cursor's twelve bytes, which change places with the text window's while that is written to.
pub const ROWCRS: u16 = 84;
pub const COLCRS: u16 = 85;
pub const DINDEX: u16 = 87;
pub const SAVMSC: u16 = 88;
pub const OLDROW: u16 = 90;
pub const OLDCOL: u16 = 91;
pub const OLDCHR: u16 = 93;
pub const OLDADR: u16 = 94;
/// The cursor's column in its logical line.
pub const LOGCOL: u16 = 99;
/// Left pointing at the end of the display list.
pub const SAVADR: u16 = 104;
pub const RAMTOP: u16 = 106;
/// The row and column at which the line being typed began.
pub const BUFSTR: u16 = 108;
pub const KEYDEF: u16 = 121;
pub const SWPFLG: u16 = 123;
/// The key that was last taken.
pub const HOLDCH: u16 = 124;
/// The floating-point routines' registers, text index and pointers.
pub const FR0: u16 = 212;
pub const FRE: u16 = 218;
pub const FR1: u16 = 224;
pub const FR2: u16 = 230;
pub const CIX: u16 = 242;
pub const INBUFF: u16 = 243;
pub const FLPTR: u16 = 252;
/// Vectors of the display list interrupt, and of the vertical blank's start and end.
pub const VDSLST: u16 = 512;
pub const VVBLKI: u16 = 546;
pub const VVBLKD: u16 = 548;
/// Vectors of the other interrupts: the serial bus's two lines, BRK, a key, the serial port's three,
/// POKEY's timers, all of those together, and the BREAK key.
pub const VPRCED: u16 = 514;
pub const VBREAK: u16 = 518;
pub const VKEYBD: u16 = 520;
pub const VTIMR1: u16 = 528;
pub const VTIMR2: u16 = 530;
pub const VTIMR4: u16 = 532;
pub const VIMIRQ: u16 = 534;
pub const BRKKY: u16 = 566;
/// Five timers, the routines that the first two call and the flags that the others clear.
pub const CDTMV1: u16 = 536;
pub const CDTMA1: u16 = 550;
pub const CDTMF3: u16 = 554;
pub const SDMCTL: u16 = 559;
pub const SDLSTL: u16 = 560;
/// The shadow of SKCTL.
pub const SSKCTL: u16 = 562;
pub const DSKTIM: u16 = 582;
pub const CHSALT: u16 = 619;
/// Scan lines that fine scrolling has still to move.
pub const VSFLAG: u16 = 620;
/// Not 0 while the keyboard is turned off.
pub const KEYDIS: u16 = 621;
/// 255 for fine scrolling, from the next time that the screen is opened.
pub const FINE: u16 = 622;
pub const GPRIOR: u16 = 623;
pub const PADDL0: u16 = 624;
pub const STICK0: u16 = 632;
pub const PTRIG0: u16 = 636;
pub const STRIG0: u16 = 644;
pub const TXTROW: u16 = 656;
pub const TXTCOL: u16 = 657;
pub const TINDEX: u16 = 659;
pub const TXTMSC: u16 = 660;
pub const ESCFLG: u16 = 674;
/// A bit for each of a logical line's 120 columns, set at tab stops.
pub const TABMAP: u16 = 675;
/// A bit for each of the 24 rows, set where a logical line begins.
pub const LOGMAP: u16 = 690;
pub const INVFLG: u16 = 694;
pub const SHFLOK: u16 = 702;
/// Rows that the editor uses: 24, or 4 with a text window.
pub const BOTSCR: u16 = 703;
pub const PCOLR0: u16 = 704;
pub const COLOR0: u16 = 708;
pub const COLOR4: u16 = 712;
pub const DSCTLN: u16 = 725;
pub const KRPDEL: u16 = 729;
pub const KEYREP: u16 = 730;
pub const NOCLIK: u16 = 731;
pub const HELPFG: u16 = 732;
pub const RAMSIZ: u16 = 740;
pub const MEMTOP: u16 = 741;
pub const MEMLO: u16 = 743;
pub const CBAUDL: u16 = 750;
pub const CRSINH: u16 = 752;
pub const KEYDEL: u16 = 753;
pub const CH1: u16 = 754;
pub const CHACT: u16 = 755;
pub const CHBAS: u16 = 756;
/// The character or colour last put or got, which lines are drawn with.
pub const ATACHR: u16 = 763;
pub const CH: u16 = 764;
pub const FILDAT: u16 = 765;
pub const DSPFLG: u16 = 766;
/// Not 0 while output is paused.
pub const SSFLAG: u16 = 767;
/// The serial bus's control block: the device, command, result, time allowed and length.
pub const DDEVIC: u16 = 768;
pub const DCOMND: u16 = 770;
pub const DSTATS: u16 = 771;
pub const DTIMLO: u16 = 774;
pub const DBYTLO: u16 = 776;
pub const PTIMOT: u16 = 788;
/// Cleared when the serial bus's timer runs out.
pub const TIMFLG: u16 = 791;
/// Each device's letter and the address of its handler.
pub const HATABS: u16 = 794;
pub const HANDLER_SLOTS: u16 = 12;
pub const PUPBT1: u16 = 829;
pub const IOCB: u16 = 832;
/// The line buffer.
pub const LBUFF: u16 = 0x580;
