// A vendor's attribute is dropped.
__attribute__((num_compute_units(4)))
kernel void ping(global int *reply) { *reply = 1; }
