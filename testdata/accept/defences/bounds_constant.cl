// A `constant` table is checked against its length, and a `constant` argument against its size.
constant float octaves[3] = {1, 2, 4};

kernel void pitch(global float *out, constant float *notes, int note, int octave) {
    *out = notes[note] * octaves[octave];
}
