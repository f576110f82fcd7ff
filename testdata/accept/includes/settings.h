#define PROJECT_GAIN 4.0f
