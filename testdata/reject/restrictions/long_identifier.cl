// A name of 256 characters is too long, even if only `##` makes it.
#define JOIN(a, b) a##b
#define TWICE(name) JOIN(name, name)

constant int TWICE(TWICE(TWICE(TWICE(samples_per_tile)))) = 4;
