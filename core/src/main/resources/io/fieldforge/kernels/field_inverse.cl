// Inversion by division steps: DivisionSteps.java has the four programs, and the layout of their state and matrix.

typedef struct { int val[4 * $divisionLimbs]; } FIELD_division;
typedef struct { int val[$matrixWords]; } FIELD_matrix;

DEVICE FIELD_division FIELD_division_start(FIELD a) {
  FIELD_division r;
$divisionStart  return r;
}

DEVICE FIELD_matrix FIELD_division_matrix(FIELD_division a, FIELD_matrix b) {
  FIELD_matrix r;
$divisionMatrix  return r;
}

DEVICE FIELD_division FIELD_division_apply(FIELD_division a, FIELD_matrix b) {
  FIELD_division r;
$divisionApply  return r;
}

DEVICE FIELD FIELD_division_finish(FIELD_division a) {
  FIELD r;
$divisionFinish  return r;
}

// 1 / a, or zero for zero.
DEVICE_CALLED FIELD FIELD_inverse(FIELD a) {
  FIELD_division state = FIELD_division_start(a);
  FIELD_matrix matrix = {{0, 0, 0, 0, 1}};
  for (int remaining = 1; remaining;) {
    matrix = FIELD_division_matrix(state, matrix);
    state = FIELD_division_apply(state, matrix);
    remaining = 0;
    UNROLL for (int i = 0; i < $divisionLimbs; i++) remaining |= state.val[i];
  }
  return FIELD_division_finish(state);
}
