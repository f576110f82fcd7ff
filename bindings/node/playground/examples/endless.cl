// Waits for a value that never comes. At the time limit the server ends
// this kernel's process; the page goes on, and so does every other.
kernel void spin(volatile global uint *out) {
    while (out[0] != 42) {}
}
