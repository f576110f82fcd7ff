// A struct is zeroed before its members are set, so its padding shows nothing.
typedef struct { uchar kind; uint id; } Tag;

kernel void issue(global Tag *out, uint id) {
    Tag tag = {1, id};
    *out = tag;
}
