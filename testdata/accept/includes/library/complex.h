#pragma once
float2 conjugate(float2 z) { return (float2)(z.x, -z.y); }
