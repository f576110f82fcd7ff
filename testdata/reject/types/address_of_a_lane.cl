// A lane of a vector has no address.
kernel void rotation(global float2 *out, float angle) {
    float2 turn;
    turn.y = sincos(angle, &turn.x);
    *out = turn;
}
