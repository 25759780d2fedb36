/* A layered graph in which each edge needs a literal, its *label*, and from whose first node some
 * path must lead to its last. Every edge must lie on such a path to begin with. */
#pragma once

#include "encoding.h"

typedef struct {
    int from, to, label;
} Edge;

typedef struct {
    int nodes;
    Vector(Edge) edges;
    Literals labels; /* each is false unless one of its edges is on a path */
} Diagram;

/* propagators/diagram.c */
void add_diagram(Encoder *encoder, Diagram diagram);
