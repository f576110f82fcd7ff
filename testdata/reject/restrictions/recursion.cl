// Recursion through a second function is refused, though no kernel reaches it.
float shade(int bounces);
float trace(int bounces) { return bounces ? shade(bounces - 1) : 0; }
float shade(int bounces) { return 0.1f + 0.5f * trace(bounces); }
