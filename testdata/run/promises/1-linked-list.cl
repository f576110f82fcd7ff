// Structs that point to each other, followed until the null pointer.
typedef struct Node { struct Node *next; global int *value; } Node;

kernel void k(global int *out, global int *a, global int *b, int i) {
    Node last = {0, b + i};
    Node middle = {&last, a + i};
    Node first = {.value = b, .next = &middle};
    for (Node *node = &first; node; node = node->next) *out++ = *node->value;
    *out = last.next == 0;
}

//: launch original=same
//:   int[] 0*4 -> 10 2 20 1
//:   int[] 1 2
//:   int[] 10 20 30
//:   int 1
//: launch original=faulty
//:   int[] 7*4 -> 10 0 30 1
//:   int[] 1 2
//:   int[] 10 20 30
//:   int 2
