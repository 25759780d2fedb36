% Gecode up to 6.2 has `nvalue` for flat arrays only. MiniZinc's own file asks for any shape,
% and then no model that includes globals.mzn can be read.
include "nvalue.mzn";
function var int: nvalue(array[$X] of var int: x) :: promise_total =
    let {var 0..length(x): distinct; constraint nvalue(distinct, array1d(x))} in distinct;
