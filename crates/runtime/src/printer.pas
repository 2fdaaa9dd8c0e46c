unit Printer;

interface

var
  { There is no printer: writing to this stops the program and says so. }
  Lst: Text;

implementation

begin
  Assign(Lst, 'LPT1');
  Rewrite(Lst)
end.
