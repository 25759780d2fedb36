% Gecode up to 6.2 has no `inverse` for optional variables. MiniZinc's own file asks for one,
% and then no model that includes globals.mzn can be read.
include "inverse.mzn";
function array[int] of var int: inverse(array[int] of var int: x) =
    let {array[lb_array(x)..ub_array(x)] of var index_set(x): places; constraint inverse(x, places)}
    in places;
