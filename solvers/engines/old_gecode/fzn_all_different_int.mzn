% Gecode up to 6.2 offers this constraint only under the name that older MiniZincs asked for.
include "all_different_int.mzn";
predicate fzn_all_different_int(array[int] of var int: x) = all_different_int(x);
