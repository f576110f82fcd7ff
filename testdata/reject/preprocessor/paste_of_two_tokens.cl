// `##` must make one token, and a sign with a number is two.
#define NEGATIVE(number) -##number

kernel void reset(global int *labels) { labels[get_global_id(0)] = NEGATIVE(1); }
