// One test of a loaded index serves for all the members of its element.
typedef struct { float width, height; } Box;

kernel void area(global const uint *chosen, global const Box *boxes, global float *out) {
    uint at = *chosen;
    *out = boxes[at].width * boxes[at].height;
}
