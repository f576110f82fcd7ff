// A pointer may change its type, lose `const` or become an integer without a cast, each with a warning.
kernel void inspect(global const float *in, global uint *words) {
    global float *writable = in;
    global int *signed_words = words;
    ulong position = words + 1;
    *signed_words = position + (*writable > 0);
}
