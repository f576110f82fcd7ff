// An image cannot be a member or a variable.
typedef struct { image2d_t pixels; float opacity; } Layer;

kernel void measure(read_only image2d_t front, global int *width) {
    image2d_t shown = front;
    *width = get_image_width(shown);
}
