unit Graph;

interface

const
  grOk = 0; grNoInitGraph = -1; grNotDetected = -2; grFileNotFound = -3;
  grInvalidDriver = -4; grNoLoadMem = -5; grNoScanMem = -6; grNoFloodMem = -7;
  grFontNotFound = -8; grNoFontMem = -9; grInvalidMode = -10; grError = -11;
  grIOerror = -12; grInvalidFont = -13; grInvalidFontNum = -14; grInvalidVersion = -18;

  CurrentDriver = -128; Detect = 0; CGA = 1; MCGA = 2; EGA = 3; EGA64 = 4; EGAMono = 5;
  IBM8514 = 6; HercMono = 7; ATT400 = 8; VGA = 9; PC3270 = 10; LastDriverNum = 10;

  CGAC0 = 0; CGAC1 = 1; CGAC2 = 2; CGAC3 = 3; CGAHi = 4;
  MCGAC0 = 0; MCGAC1 = 1; MCGAC2 = 2; MCGAC3 = 3; MCGAMed = 4; MCGAHi = 5;
  EGALo = 0; EGAHi = 1; EGA64Lo = 0; EGA64Hi = 1; EGAMonoHi = 3; HercMonoHi = 0;
  ATT400C0 = 0; ATT400C1 = 1; ATT400C2 = 2; ATT400C3 = 3; ATT400Med = 4; ATT400Hi = 5;
  VGALo = 0; VGAMed = 1; VGAHi = 2; PC3270Hi = 0; IBM8514Lo = 0; IBM8514Hi = 1;

  Black = 0; Blue = 1; Green = 2; Cyan = 3;
  Red = 4; Magenta = 5; Brown = 6; LightGray = 7;
  DarkGray = 8; LightBlue = 9; LightGreen = 10; LightCyan = 11;
  LightRed = 12; LightMagenta = 13; Yellow = 14; White = 15;

  EGABlack = 0; EGABlue = 1; EGAGreen = 2; EGACyan = 3;
  EGARed = 4; EGAMagenta = 5; EGABrown = 20; EGALightGray = 7;
  EGADarkGray = 56; EGALightBlue = 57; EGALightGreen = 58; EGALightCyan = 59;
  EGALightRed = 60; EGALightMagenta = 61; EGAYellow = 62; EGAWhite = 63;

  SolidLn = 0; DottedLn = 1; CenterLn = 2; DashedLn = 3; UserBitLn = 4;
  NormWidth = 1; ThickWidth = 3;

  DefaultFont = 0; TriplexFont = 1; SmallFont = 2; SansSerifFont = 3; GothicFont = 4;
  HorizDir = 0; VertDir = 1; UserCharSize = 0;
  LeftText = 0; CenterText = 1; RightText = 2; BottomText = 0; TopText = 2;

  ClipOn = True; ClipOff = False; TopOn = True; TopOff = False;

  EmptyFill = 0; SolidFill = 1; LineFill = 2; LtSlashFill = 3; SlashFill = 4;
  BkSlashFill = 5; LtBkSlashFill = 6; HatchFill = 7; XHatchFill = 8;
  InterleaveFill = 9; WideDotFill = 10; CloseDotFill = 11; UserFill = 12;

  NormalPut = 0; CopyPut = 0; XORPut = 1; OrPut = 2; AndPut = 3; NotPut = 4;

  MaxColors = 15;

type
  PaletteType = record
    Size: Byte;
    Colors: array[0..MaxColors] of Shortint
  end;
  LineSettingsType = record LineStyle, Pattern, Thickness: Word end;
  TextSettingsType = record Font, Direction, CharSize, Horiz, Vert: Word end;
  FillSettingsType = record Pattern, Color: Word end;
  FillPatternType = array[1..8] of Byte;
  PointType = record X, Y: Integer end;
  ViewPortType = record X1, Y1, X2, Y2: Integer; Clip: Boolean end;
  ArcCoordsType = record X, Y, XStart, YStart, XEnd, YEnd: Integer end;

