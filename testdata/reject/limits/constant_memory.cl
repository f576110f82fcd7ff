// `constant` data counts whether or not a kernel reads it.
constant uchar to_print[160][160][160][3] = {0};
constant uchar to_screen[160][160][160][3] = {0};
