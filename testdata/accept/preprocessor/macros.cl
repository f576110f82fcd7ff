// options: -D SCALE=3 -D TWICE(x)=((x)*2)
// Pasting, variadic and list macros, `_Pragma`, predefined macros, digraphs and trigraphs.
#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)
#define WIDTH 4
#define VECTOR(type) JOIN(type, WIDTH)
#define FIRST(x, ...) x
#define UNROLL(n) PRAGMA(unroll n)
#define PRAGMA(text) _Pragma(#text)
#define CHANNELS(X) X(x, 1) X(y, 2) X(z, 3) X(w, 4)
#define ADD(lane, weight) \
    sum += v.lane * weight;

#if __OPENCL_VERSION__ >= CL_VERSION_1_2
static int only_in_later_versions;
#elif defined cl_khr_fp64 || !defined __ENDIAN_LITTLE__
#error the host has enabled nothing, and devices are little-endian
#endif

%:define DIGRAPHS 1

__kernel_exec(64, float4) void weigh(global VECTOR(float) *in, global float *out) <%
    VECTOR(float) v = in<:get_global_id(0):>;
    float sum = FIRST(M_PI_F, unused, too);
    UNROLL(WIDTH / 2)
    for (int i = 0; i < TWICE(SCALE); i++) {
        CHANNELS(ADD)
    }
    out??(get_global_id(0)??) = sum < INFINITY ? sum : DIGRAPHS ? NAN : FLT_MAX;
%>
