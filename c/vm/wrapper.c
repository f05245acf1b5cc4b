#include "vm/wrapper.h"

/* A wrapper's variables follow its arguments, in the order of the text. */
typedef struct {
  uint64_t running; /* a predicate's unit; negated after an exit that left a choice point */
  uint64_t dropped; /* times << VM_UNIT_BITS | unit */
  uint64_t joining; /* the variable that is bound in place of `ending`, if this wrapper joins */
  uint64_t ending;  /* the clause binds it to the unit that will exit */
} variables;

static vm_address call_port;
static uint64_t collected;

void vm_know_call_port(predicate_t port) {
  call_port = word_at(os_address_of(port) + PROCEDURE_DEFINITION);
  collected = PL_new_atom("<garbage_collected>");
}

static uint64_t integer_cell(int64_t value) {
  return (uint64_t)value << TERM_INTEGER_SHIFT | TERM_TAG_INTEGER;
}

/* A collection may have cleared the variables of a resumed wrapper. */
static int64_t cell_integer(uint64_t cell) {
  int64_t value;
  return vm_cell_integer(cell, &value) ? value : 0;
}

static uint64_t *arguments_of(vm_address frame) {
  return (uint64_t *)(uintptr_t)(frame + FRAME_SIZE); /* NOLINT(performance-no-int-to-ptr) */
}

static size_t arity_of(vm_address frame) {
  const vm_address functor = word_at(word_at(frame + FRAME_DEFINITION) + DEFINITION_FUNCTOR);
  return load_u32(os_pointer(functor), FUNCTOR_ARITY);
}

static variables *variables_of(vm_address wrapper) {
  return (variables *)(arguments_of(wrapper) + arity_of(wrapper));
}

static vm_address parent_of(vm_address frame) {
  return word_at(frame + FRAME_PARENT);
}

static vm_address older(vm_address choice) {
  return word_at(choice + CHOICE_PARENT);
}

static inline bool is_call_port_of(vm_address choice, vm_address wrapper) {
  const vm_address frame = word_at(choice + CHOICE_FRAME);
  return word_at(frame + FRAME_DEFINITION) == call_port && parent_of(frame) == wrapper;
}

static vm_tally tally_of(const variables *own) {
  const int64_t running = cell_integer(own->running);
  const uint64_t dropped = (uint64_t)cell_integer(own->dropped);
  return (vm_tally){.running = running > 0 ? (uint32_t)running : 0,
                    .dropped = (uint32_t)(dropped % (1U << VM_UNIT_BITS)),
                    .times = (uint32_t)(dropped >> VM_UNIT_BITS)};
}

/* A wrapper tallies one unit. The callee of another one keeps its wrapper, so a loop has at most
 * one for each of its units. These are nested with no other choice point between them, and pass the
 * same ports, so any of them can tally a frame. */
static bool tally_frame(vm_address wrapper, vm_address choice, uint32_t unit) {
  variables *const nearest = variables_of(wrapper);
  do {
    variables *const each = variables_of(wrapper);
    const vm_tally tally = tally_of(each);
    if (tally.dropped == unit && tally.times < UINT32_MAX) {
      each->dropped += (uint64_t)1 << (VM_UNIT_BITS + TERM_INTEGER_SHIFT);
      return true;
    }
    wrapper = parent_of(wrapper);
    choice = older(choice);
  } while (is_call_port_of(choice, wrapper));
  if (nearest->dropped != integer_cell(0))
    return false;
  nearest->dropped = integer_cell(1 << VM_UNIT_BITS | unit);
  return true;
}

/* `port` is the frame of '$tickprof_call'/2, and `choice` the choice point before its own. If that
 * is of the wrapper's parent, then the wrapper has replaced the frame that the parent waits for. */
