// A near name is offered for a type, a member and a function, and no error leads to another.
typedef struct { float mass; float3 velocity; } Body;

kernel void momentum(global Body *body, global float *out) {
    flaot speed = 0;
    speed += lenght(body->velocity);
    *out = speed * body->mas;
}
