/* The kinds of constraint that `learn` has. They are narrowed and posted in this order. Clauses and
 * sums come after the all-differents, since they make use of what those say. Elements come last,
 * since they look at whether anything else needs the bounds of their results. */
#include "problem.h"

#define EVERY_KIND(each) \
    each(ALL_DIFFERENT) \
    each(CLAUSE) \
    each(TABLE) \
    each(LINEAR) \
    each(MAX) \
    each(PRODUCT) \
    each(ABSOLUTE) \
    each(QUOTIENT) \
    each(REMAINDER) \
    each(CUMULATIVE) \
    each(NO_OVERLAP) \
    each(CIRCUIT) \
    each(REGULAR) \
    each(INVERSE) \
    each(ALL_DIFFERENT_EXCEPT) \
    each(CARDINALITY) \
    each(BIN_PACKING) \
    each(LEX_LESS) \
    each(PRECEDENCE) \
    each(ELEMENT)

#define DECLARE(name) extern const Kind name;
#define LIST(name) &name,

EVERY_KIND(DECLARE)
const Kind *const KINDS[MOST_KINDS] = {EVERY_KIND(LIST)};
