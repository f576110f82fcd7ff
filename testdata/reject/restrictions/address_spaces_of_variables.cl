// Program scope is for `constant` variables, and only a kernel declares `local` ones.
const float gravity = 9.81f;
global int collisions;

void stage(float mass) { local float masses[64]; masses[0] = mass; }
