// Extensions are enabled one by one.
#pragma OPENCL EXTENSION all : enable
