// Each of these numbers and characters is malformed.
constant int months[] = {07, 08};
constant ulong all_ones = 0x1ffffffffffffffff;
constant float tiny = 1e-f;
constant char blank = '';
