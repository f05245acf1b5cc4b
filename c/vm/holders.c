#include "vm/holders.h"

#include <pthread.h>
#include <string.h>

#include "vm/in_place.h"
#include "vm/layout.h"
#include "vm/names.h"

bool vm_holders_open(vm_holders *self, const vm_target *target) {
  *self = (vm_holders){.holders = VECTOR_OF(vm_holder), .arguments = VECTOR_OF(uint64_t)};
  const vm_address engine = current_engine();
  if (!vm_engine_open(target, &self->engine, engine, (vm_address)pthread_self(), true) ||
      self->engine.stacks.engine != engine)
    return false;
  const size_t cells = self->engine.stacks.local / VM_WORD;
  self->terms = vm_reach_open(&self->engine);
  self->starts = bits_new(cells);
  self->frames = bits_new(cells);
  self->running = bits_new(cells);
  return !self->terms.is_short && self->starts.words && self->frames.words && self->running.words;
}

void vm_holders_close(vm_holders *self) {
  vm_reach_close(&self->terms);
  bits_free(&self->starts);
  bits_free(&self->frames);
  bits_free(&self->running);
  vector_clear(&self->holders);
  vector_clear(&self->arguments);
  map_clear(&self->number_of_definition);
}

static vm_address address_of(const vm_holders *self, size_t cell) {
  return self->engine.base + cell * VM_WORD;
}

static size_t cell_of(const vm_holders *self, vm_address address) {
  return (address - self->engine.base) / VM_WORD;
}

uint64_t vm_holders_claim(vm_holders *self, uintptr_t term) {
  return vm_reach_from(&self->terms, address_of(self, term));
}

static bool is_own(const vm_target *target, const vm_predicate *predicate) {
  static const char prefix[] = "$tickprof";
  char name[sizeof prefix - 1];
  return vm_atom_text(target, predicate->name, name, sizeof name) == sizeof name &&
         memcmp(name, prefix, sizeof name) == 0;
}

static uint32_t add_holder(vm_holders *self, vm_address definition) {
  vm_predicate predicate;
  if (!vm_predicate_read(self->engine.target, definition, &predicate))
    predicate = (vm_predicate){.foreign = true};
  const vm_holder holder = {.definition = definition,
                            .arity = predicate.arity,
                            .is_foreign = predicate.foreign,
                            .is_users = predicate.module_class == VM_CLASS_USER,
                            .is_own = is_own(self->engine.target, &predicate),
                            .first_argument = self->arguments.count + 1};
  for (uint32_t i = 0; i < holder.arity; i++)
    if (!vector_add(&self->arguments, &(uint64_t){0}))
      return 0;
  const uint32_t number = vector_add(&self->holders, &holder);
  return number && map_put(&self->number_of_definition, definition, number) ? number : 0;
}

/* NULL when memory is short. */
static vm_holder *holder_of(vm_holders *self, vm_address frame) {
  const vm_address definition = load_u64(os_pointer(frame), FRAME_DEFINITION);
  uint32_t number = (uint32_t)map_get(&self->number_of_definition, definition);
  if (!number)
    number = add_holder(self, definition);
  return number ? vector_at(&self->holders, number) : NULL;
}

static void mark_frames(vm_holders *self, vm_address at, bool are_running) {
  vm_frame frame;
  while (vm_engine_frame(&self->engine, at, &frame) && bits_add(&self->frames, cell_of(self, at))) {
    bits_add(&self->starts, cell_of(self, at));
    if (are_running)
      bits_add(&self->running, cell_of(self, at));
    at = frame.parent;
  }
}

static void mark_choices(vm_holders *self) {
  vm_choice choice;
  for (vm_address at = self->engine.choice; vm_engine_choice(&self->engine, at, &choice);
       at = choice.older) {
    mark_frames(self, choice.frame, false);
    if (bits_has(&self->frames, cell_of(self, choice.frame)))
      bits_add(&self->starts, cell_of(self, at));
  }
}

/* A frame or choice point reaches up to the next: the room between cannot be used again. */
static bool share_out_frames(vm_holders *self) {
  for (size_t cell = bits_next(&self->starts, 0), next; cell < self->starts.bound; cell = next) {
    next = bits_next(&self->starts, cell + 1);
    const vm_address at = address_of(self, cell);
    const bool is_frame = bits_has(&self->frames, cell);
    vm_holder *const holder =
        holder_of(self, is_frame ? at : load_u64(os_pointer(at), CHOICE_FRAME));
    if (!holder)
      return false;
    if (bits_has(&self->running, cell)) {
      holder->frames += (next - cell) * VM_WORD;
      holder->frame_count++;
    } else {
      holder->choices += (next - cell) * VM_WORD;
      holder->choice_count += !is_frame;
    }
  }
  return true;
}

static vm_address slot_of(vm_address frame, uint32_t slot) {
  return frame + FRAME_SIZE + slot * VM_WORD;
}

static void claim_arguments(vm_holders *self, vm_holder *holder, vm_address frame) {
  for (uint32_t i = 0; i < holder->arity; i++)
    *(uint64_t *)vector_at(&self->arguments, holder->first_argument + i) +=
        vm_reach_from(&self->terms, slot_of(frame, i));
}

static void claim_variables(vm_holders *self, vm_holder *holder, vm_address frame) {
  const vm_address reference = load_u64(os_pointer(frame), FRAME_CLAUSE_REF);
  if (holder->is_foreign || !reference)
    return;
  const vm_address clause = load_u64(os_pointer(reference), CLAUSE_REF_CLAUSE);
  const uint32_t slots = clause ? load_u32(os_pointer(clause), CLAUSE_TERM_SLOTS) : 0;
  for (uint32_t i = holder->arity; i < slots; i++)
    holder->variables += vm_reach_from(&self->terms, slot_of(frame, i));
}

/* Oldest first, so that a term belongs to the loop that keeps it and not to a passing callee. */
static void claim_all(vm_holders *self, bool users,
                      void (*claim)(vm_holders *, vm_holder *, vm_address)) {
  for (size_t cell = bits_next(&self->frames, 0); cell < self->frames.bound;
       cell = bits_next(&self->frames, cell + 1)) {
    const vm_address at = address_of(self, cell);
    vm_holder *const holder = holder_of(self, at);
    const bool is_call = load_u64(os_pointer(at), FRAME_PARENT) != 0;
    if (holder && is_call && holder->is_users == users && !holder->is_own)
      claim(self, holder, at);
  }
}

bool vm_holders_find(vm_holders *self, bool with_terms) {
  mark_frames(self, self->engine.leaf, true);
  mark_choices(self);
  if (!share_out_frames(self))
    return false;
  if (with_terms) {
    claim_all(self, true, claim_arguments);
    claim_all(self, true, claim_variables);
    claim_all(self, false, claim_arguments);
    claim_all(self, false, claim_variables);
  }
  return !self->terms.is_short;
}
