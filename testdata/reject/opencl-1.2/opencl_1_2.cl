// options: --std CL1.2
// What stays an error in OpenCL C 1.2.
extern constant int elsewhere;
typedef struct { global int *data; } View;

kernel void k(View view, global int *a, constant char *format, image1d_t line) {
    static int calls;
    printf(format);
    printf("%n %d", a);
    printf("%d and %d", 1);
    printf("%300d", 1);
    async_work_group_copy(a, a, 4, 0);
    a[0] = ({ 1; });
    a[1] = read_imagei(line, (int2)0).x + elsewhere;
}

void jump(void) { goto nowhere; }
