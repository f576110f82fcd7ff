// A typedef may lower a vector's alignment, and the access then asks for no more.
typedef uint4 __attribute__((aligned(4))) loose_uint4;

kernel void after_header(global uint *words) { words[0] = (*(global loose_uint4 *)(words + 1)).w; }