var
  GraphGetMemPtr, GraphFreeMemPtr: Pointer;

function GraphErrorMsg(ErrorCode: Integer): string;
function GraphResult: Integer;

procedure DetectGraph(var GraphDriver, GraphMode: Integer);
function GetDriverName: string;
procedure InitGraph(var GraphDriver, GraphMode: Integer; PathToDriver: string);
function RegisterBGIfont(Font: Pointer): Integer;
function RegisterBGIdriver(Driver: Pointer): Integer;
function InstallUserDriver(DriverFileName: string; AutoDetectPtr: Pointer): Integer;
function InstallUserFont(FontFileName: string): Integer;
procedure SetGraphBufSize(BufSize: Word);
function GetMaxMode: Integer;
procedure GetModeRange(GraphDriver: Integer; var LoMode, HiMode: Integer);
function GetModeName(GraphMode: Integer): string;
procedure SetGraphMode(Mode: Integer);
function GetGraphMode: Integer;
procedure GraphDefaults;
procedure RestoreCrtMode;
procedure CloseGraph;

function GetX: Integer;
function GetY: Integer;
function GetMaxX: Integer;
function GetMaxY: Integer;

procedure ClearDevice;
procedure SetViewPort(X1, Y1, X2, Y2: Integer; Clip: Boolean);
procedure GetViewSettings(var ViewPort: ViewPortType);
procedure ClearViewPort;
procedure SetVisualPage(Page: Word);
procedure SetActivePage(Page: Word);

procedure PutPixel(X, Y: Integer; Pixel: Word);
function GetPixel(X, Y: Integer): Word;

procedure SetWriteMode(WriteMode: Integer);
procedure LineTo(X, Y: Integer);
procedure LineRel(Dx, Dy: Integer);
procedure MoveTo(X, Y: Integer);
procedure MoveRel(Dx, Dy: Integer);
procedure Line(X1, Y1, X2, Y2: Integer);
procedure GetLineSettings(var LineInfo: LineSettingsType);
procedure SetLineStyle(LineStyle, Pattern, Thickness: Word);

procedure Rectangle(X1, Y1, X2, Y2: Integer);
procedure Bar(X1, Y1, X2, Y2: Integer);
procedure Bar3D(X1, Y1, X2, Y2: Integer; Depth: Word; Top: Boolean);
procedure DrawPoly(NumPoints: Word; var PolyPoints);
procedure FillPoly(NumPoints: Word; var PolyPoints);
procedure GetFillSettings(var FillInfo: FillSettingsType);
procedure GetFillPattern(var FillPattern: FillPatternType);
procedure SetFillStyle(Pattern, Color: Word);
procedure SetFillPattern(Pattern: FillPatternType; Color: Word);
procedure FloodFill(X, Y: Integer; Border: Word);

procedure Arc(X, Y: Integer; StAngle, EndAngle, Radius: Word);
procedure GetArcCoords(var ArcCoords: ArcCoordsType);
procedure Circle(X, Y: Integer; Radius: Word);
procedure Ellipse(X, Y: Integer; StAngle, EndAngle, XRadius, YRadius: Word);
procedure FillEllipse(X, Y: Integer; XRadius, YRadius: Word);
procedure GetAspectRatio(var Xasp, Yasp: Word);
procedure SetAspectRatio(Xasp, Yasp: Word);
procedure PieSlice(X, Y: Integer; StAngle, EndAngle, Radius: Word);
procedure Sector(X, Y: Integer; StAngle, EndAngle, XRadius, YRadius: Word);

procedure SetBkColor(ColorNum: Word);
procedure SetColor(Color: Word);
function GetBkColor: Word;
function GetColor: Word;
procedure SetAllPalette(var Palette);
procedure SetPalette(ColorNum: Word; Color: Shortint);
procedure GetPalette(var Palette: PaletteType);
function GetPaletteSize: Integer;
procedure GetDefaultPalette(var Palette: PaletteType);
function GetMaxColor: Word;
procedure SetRGBPalette(ColorNum, RedValue, GreenValue, BlueValue: Integer);

