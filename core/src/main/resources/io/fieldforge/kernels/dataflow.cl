// Interprets a timetable: see Timetable.java. A team of `width` threads takes one row, and each does one operation of every step.
// The slots are in local memory, with those of a group's rows side by side, so that neighbouring threads use different banks.

// Each word has two numbers of 16 bits: the step's operation and this thread's; the result and a; b and c; d.
typedef struct ALIGNED(16) { uint ops, result_a, b_c, d; } Entry;

#define SLOT(number) slots[(number) * teams]

KERNEL void run_dataflow(SPAN(FIELD, out), SPAN(const FIELD, first), SPAN(const FIELD, second), SPAN(const FIELD, constants),
                         SPAN(const Entry, table), LOCAL FIELD* memory, ulong rows, uint steps, uint width, uint first_inputs,
                         uint second_inputs, uint outputs) {
  uint teams = GET_LOCAL_SIZE() / width, team = GET_LOCAL_ID() % teams, member = GET_LOCAL_ID() / teams;
  LOCAL FIELD* slots = LOCAL_MEMORY(FIELD, memory) + team;
  ulong row = (ulong)GET_GROUP_ID() * teams + team;
  if (member == 0) SLOT(0) = FIELD_ZERO;
  Entry next = AT(table, member);
  NO_UNROLL for (uint step = 1; step <= steps; step++) {
    BARRIER_LOCAL();
    Entry entry = next;
    // The table has one step to spare, so the next entry is on its way while this one runs.
    next = AT(table, step * width + member);
    uint kind = entry.ops & 0xffff, op = entry.ops >> 16, result = entry.result_a & 0xffff, index = entry.result_a >> 16;
    if (op == IDLE || row >= rows) continue;
    if (kind == OP_ADD && op >= OP_ADD) {
      // Most steps are these. A sum is the difference with the negative, so all threads take one path.
      FIELD b = SLOT(entry.b_c & 0xffff);
      if (op == OP_ADD) b = FIELD_sub_(FIELD_P, b);
      SLOT(result) = FIELD_sub(SLOT(index), b);
    } else if (op == OP_INPUT) {
      if (index < first_inputs) SLOT(result) = AT(first, row * first_inputs + index);
      else SLOT(result) = AT(second, row * second_inputs + index - first_inputs);
    } else if (op == OP_CONSTANT) SLOT(result) = AT(constants, index);
    else if (op == OP_OUTPUT) AT(out, row * outputs + result) = SLOT(index);
    else if (kind == OP_SUM_OF_PRODUCTS) SLOT(result) = FIELD_mul_add(SLOT(index), SLOT(entry.b_c & 0xffff), SLOT(entry.b_c >> 16), SLOT(entry.d));
    else if (kind == OP_MULTIPLY) SLOT(result) = FIELD_mul(SLOT(index), SLOT(entry.b_c & 0xffff));
    else if (kind == OP_SQUARE) SLOT(result) = FIELD_sqr(SLOT(index));
    else if (kind == OP_INVERT) SLOT(result) = FIELD_inverse(SLOT(index));
    else if (kind == OP_IS_ZERO ? FIELD_is_zero(SLOT(index)) : FIELD_sign(SLOT(index), true)) SLOT(result) = FIELD_ONE;
    else SLOT(result) = FIELD_ZERO;
  }
}
