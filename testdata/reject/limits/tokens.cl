// options: --limit tokens=20
// The error is at the first token past the limit.
constant int primes[] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29};
