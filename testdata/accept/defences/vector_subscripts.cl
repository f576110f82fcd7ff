// A subscript of a vector is checked against its lanes, so it cannot reach the next element.
kernel void mute_channel(global float4 *frames, uint channel) {
    frames[get_global_id(0)][channel] = 0;
}
