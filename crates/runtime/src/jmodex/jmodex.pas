{ A stand-in for Matt Pritchard's MODEX library: unchained 256-colour modes. Nothing is clipped. }
unit jmodex;

interface

const
  Mode_320x200 = 0; Mode_320x400 = 1; Mode_360x200 = 2; Mode_360x400 = 3;
  Mode_320x240 = 4; Mode_320x480 = 5; Mode_360x240 = 6; Mode_360x480 = 7;

function set_vga_modex(Mode, Width, Height, Pages: Integer): Integer;
function set_modex(Mode: Integer): Integer;

procedure clear_vga_screen(Color: Integer);
procedure set_point(X, Y, Color: Integer);
function read_point(X, Y: Integer): Integer;
procedure fill_block(X1, Y1, X2, Y2, Color: Integer);
procedure draw_line(X1, Y1, X2, Y2, Color: Integer);

procedure set_dac_register(Index, Red, Green, Blue: Integer);
procedure get_dac_register(Index: Integer; var Red, Green, Blue: Integer);
procedure load_dac_registers(var Palette; First, Last, Sync: Integer);
procedure read_dac_registers(var Palette; First, Last: Integer);

procedure set_active_page(Page: Integer);
function get_active_page: Integer;
procedure set_display_page(Page: Integer);
function get_display_page: Integer;
procedure set_window(Page, X, Y: Integer);
function get_x_offset: Integer;
function get_y_offset: Integer;
procedure sync_display;

procedure gprintc(Character, X, Y, Ink, Paper: Integer);
procedure tgprintc(Character, X, Y, Ink: Integer);
procedure print_str(var Characters; Longest, X, Y, Ink, Paper: Integer);
procedure tprint_str(var Characters; Longest, X, Y, Ink: Integer);
procedure set_display_font(var Font; Half: Integer);

procedure draw_bitmap(var Image; X, Y, Width, Height: Integer);
procedure tdraw_bitmap(var Image; X, Y, Width, Height: Integer);
procedure copy_page(From, Onto: Integer);
procedure copy_bitmap(From, X1, Y1, X2, Y2, Onto, X, Y: Integer);

implementation

end.
