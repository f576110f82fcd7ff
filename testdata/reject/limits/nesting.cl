// options: --limit nesting=8
// A polynomial in Horner's form nests deeper with each term.
float series(float x) { return 1 + x * (2 + x * (3 + x * (4 + x * (5 + x * (6 + x * (7 + x)))))); }
