// options: --driver oclgrind
// As an integer, a pointer is its object's number and an offset, and it is checked again when it comes back.
kernel void round_up(global uchar *heap, uint used) {
    uintptr_t next = (uintptr_t)(heap + used);
    *(global uchar *)((next + 15) & ~15UL) = 1;
}
