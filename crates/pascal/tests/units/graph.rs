use crate::{draws, finish, is_refused, load, prints};

fn in_graph(statements: &str) -> String {
    format!(
        "uses Graph;
        var driver, mode, i: Integer; buffer: array[0..99] of Byte;
        begin driver := Detect; InitGraph(driver, mode, ''); SetColor(1); {statements} end."
    )
}

#[test]
fn each_driver_has_its_modes() {
    prints(
        "uses Graph;
        procedure Try(driver, mode: Integer);
        begin
          InitGraph(driver, mode, '');
          if driver < 0 then WriteLn(GraphErrorMsg(GraphResult))
          else WriteLn(GetDriverName, ' ', GetMaxX, ' ', GetMaxY, ' ', GetMaxColor);
          CloseGraph
        end;
        begin
          Try(CGA, CGAC1); Try(MCGA, MCGAHi); Try(EGA, EGALo); Try(VGA, VGAMed); Try(HercMono, 0);
          Try(InstallUserDriver('vga256', nil), 0)
        end.",
        "CGA 319 199 3\nCGA 639 479 1\nEGAVGA 639 199 15\nEGAVGA 639 349 15\n\
         Graphics hardware not detected\n 319 199 255",
    );
}

#[test]
fn one_variable_may_stand_for_driver_and_mode() {
    prints("uses Graph; var v: Integer; begin InitGraph(v, v, ''); Write(GetMaxY) end.", "479");
}

#[test]
fn an_installed_driver_is_detected_by_the_programs_function_even_if_that_is_nested() {
    prints(
        "uses Graph;
        procedure Start;
        var driver, mode: Integer;
          function First: Integer; far; begin First := 0 end;
        begin
          InstallUserDriver('SVGA256', @First); driver := Detect; InitGraph(driver, mode, '')
        end;
        begin Start; Write(GetMaxColor) end.",
        "255",
    );
}

#[test]
fn a_driver_that_is_not_built_in_is_named() {
    let source = "uses Graph; var d, m: Integer;
        begin d := InstallUserDriver('Plotter', nil); m := 2;
        InitGraph(d, m, '') end.";
    is_refused(source, 3, "the graphics driver PLOTTER");
}

#[test]
fn a_flood_fill_goes_round_an_island_and_ends_though_its_pattern_has_holes() {
    draws(
        &in_graph(
            "Rectangle(0, 0, 6, 6); Rectangle(2, 2, 4, 4); SetFillStyle(LineFill, 2);
            FloodFill(1, 1, 1)",
        ),
        &["1111111.", "1222221.", "1.111.1.", "1.1.1.1.", "1211121.", "1222221.", "1111111."],
    );
}

#[test]
fn images_are_planes_and_combine_in_five_ways() {
    let capture = "PutPixel(0, 0, 9); PutPixel(1, 0, 3); GetImage(0, 0, 1, 0, buffer);";
    prints(
        &in_graph(&format!(
            "{capture} for i := 0 to 7 do Write(buffer[i], ' '); Write(ImageSize(0, 0, 8, 1))"
        )),
        "1 0 0 0 128 0 64 192 22",
    );
    draws(
        &in_graph(&format!(
            "{capture} SetColor(5); Line(0, 1, 10, 1);
            for i := 0 to 4 do PutImage(2 * i, 1, buffer, i)"
        )),
        &["93.........", "93C6D7116C5"],
    );
}

#[test]
fn the_viewport_moves_the_origin_and_clips() {
    draws(
        &in_graph(
            "Line(0, 1, 5, 1); SetViewPort(1, 1, 3, 2, ClipOn); ClearViewPort; SetColor(2);
            Line(-30000, 1, 30000, 1)",
        ),
        &["......", "1...11", ".222..", "......"],
    );
}

#[test]
fn a_hidden_page_shows_when_it_is_made_visual() {
    let hidden = "SetGraphMode(VGAMed); SetActivePage(1); PutPixel(1, 0, 7)";
    draws(&in_graph(hidden), &["..."]);
    draws(&in_graph(&format!("{hidden}; SetVisualPage(1)")), &[".7."]);
}

#[test]
fn the_palette_leads_through_the_dac() {
    let machine = finish(
        load(&in_graph(
            "SetBkColor(Red); SetPalette(1, 40); SetRGBPalette(40, 0, 63, 21); PutPixel(1, 0, 1)",
        )),
        "",
    );
    assert_eq!(machine.frame().to_cropped_image().pixels[..2], [[170, 0, 0], [0, 255, 85]]);
}
