/* What the absolute value, the product and the division share. */
#pragma once

#include "encoding.h"

/* constraints/absolute.c: `x` itself, its negation, or a new variable. */
Integer *size_of(Encoder *encoder, Integer *x);

/* constraints/product.c */
void require_product(Encoder *encoder, Integer *result, Integer *left, Integer *right);
void require_sign_of_product(Encoder *encoder, Integer *result, Integer *left, Integer *right);

/* constraints/table.c: if `a` and `b` have few pairs of values, make a table of a function of them
 * and return true. The function returns NO_VALUE where it has none. */
#define NO_VALUE INT64_MIN
bool add_function_table(Encoder *encoder, Integer *result, Integer *a, Integer *b,
                        int64_t (*function)(int64_t, int64_t));
