// Has errors with a label, a note and help.
int twice(int x) { return twice(x); }
int twice(int x) { return x; }
