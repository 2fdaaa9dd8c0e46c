//! The VESA modes, through the BIOS and through Graph.

use octant_machine::{Machine, PeriodTime, Stop, Trace, VideoMemory};

use crate::{LIMIT, finish, is_refused, load, prints};

fn program(statements: &str) -> String {
    format!(
        "uses Dos;
        var r: Registers; block: array[0..127] of Word; i: Word; move: Pointer;
        procedure Vesa(f, b, c, d: Word);
        begin
          r.AX := $4F00 + f; r.BX := b; r.CX := c; r.DX := d; r.ES := Seg(block); r.DI := Ofs(block);
          Intr($10, r); if r.AX <> $004F then Write('failed ')
        end;
        begin {statements} end."
    )
}

fn lit(machine: &dyn Machine) -> Vec<(usize, usize, u8)> {
    let picture = machine.picture().unwrap();
    let pixels = picture.values.iter().enumerate().filter(|&(_, &value)| value != 0);
    pixels.map(|(at, &value)| (at % picture.width, at / picture.width, value)).collect()
}

#[test]
fn the_card_lists_its_modes_and_describes_each() {
    prints(
        &program(
            "Vesa(0, 0, 0, 0); WriteLn(Chr(Lo(block[0])), ' ', block[2], ' ', block[9]);
            move := Ptr(block[8], block[7]);
            while Word(move^) <> $FFFF do
            begin
              Vesa(1, 0, Word(move^), 0); Inc(Longint(move), 2);
              WriteLn(block[9], ' ', block[10], ' ', Hi(block[12]), ' ', block[8], ' ', block[2])
            end;
            Vesa(1, 0, $112, 0)",
        ),
        "V 258 16\n640 400 8 640 64\n640 480 8 640 64\n800 600 4 100 64\n800 600 8 800 64\n\
         1024 768 4 128 64\n1024 768 8 1024 64\nfailed",
    );
}

#[test]
fn the_last_pixel_of_each_mode_is_reached_through_its_bank() {
    let modes = [
        (640, 400, 1),
        (640, 480, 1),
        (800, 600, 8),
        (800, 600, 1),
        (1024, 768, 8),
        (1024, 768, 1),
    ];
    for (mode, (width, height, pixels_in_byte)) in (0x100..).zip(modes) {
        let last = width * height / pixels_in_byte - 1;
        let (bank, offset) = (last >> 16, last & 0xFFFF);
        let source = program(&format!(
            "Vesa(2, {mode}, 0, 0); Vesa(5, 0, 0, {bank}); Mem[$A000:{offset}] := 1"
        ));
        let machine = finish(load(&source), "");
        let colour = if pixels_in_byte == 8 { 15 } else { 1 };
        assert_eq!(lit(&*machine), [(width - 1, height - 1, colour)], "{mode:X}");
        let area = machine.frame().picture_area.unwrap();
        assert_eq!((area.width, area.height), (width, height));
    }
}

#[test]
fn the_window_routine_moves_the_bank_and_each_bank_keeps_its_bytes() {
    prints(
        &program(
            "Vesa(1, 0, $101, 0); move := Ptr(block[7], block[6]); Vesa(2, $101, 0, 0);
            for i := 0 to 15 do
            begin
              asm xor bx, bx; mov dx, i; call move end; FillChar(Mem[$A000:0], 65535, i)
            end;
            for i := 0 to 15 do begin Vesa(5, 0, 0, i); block[i] := Mem[$A000:40000] end;
            Vesa(5, $100, 0, 0); i := r.DX; Vesa(3, 0, 0, 0); Write(i, ' ', r.BX, ' ');
            for i := 0 to 15 do Write(block[i]); Vesa(5, 0, 0, 16)",
        ),
        "15 257 0123456789101112131415failed",
    );
}

