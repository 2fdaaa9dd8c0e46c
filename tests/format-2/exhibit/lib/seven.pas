unit Sizes; interface const Radius = 7; implementation end.
