// options: --journal
// Under `webcl-run`, each access has an entry of its own, which counts its faults.
kernel void mark(global int *seen, uint key) { seen[key] = 1; }
