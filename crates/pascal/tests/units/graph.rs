use octant_machine::{FailureKind, Stop};

use crate::{LIMIT, draws, finish, is_refused, load, prints};

fn in_graph(statements: &str) -> String {
    format!(
        "uses Graph;
        var driver, mode, i: Integer; arc: ArcCoordsType; buffer: array[0..99] of Byte;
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
         Graphics hardware not detected\nVGA256 319 199 255",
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
fn an_svga_driver_is_named() {
    let source = "uses Graph; var d, m: Integer;
        begin d := InstallUserDriver('Svga256', nil); m := 2;
        InitGraph(d, m, '') end.";
    is_refused(source, 3, "mode 2 of the graphics driver SVGA256");
}

#[test]
fn drawing_before_init_graph_halts() {
    let mut machine = load("uses Graph; begin Line(0, 0, 9, 9) end.");
    let stop = machine.run_until(LIMIT);
    assert!(
        matches!(&stop, Stop::Failed(failure) if failure.kind == FailureKind::Halt(1)),
        "{stop:?}"
    );
    assert!(machine.output().contains("use InitGraph"));
}

#[test]
fn angles_go_anticlockwise_from_three_o_clock() {
    draws(
        &in_graph(
            "SetFillStyle(SolidFill, 2); PieSlice(4, 4, 0, 90, 4); SetColor(3);
            Graph.Arc(4, 4, 180, 270, 4)",
        ),
        &[
            "....11...",
            "....1211.",
            "....1221.",
            "....12221",
            "3...11111",
            "3........",
            ".3.......",
            ".33......",
            "...33....",
        ],
    );
    prints(
        &in_graph(
            "Ellipse(100, 100, 60, 180, 40, 20); GetArcCoords(arc);
            with arc do Write(XStart, ' ', YStart, ' ', XEnd, ' ', YEnd)",
        ),
        "120 83 60 100",
    );
}

#[test]
fn a_filled_ellipse_has_about_the_area_of_one() {
    let lit = finish(load(&in_graph("FillEllipse(320, 240, 200, 100)")), "")
        .picture()
        .unwrap()
        .lit_pixels();
    let area = std::f64::consts::PI * 200.5 * 100.5;
    assert!((lit as f64 / area - 1.0).abs() < 0.005, "{lit} for {area}");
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
fn a_3d_bar_has_a_filled_front_and_a_wire_side_and_top() {
    draws(
        &in_graph("SetFillStyle(SolidFill, 2); Bar3D(0, 3, 3, 5, 4, TopOn)"),
        &["....1111", "...1..11", ".11.11.1", "1111..1.", "122111..", "1111...."],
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
    assert_eq!(machine.frame().to_image().pixels[..2], [[170, 0, 0], [0, 255, 85]]);
}

#[test]
fn text_stays_in_the_box_that_its_size_and_justification_give() {
    for style in ["DefaultFont, HorizDir, 3", "TriplexFont, HorizDir, 4", "SmallFont, HorizDir, 9"]
    {
        let machine = finish(
            load(&in_graph(&format!(
                "SetTextStyle({style}); SetTextJustify(RightText, BottomText);
                OutTextXY(400, 200, 'Egypt');
                RestoreCrtMode; Write(TextWidth('Egypt'), ' ', TextHeight('Egypt'))"
            ))),
            "",
        );
        let size: Vec<usize> =
            machine.output().split(' ').map(|number| number.parse().unwrap()).collect();
        let values = machine.picture().unwrap().values;
        let lit: Vec<_> = (0..values.len())
            .filter(|&at| values[at] != 0)
            .map(|at| (at % 640, at / 640))
            .collect();
        let (columns, rows) = (400 - size[0]..=400, 200 - size[1]..=200);
        assert!(lit.len() > size[0], "{style}");
        assert!(lit.iter().all(|(x, y)| columns.contains(x) && rows.contains(y)), "{style}");
    }
}
