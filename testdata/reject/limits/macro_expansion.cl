// options: --limit expansion_tokens=200
// Each level of these macros has four times the tokens of the last.
#define ROUND state = state * 33 + 7;
#define ROUNDS_4 ROUND ROUND ROUND ROUND
#define ROUNDS_16 ROUNDS_4 ROUNDS_4 ROUNDS_4 ROUNDS_4
#define ROUNDS_64 ROUNDS_16 ROUNDS_16 ROUNDS_16 ROUNDS_16

uint stir(uint state) { ROUNDS_64 return state; }
