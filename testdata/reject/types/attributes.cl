// An alignment is a power of two, and only a kernel has a group size.
typedef struct __attribute__((aligned(12))) { float x, y, z; } Point;

__attribute__((reqd_work_group_size(8, 8, 1))) float height(Point point) { return point.z; }
