/* Each copy, loaded with local scope, must reach its own definition. */
#ifndef FACTOR
#define FACTOR 1
#endif

int PetscLogStagePush(int value) { return FACTOR * value; }

int compute(void) { return PetscLogStagePush(7) + 1; }
