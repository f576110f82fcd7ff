// Group loops store the old value again in place of a branch. That must hold where two places are
// one, and must not happen once the place or its value has changed, or if only the branch keeps it inside.
kernel void k(global int *o, int n) {
    local int t[8];
    int own = 4 * (get_local_id(0) & 1), i = own, j = own + (n & 3), kept = -1;
    o += 6 * get_local_id(0);
    for (int at = 0; at < 4; at++) t[own + at] = 40 - 10 * at;

    if (t[i] > t[j]) { kept = t[i]; t[i] = t[j]; t[j] = kept; }
    o[0] = kept;

    int x = t[i];
    t[j] = 5;
    if (x > 100) t[i] = 0;

    x = t[i];
    if (x < 100) { i = own + 1; t[i] = 0; }

    x = t[i];
    if (x < 100) { t[i] = n; kept = t[i]; }
    o[1] = kept;

    int far = own + n;
    x = t[far];
    if (far >= 0 && far < 8) t[far] = x;
    for (int at = 0; at < 4; at++) o[2 + at] = t[own + at];
}

//: launch global=2 original=same
//:   int[] 9*12 -> 40 2 20 2 5 10 40 2 20 2 5 10
//:   int 2
//: launch global=2 original=same
//:   int[] 9*12 -> -1 0 5 0 20 10 -1 0 5 0 20 10
//:   int 0
//: launch global=2
//:   int[] 9*12 -> -1 8 5 8 20 10 -1 8 5 8 20 10
//:   int 8
