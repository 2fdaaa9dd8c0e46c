unit Graph;

interface

implementation

end.
