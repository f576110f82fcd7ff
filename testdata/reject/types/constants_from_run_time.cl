// A `constant` initialiser and a `case` are needed before the program runs.
constant float diagonal = hypot(3.0f, 4.0f);

int is_last(int step, int last) {
    switch (step) { case last: return 1; }
    return 0;
}
