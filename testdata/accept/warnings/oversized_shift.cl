// options: -Wall
// The shift is done in 32 bits, before the value is widened.
kernel void join_words(global ulong *key, uint high, uint low) { *key = high << 32 | low; }
