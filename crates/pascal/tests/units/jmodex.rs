use octant_machine::VideoMemory;

use crate::{draws, finish, load, prints};

fn in_mode_x(statements: &str) -> String {
    format!(
        "uses jmodex; var r, g, b: Integer; begin set_vga_modex(0, 400, 300, 2); {statements} end."
    )
}

#[test]
fn each_routine_leaves_its_map_mask() {
    let cases = [
        ("set_point(6, 0, 1)", 0b0100),
        ("draw_line(1, 0, 2, 0, 1)", 0b0110),
        ("draw_line(9, 0, 1, 0, 1)", 0b0011),
        ("draw_line(7, 9, 0, 0, 1)", 0b1000),
        ("fill_block(1, 0, 9, 2, 1)", 0b1111),
        ("fill_block(2, 0, 4, 2, 1)", 0b0001),
        ("draw_bitmap(r, 2, 0, 1, 1)", 0b0010),
        ("set_point(0, 0, 1); clear_vga_screen(0)", 0b1111),
    ];
    for (statement, expected) in cases {
        let memory = finish(load(&in_mode_x(statement)), "").video_memory();
        assert!(
            matches!(memory, VideoMemory::Planes { map_mask, .. } if map_mask == expected),
            "{statement}"
        );
    }
}

#[test]
fn the_window_scrolls_over_a_larger_page() {
    draws(
        &in_mode_x("set_active_page(1); fill_block(7, 51, 8, 52, 3); set_window(1, 6, 50)"),
        &["....", ".33.", ".33.", "...."],
    );
}

#[test]
fn characters_come_from_the_font_that_was_set() {
    draws(
        "uses jmodex;
        var font: array[0..127, 0..7] of Byte; s: string;
        begin
          set_modex(Mode_320x240); font[65, 0] := $C1; set_display_font(font, 0);
          s := 'AA'; print_str(s[1], 1, 1, 0, 1, 2); tgprintc(65, 10, 0, 3)
        end.",
        &[".11222221.33.....3.", ".22222222.........."],
    );
}

#[test]
fn the_dac_keeps_six_bits() {
    prints(
        &in_mode_x(
            "set_dac_register(300, 64, 65, -1); get_dac_register(44, r, g, b); Write(r, g, b)",
        ),
        "0163",
    );
}

#[test]
fn clearing_counts_as_setting_up_and_not_as_pixels() {
    let machine = finish(load(&in_mode_x("clear_vga_screen(1); draw_line(0, 0, 99, 0, 2)")), "");
    let counters = machine.counters();
    assert_eq!(counters.pixels, 100);
    assert!((counters.last_pixel_at - counters.mode_setting).as_secs_f64() < 0.001, "{counters:?}");
}