static bool join(vm_address port, term_t first, vm_address choice, uint32_t predicate) {
  const vm_address outer = parent_of(parent_of(port));
  if (!is_call_port_of(choice, outer))
    return false;
  variables *const waiting = variables_of(outer);
  int ending;
  arguments_of(port)[0] = waiting->ending; /* for Prolog to dereference */
  if (!PL_get_integer(first, &ending) || ending <= 0 || ending >= 1 << VM_UNIT_BITS ||
      !tally_frame(outer, choice, (uint32_t)ending))
    return false;
  waiting->running = integer_cell(predicate);
  waiting->ending = arguments_of(port)[1];
  return true;
}

ptrdiff_t vm_wrapper_call(vm_foreign_call call, term_t first, uint32_t predicate) {
  const vm_address port = call.frame;
  const vm_address wrapper = parent_of(port);
  variables *const own = variables_of(wrapper);
  if (os_address_of(own + 1) > port || own->joining != arguments_of(port)[1])
    return VM_NO_WRAPPER;
  const bool has_joined = join(port, first, older(word_at(call.engine + ENGINE_CHOICE)), predicate);
  own->running = integer_cell(has_joined ? 0 : predicate);
  own->dropped = integer_cell(0); /* under the debugger or occurs_check, it was a reference */
  if (has_joined)
    return VM_JOINED;
  own->joining = arguments_of(port)[1] = collected; /* or the choice point would keep its cell */
  return vm_wrapper_place(call);
}

/* The frame of a port has nothing to clean up, so its choice point needs no cut. */
static void remove_older(vm_address choice) {
  /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
  *(uint64_t *)(uintptr_t)(choice + CHOICE_PARENT) = older(older(choice));
}

/* A resumed continuation lacks even the wrapper's own choice point. */
vm_exit vm_wrapper_exit(vm_foreign_call call, vm_tally *tally) {
  const vm_address port = call.frame;
  const vm_address wrapper = parent_of(port);
  variables *const own = variables_of(wrapper);
  if (os_address_of(own + 1) > port)
    return VM_EXIT_NO_WRAPPER;
  /* The arguments are the variables' values, even if those are references. */
  own->dropped = arguments_of(port)[2];
  own->running = arguments_of(port)[1];
  *tally = tally_of(own);
  const vm_address redo = word_at(call.engine + ENGINE_CHOICE);
  const vm_address choice = older(redo);
  const bool has_own_choice_only = choice > wrapper && is_call_port_of(choice, wrapper);
  const bool is_det = choice < wrapper || has_own_choice_only;
  if (has_own_choice_only)
    remove_older(redo);
  own->running = integer_cell(is_det ? 0 : -(int64_t)tally->running);
  return is_det ? VM_EXIT_DET : VM_EXIT_NONDET;
}

ptrdiff_t vm_wrapper_place(vm_foreign_call call) {
  return (ptrdiff_t)(parent_of(call.frame) - word_at(call.engine + ENGINE_STACK_BASE));
}

static variables *variables_at(vm_foreign_call call, ptrdiff_t place) {
  return variables_of(word_at(call.engine + ENGINE_STACK_BASE) + (vm_address)place);
}

vm_tally vm_wrapper_tally(vm_foreign_call call, ptrdiff_t place) {
  return tally_of(variables_at(call, place));
}

vm_tally vm_wrapper_redo(vm_foreign_call call, ptrdiff_t place) {
  variables *const own = variables_at(call, place);
  const int64_t exited = cell_integer(own->running);
  if (exited < 0)
    own->running = integer_cell(-exited);
  return tally_of(own);
}

void vm_wrapper_release_arguments(vm_foreign_call call) {
  const vm_address clause = parent_of(call.frame);
  const vm_address wrapper = parent_of(clause);
  vm_address choice = word_at(call.engine + ENGINE_CHOICE);
  while (choice > clause && older(choice))
    choice = older(choice);
  /* The debugger gives the wrapper another choice point, from which it can retry the call. */
  if (!is_call_port_of(choice, wrapper) || older(choice) > wrapper)
    return;
  uint64_t *const arguments = arguments_of(wrapper);
  for (size_t left = arity_of(wrapper); left > 0; left--)
    arguments[left - 1] = collected;
}
