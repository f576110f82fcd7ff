// After `#line`, a diagnostic also gives the place in the text that the program was generated from.
#line 40 "fft.template"
#ifndef RADIX
#error pass the radix with -D
#endif
