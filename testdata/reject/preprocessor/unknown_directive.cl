// A misspelt directive is an error where its group is not skipped.
#if __OPENCL_VERSION__ >= 110
#define ADD atomic_add
#elseif __OPENCL_VERSION__ == 100
#endif
#defien BINS 256
