// Objects in constant memory, with designators, elided braces and addresses.
typedef struct {
    char name[4];
    float4 colour;
    int corners[2];
} Swatch;

typedef struct __attribute__((packed)) {
    uchar tag;
    uint value;
} Entry;

constant int last = 2;
constant float4 grey = (float4)(0.5f, 0.5f, 0.5f, 1.0f);
constant Swatch swatches[] = {
    {"red", (float4)(1, 0, 0, 1), 1, 2},
    [last] = {.corners[1] = 4, .name = "dim", .colour = grey * 0.5f},
};
constant Entry entries[] = {1, 0x10000, 2, 1 << 20};
constant char *constant names[] = {"none", swatches[0].name, swatches[2].name + 1};

kernel void look_up(global float4 *colours, global uint *numbers, uint i) {
    colours[0] = swatches[i].colour + grey;
    numbers[0] = entries[i].value + names[i][0] + sizeof swatches / sizeof *swatches;
}
