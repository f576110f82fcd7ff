// A function cannot be a parameter.
float midpoint(float (*curve)(float), float from, float to) {
    return curve((from + to) / 2) * (to - from);
}
