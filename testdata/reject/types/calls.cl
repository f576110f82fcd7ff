// A call needs the right number of arguments, and one overload that fits best.
float lerp(float from, float to, float t) { return from + (to - from) * t; }

kernel void fade(global float *levels, int at, uint last) {
    levels[0] = lerp(levels[0], levels[1]);
    levels[min(at, last)] = 0;
}
