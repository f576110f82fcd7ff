// options: --report-faults --status 1,0,1,0,6,0,64,0,0,0,0,0,0,0,0,0
// A write inside its buffer is reported for its alignment.
kernel void stamp(global uchar *packet, uint offset) { *(global uint *)(packet + offset) = 1; }
