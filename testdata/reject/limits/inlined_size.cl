// options: --limit inlined_size=100
// A helper counts once for each call that leads to it.
uint stir(uint x) { return (x ^ x >> 15) * 2654435761u; }
uint stir_4(uint x) { return stir(stir(stir(stir(x)))); }
uint stir_16(uint x) { return stir_4(stir_4(stir_4(stir_4(x)))); }

kernel void hash(global uint *key) { *key = stir_16(*key); }
