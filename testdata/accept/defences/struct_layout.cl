// No struct reaches the driver: a member is an offset, and only its own bytes must be in the buffer.
typedef struct { uchar kind; float2 at; short charge; } Ion;

kernel void neutralise(global Ion *ions) {
    size_t i = get_global_id(0);
    ions[i].charge = sizeof(Ion);
}
