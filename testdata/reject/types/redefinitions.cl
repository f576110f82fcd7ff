// There is no overloading, and a parameter shares its scope with the body.
float square(float x) { return x * x; }
int square(int x) { return x * x; }

kernel void fill(global int *out, int value) {
    int value = 1;
}
