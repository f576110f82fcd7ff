// GNU's ranges, `?:` without a middle, and statements as values are not OpenCL C.
int digit(char c, int fallback) {
    switch (c) {
    case '0' ... '9': return c - '0';
    case '-': return fallback ?: -1;
    }
    return ({ int twice = fallback * 2; twice; });
}
