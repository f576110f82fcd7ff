// Characters that come with text from a word processor are named.
kernel void pasted(global int *out) {
    int offset = –1;
    out[0] = ‘a’;
    out[1] = 2 × offset;
    int größe = 4;
}
