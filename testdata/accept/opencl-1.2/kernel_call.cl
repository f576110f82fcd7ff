// options: --std CL1.2
// A kernel that is called is also a function, which gets the sizes of its buffers.
kernel void set(global float *cells, uint at, float value) { cells[at] = value; }

kernel void ground(global float *cells) { set(cells, get_global_id(0), 0); }
