typedef float Window[TAPS];
