// options: -D HALO=0
// No type has a length of zero, two signs or an array as its result.
typedef float Border[HALO];
typedef signed unsigned int Offset;
typedef float Row[4];
Row first_row(void);
