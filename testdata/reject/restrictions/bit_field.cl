// A member cannot have a width in bits.
typedef struct {
    ushort depth;
    ushort material : 12;
} Voxel;
