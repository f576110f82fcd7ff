// A function has a fixed number of parameters.
void trace(global int *log, int level, ...) { *log = level; }
