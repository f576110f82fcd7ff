// In WebCL, `!` and `&&` take no floats.
kernel void classify(global int *kinds, float mass, float charge) {
    kinds[0] = !mass;
    kinds[1] = mass && charge;
}
