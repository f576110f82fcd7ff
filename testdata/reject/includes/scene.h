#include "ray.h"
