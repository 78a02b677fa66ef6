"""Stage 1: the input frames as arrays, and the lookup tables that a fit builds from them. `Corpus` holds them all."""
