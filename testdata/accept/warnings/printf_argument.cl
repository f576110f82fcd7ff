// options: --std CL1.2
// An argument that does not suit its conversion is converted.
kernel void progress(float percent) { printf("%d%% done\n", percent); }
