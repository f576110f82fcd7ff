typedef struct {
    float position[3];
    float velocity[3];
    float drag;
    float age;
} Particle;

#define GET(member) (INSIDE(swarm, id) ? swarm[id].member : 0)
#define SET(member, value) do { if (INSIDE(swarm, id)) swarm[id].member = (value); } while (0)

__kernel void particles(__global Particle *swarm, ulong swarm_size, uint count, float dt)
{
    uint id = get_global_id(0);
    if (id >= count)
        return;

    float keep = 1.0f - GET(drag) * dt;
    for (int axis = 0; axis < 3; axis++) {
        SET(velocity[axis], GET(velocity[axis]) * keep);
        SET(position[axis], GET(position[axis]) + GET(velocity[axis]) * dt);
    }
    SET(age, GET(age) + dt);
}