#[test]
fn the_display_can_start_anywhere_in_a_wider_picture() {
    let source = program(
        "Vesa(2, $101, 0, 0); Vesa(6, 0, 1024, 0); block[0] := r.DX;
        Vesa(5, 0, 0, 8); Mem[$A000:1024 * 2 + 310] := 5; Vesa(7, 0, 301, 512); Vesa(7, 1, 0, 0);
        if (block[0] <> 1024) or (r.CX <> 301) or (r.DX <> 512) then Halt(1)",
    );
    assert_eq!(lit(&*finish(load(&source), "")), [(9, 2, 5)]);
}

fn with_driver(driver: &str, mode: u8, statements: &str) -> String {
    format!(
        "uses Graph; var d, m: Integer;
        begin d := InstallUserDriver('{driver}', nil); m := {mode}; InitGraph(d, m, '');
        {statements} end."
    )
}

#[test]
fn graph_draws_in_every_mode_of_the_svga_drivers() {
    let sizes = [
        ("SVGA256", &[(320, 200), (640, 400), (640, 480), (800, 600), (1024, 768)][..]),
        ("SVGA16", &[(320, 200), (640, 200), (640, 350), (640, 480), (800, 600), (1024, 768)]),
        ("VESA16", &[(800, 600), (1024, 768)]),
    ];
    for (driver, sizes) in sizes {
        for (mode, &(width, height)) in (0..).zip(sizes) {
            let statements = "Bar(0, 0, GetMaxX, GetMaxY); ClearDevice;
                PutPixel(GetMaxX, GetMaxY, 9); PutPixel(0, 0, GetPixel(GetMaxX, GetMaxY)); CloseGraph";
            let machine = finish(load(&with_driver(driver, mode, statements)), "");
            assert_eq!(lit(&*machine), [(0, 0, 9), (width - 1, height - 1, 9)], "{driver} {mode}");
        }
    }
    is_refused(&with_driver("SVGA256", 6, ""), 2, "1280x1024");
}

#[test]
fn a_pixel_beyond_the_vgas_memory_has_its_author_and_its_place_in_a_plane() {
    let (mut machine, mut trace) =
        (load(&with_driver("SVGA256", 4, "PutPixel(1022, 700, 9)")), Trace::default());
    assert_eq!(machine.run_traced(LIMIT, &mut trace), Stop::Ended);
    let place = machine.frame().indices.iter().position(|&value| value == 9).unwrap();
    let cells = machine.cells();
    let stamped =
        (0..cells.len()).filter(|&at| cells[at].and_then(|cell| trace.stamp(cell)).is_some());
    assert_eq!(stamped.collect::<Vec<_>>(), [place]);
    let VideoMemory::Planes { planes, bytes_per_row, .. } = machine.video_memory() else {
        panic!()
    };
    assert_eq!(planes[2][700 * bytes_per_row + 255], 9);
}

#[test]
fn snapshots_share_the_pages_that_did_not_change() {
    let plain = finish(load(&with_driver("SVGA256", 0, "Bar(0, 0, 319, 199)")), "").snapshot_size();
    let statements = "Bar(0, 0, 1023, 767); repeat PutPixel(0, 767, m); Inc(m) until False";
    let mut machine = load(&with_driver("SVGA256", 4, statements));
    machine.run_until(PeriodTime::from_secs(5));
    let upper = 1024 * 768 - 256 * 1024;
    assert!((machine.snapshot_size() - plain).abs_diff(upper) < 4096);

    let mut snapshots = Vec::new();
    for _ in 0..10 {
        snapshots.push((machine.snapshot(), machine.picture()));
        machine.run_until(machine.now() + PeriodTime::from_millis(1));
    }
    let sizes = snapshots.iter().map(|(snapshot, _)| snapshot.snapshot_size());
    let held = sizes.sum::<usize>() + machine.snapshot_size() - 11 * plain;
    assert!(held.abs_diff(upper + 10 * 16 * 1024) < 40_000, "{held}");
    assert!(snapshots.iter().all(|(snapshot, picture)| snapshot.picture() == *picture));
}
