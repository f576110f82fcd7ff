// Each work-item has its own copy of a struct argument, which is one object.
typedef struct { char tag; int items[2]; } Job;
typedef union { short small; uchar bytes[2]; } Word;

kernel void k(global int *o, Job job, Word word, int i) {
    int g = get_global_id(0);
    job.items[i] += g + 10;
    barrier(CLK_GLOBAL_MEM_FENCE);
    o[g] = job.items[i] + job.tag;
    o[g + 2] = word.bytes[i];
}

//: std CL1.2
//: launch global=2 original=same
//:   int[] 0*4 -> 43 44 1 1
//:   int 3 20 30
//:   short 258
//:   int 1
//: launch global=2
//:   int[] 0*4 -> 3 3 0 0
//:   int 3 20 30
//:   short 258
//:   int 2
