use octant_machine::{Input, Stop};

use crate::{LIMIT, draws, finish, is_refused, load, prints};

#[test]
fn probes_find_a_plain_vga_and_nothing_else() {
    prints(
        "uses Dos;
        var r: Registers;
        procedure Call(number: Byte; ax: Word); begin r.AX := ax; Intr(number, r) end;
        begin
          Call($10, $1A00); WriteLn('display ', r.AL, ' ', r.BL);
          Call($2F, $4300); WriteLn('XMS ', r.AL = $80);
          Call($11, 0); WriteLn('coprocessor ', r.AX and 2 <> 0);
          WriteLn('sound card ', Port[$22A] = $AA)
        end.",
        "display 26 8\nXMS TRUE\ncoprocessor FALSE\nsound card FALSE",
    );
}

#[test]
fn what_is_not_emulated_is_named() {
    is_refused("begin asm mov ax, 4F02h; mov bx, 112h\nint 10h\nnop end end.", 2, "VESA mode 112h");
    is_refused("begin asm mov ax, 2Eh\nint 10h end end.", 2, "video mode 2Eh");
    is_refused("begin asm nop\nint 61h end end.", 2, "interrupt 61h (no handler)");
    is_refused("begin asm mov ax, 0201h\nint 13h end end.", 2, "interrupt 13h (the disk)");
}

#[test]
fn bios_pixels_can_be_read_back_and_inverted() {
    draws(
        "begin asm
          mov ax, 0Dh; int 10h; xor bx, bx; xor dx, dx
          mov ax, 0C05h; mov cx, 1; int 10h
          mov ah, 0Dh; int 10h
          mov ah, 0Ch; mov cx, 2; int 10h
          mov ax, 0C8Fh; int 10h
        end end.",
        &[".5A."],
    );
}

#[test]
fn the_rom_font_is_where_programs_look_for_it() {
    prints(
        "uses Dos;
        var r: Registers; y, same, ink: Integer;
        begin
          r.AX := $1130; r.BH := 3; Intr($10, r);
          for y := 8 * Ord('A') to 8 * Ord('A') + 7 do
          begin
            Inc(same, Ord(Mem[$F000:$FA6E + y] = Mem[r.ES:r.BP + y]));
            ink := ink or Mem[r.ES:r.BP + y]
          end;
          Write(same, ' ', ink <> 0, ' ', r.CX, ' ', r.DL)
        end.",
        "8 TRUE 16 24",
    );
}

#[test]
fn the_video_state_can_be_saved_and_restored() {
    let machine = finish(
        load(
            "uses Dos;
            var r: Registers; state: Pointer;
            procedure Video(ax: Word); begin r.AX := ax; r.CX := 7; Intr($10, r) end;
            procedure Transfer(ax: Word); begin r.ES := Seg(state^); r.BX := Ofs(state^);
            Video(ax) end;
            begin
              Video($12); Video($1C00); GetMem(state, 64 * r.BX); Transfer($1C01);
              Video($13); Transfer($1C02); Video($0F00); Write(r.AL)
            end.",
        ),
        "",
    );
    assert_eq!((machine.output().as_str(), machine.frame().height), ("18", 480 + 16));
    assert_eq!(machine.colour_registers()[3 * 20..][..3], [42, 21, 0]);
}

#[test]
fn the_console_scrolls_and_its_transcript_does_not() {
    let machine =
        finish(load("var i: Integer; begin for i := 1 to 30 do WriteLn(i, #9'x') end."), "");
    assert_eq!(machine.text_screen()[0], "7       x");
    assert!(machine.output().starts_with("1\tx\n2\tx\n"));
}

#[test]
fn the_console_scrolls_a_graphics_screen_too() {
    for (mode, row) in [(0x04, 8), (0x0D, 8), (0x12, 16), (0x13, 8)] {
        let source = format!(
            "var i: Integer;
            begin
              asm mov ax, {mode}; int 10h; mov ax, 0C02h; xor bx, bx; mov cx, 5;
              mov dx, {row}; int 10h end;
              for i := 0 to Mem[$40:$84] do WriteLn
            end."
        );
        draws(&source, &[".....2.."]);
    }
}

#[test]
fn the_mouse_is_polled_or_calls_a_handler() {
    let mut machine = load(
        "uses Dos;
        var r: Registers; events: Word;
        procedure Handler; far; assembler;
        asm mov bx, seg @Data; mov ds, bx; mov events, ax end;
        begin
          r.AX := $13; Intr($10, r); r.AX := 0; Intr($33, r);
          r.AX := $0C; r.CX := 2; r.ES := Seg(Handler); r.DX := Ofs(Handler); Intr($33, r);
          repeat r.AX := 3; Intr($33, r) until r.BX <> 0;
          Write(r.CX, ' ', r.DX, ' ', events)
        end.",
    );
    assert_eq!(machine.run_until(LIMIT), Stop::WaitingForKey);
    machine.input(Input::Mouse { x: 4 + 100, y: 4 + 50, buttons: 1 });
    assert_eq!(finish(machine, "").output(), "200 50 2");
}