function ImageSize(X1, Y1, X2, Y2: Integer): Word;
procedure GetImage(X1, Y1, X2, Y2: Integer; var BitMap);
procedure PutImage(X, Y: Integer; var BitMap; BitBlt: Word);

procedure GetTextSettings(var TextInfo: TextSettingsType);
procedure OutText(TextString: string);
procedure OutTextXY(X, Y: Integer; TextString: string);
procedure SetTextJustify(Horiz, Vert: Word);
procedure SetTextStyle(Font, Direction, CharSize: Word);
procedure SetUserCharSize(MultX, DivX, MultY, DivY: Word);
function TextHeight(TextString: string): Word;
function TextWidth(TextString: string): Word;

implementation

var
  { The last driver that was installed with a function to detect it. }
  UserDriver: Integer;
  UserDetect: function: Integer;

procedure Start(var Driver, Mode: Integer; Path: string); external;
function NameUserDriver(Name: string): Integer; external;
function FailedFile: string; external;

procedure DetectGraph(var GraphDriver, GraphMode: Integer);
begin
  GraphDriver := VGA;
  GraphMode := VGAHi
end;

{ Programs name a nested function, which pops a word too many. This one's frame absorbs that. }
function DetectedByUser: Integer;
begin
  DetectedByUser := UserDetect
end;

{ The drivers are built in, so the path only serves to find fonts. }
procedure InitGraph(var GraphDriver, GraphMode: Integer; PathToDriver: string);
var
  { Programs pass one variable for both. }
  Driver, Mode: Integer;
begin
  Driver := GraphDriver;
  Mode := GraphMode;
  if (Driver = Detect) and (@UserDetect <> nil) then
  begin
    Mode := DetectedByUser;
    if Mode >= 0 then Driver := UserDriver
  end;
  if Driver = Detect then DetectGraph(Driver, Mode);
  Start(Driver, Mode, PathToDriver);
  GraphMode := Mode;
  GraphDriver := Driver
end;

function InstallUserDriver(DriverFileName: string; AutoDetectPtr: Pointer): Integer;
var
  Number: Integer;
begin
  Number := NameUserDriver(DriverFileName);
  if (Number >= 0) and (AutoDetectPtr <> nil) then
  begin
    UserDriver := Number;
    @UserDetect := AutoDetectPtr
  end;
  InstallUserDriver := Number
end;

{ Fills take none of the program's memory, and never run out. }
procedure SetGraphBufSize(BufSize: Word);
begin
end;

function GraphErrorMsg(ErrorCode: Integer): string;
var
  Number: string[6];
begin
  Str(ErrorCode, Number);
  case ErrorCode of
    grOk: GraphErrorMsg := 'No error';
    grNoInitGraph: GraphErrorMsg := '(BGI) graphics not installed';
    grNotDetected: GraphErrorMsg := 'Graphics hardware not detected';
    grFileNotFound: GraphErrorMsg := 'Device driver file not found ()';
    grInvalidDriver: GraphErrorMsg := 'Invalid device driver file ()';
    grNoLoadMem: GraphErrorMsg := 'Not enough memory to load driver';
    grNoScanMem: GraphErrorMsg := 'Out of memory in scan fill';
    grNoFloodMem: GraphErrorMsg := 'Out of memory in flood fill';
    grFontNotFound: GraphErrorMsg := 'Font file not found (' + FailedFile + ')';
    grNoFontMem: GraphErrorMsg := 'Not enough memory to load font';
    grInvalidMode: GraphErrorMsg := 'Invalid graphics mode for selected driver';
    grError: GraphErrorMsg := 'Graphics error';
    grIOerror: GraphErrorMsg := 'Graphics I/O error';
    grInvalidFont: GraphErrorMsg := 'Invalid font file (' + FailedFile + ')';
    grInvalidFontNum: GraphErrorMsg := 'Invalid font number';
    grInvalidVersion: GraphErrorMsg := 'Invalid version';
  else
    GraphErrorMsg := 'Graphics error (' + Number + ')'
  end
end;

end.
