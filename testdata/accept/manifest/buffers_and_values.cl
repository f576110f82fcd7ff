// options: --manifest
// The keys for pointers, values and a barrier; a driver cannot take the name `main`, so the entry differs.
typedef float4 Colour;
typedef struct { float2 at; float radius; } Spot;

kernel void main(global Colour *canvas, constant Spot *spot, uchar2 unused, float opacity) {
    *canvas = spot->radius * opacity;
    barrier(CLK_GLOBAL_MEM_FENCE);
}
