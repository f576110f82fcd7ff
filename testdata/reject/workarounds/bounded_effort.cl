// options: --driver pocl
// Unrolled as they ask, these loops have more branches than PoCL compiles in good time.
kernel void threshold(global float *tile) {
    #pragma unroll 128
    for (int y = 0; y < 128; y++)
        #pragma unroll 128
        for (int x = 0; x < 128; x++)
            if (tile[y * 128 + x] < 0.5f) tile[y * 128 + x] = 0;
}
