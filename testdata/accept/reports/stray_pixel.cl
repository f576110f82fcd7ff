// options: --report-faults --status 1,0,0,0,640,-1,640,480,0,0,0,0,0,0,0,0
// A write outside an image is reported by its pixel.
kernel void plot(write_only image2d_t canvas, int2 at, uint4 ink) { write_imageui(canvas, at, ink); }
