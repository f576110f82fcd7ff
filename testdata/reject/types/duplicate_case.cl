// Two names for one value are the same `case`.
enum Edge { CLAMP, WRAP, REPEAT = WRAP };

int is_periodic(enum Edge edge) {
    switch (edge) {
    case WRAP:
    case REPEAT: return 1;
    default: return 0;
    }
}
