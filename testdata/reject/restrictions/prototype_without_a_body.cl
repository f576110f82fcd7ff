// Nothing is linked, so a function that is called must be defined.
float noise(float2 at);

kernel void clouds(global float *density, float2 at) { *density = noise(at); }
