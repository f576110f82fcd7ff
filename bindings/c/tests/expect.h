/* What the API tests share. */

#ifndef TESTS_EXPECT_H
#define TESTS_EXPECT_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int checks, failures;

static inline void expect(int holds, const char *what, const char *file, int line)
{
    checks++;
    if (!holds) {
        failures++;
        fprintf(stderr, "%s:%d: failed: %s\n", file, line, what);
    }
}

#define EXPECT(condition) expect((condition), #condition, __FILE__, __LINE__)

/* The last string fetched, in a block of its exact size so that Valgrind sees any overrun. */
static char *fetched;

/* Calls a function that returns a string as hosts do: for the size, then for the text. */
#define FETCH(function, ...) \
    do { \
        size_t size_ = 0; \
        EXPECT(function(__VA_ARGS__, 0, NULL, &size_) == CL_SUCCESS); \
        free(fetched); \
        fetched = malloc(size_ ? size_ : 1); \
        fetched[0] = '#'; \
        EXPECT(function(__VA_ARGS__, size_ - 1, fetched, NULL) == CL_INVALID_VALUE); \
        EXPECT(fetched[0] == '#'); \
        fetched[0] = 0; \
        EXPECT(function(__VA_ARGS__, size_, fetched, NULL) == CL_SUCCESS); \
        EXPECT(strlen(fetched) + 1 == size_); \
    } while (0)

#define EXPECT_TEXT(expected, ...) \
    do { \
        FETCH(__VA_ARGS__); \
        expect(strcmp(fetched, (expected)) == 0, fetched, __FILE__, __LINE__); \
    } while (0)

#define EXPECT_PART(expected, ...) \
    do { \
        FETCH(__VA_ARGS__); \
        expect(strstr(fetched, (expected)) != NULL, fetched, __FILE__, __LINE__); \
    } while (0)

static inline int finish(const char *name)
{
    free(fetched);
    printf("%s: %d checks, %d failed\n", name, checks, failures);
    return failures != 0;
}

#endif
