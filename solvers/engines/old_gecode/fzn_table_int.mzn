% Gecode up to 6.2 offers this constraint only under the name that older MiniZincs asked for.
include "table_int.mzn";
predicate fzn_table_int(array[int] of var int: x, array[int, int] of int: t) = table_int(x, t);
