#include "vm/arguments.h"

#include "vm/instructions.h"
#include "vm/layout.h"

typedef struct {
  vm_words code;
  uint32_t at, next;
  const vm_instruction *instruction;
} reader;

static bool advance(const vm_target *target, reader *self) {
  self->at = self->next;
  const uint64_t *const words = self->code.words + self->at;
  self->instruction = self->at < self->code.count ? vm_instruction_of(target, *words) : NULL;
  if (!self->instruction || self->instruction->role == VM_BREAK)
    return false;
  self->next +=
      (uint32_t)vm_instruction_length(self->instruction, words, self->code.count - self->at);
  return self->next > self->at;
}

static uint64_t operand(const reader *self, uint32_t index) {
  return self->code.words[self->at + 1 + index];
}

static vm_built slot_term(uint64_t slot) {
  return (vm_built){.kind = VM_TERM_SLOT, .value = slot};
}

static vm_built term_here(const reader *self) {
  const vm_use use = self->instruction->use;
  if (use == VM_PUSHES_SLOT)
    return slot_term(operand(self, 0) - FRAME_FIRST_SLOT);
  if (use >= VM_PUSHES_SLOT_0 && use <= VM_PUSHES_SLOT_2)
    return slot_term(use - VM_PUSHES_SLOT_0);
  if (use == VM_PUSHES_ATOM)
    return (vm_built){.kind = VM_TERM_ATOM, .value = operand(self, 0)};
  if ((use == VM_OPENS || use == VM_OPENS_LAST) && self->instruction->operands == 1)
    return (vm_built){VM_TERM_COMPOUND, self->next, operand(self, 0)};
  return (vm_built){0};
}

static bool builds(vm_use use) {
  return use >= VM_PUSHES_OTHER && use <= VM_CLOSES;
}

/* A compound that is a last argument is closed together with its parent. */
static int depth_change(vm_use use) {
  return (use == VM_OPENS) - (use == VM_CLOSES);
}

static bool finish_call(const reader *last, vm_call *call) {
  const vm_use use = last->instruction->use;
  if (use == VM_CALLS_SLOT_0 || use == VM_CALLS_GUARDED) {
    /* The goal is the second argument if a setup comes before it. */
    *call =
        (vm_call){.count = 1, .arguments = {slot_term(use == VM_CALLS_GUARDED && last->at > 1)}};
    call->is_meta = true;
    return true;
  }
  call->is_meta = use == VM_CALLS_GOAL;
  call->sets_context = last->instruction->role == VM_CALL && last->instruction->operands > 1;
  call->context = call->sets_context && last->instruction->operands == 2 ? operand(last, 0) : 0;
  return call->is_meta ? call->count > 0 : last->instruction->role == VM_CALL;
}

bool vm_call_ending(const vm_target *target, vm_words code, uint32_t end, vm_call *call) {
  reader self = {.code = code};
  int depth = 0;
  call->count = 0;
  while (self.next < end && advance(target, &self)) {
    const vm_use use = self.instruction->use;
    if (self.next == end)
      return depth == 0 && finish_call(&self, call);
    if (!builds(use)) {
      call->count = 0;
      depth = 0;
      continue;
    }
    if (depth == 0 && call->count++ < VM_MAX_ARGUMENTS)
      call->arguments[call->count - 1] = term_here(&self);
    depth += depth_change(use);
  }
  return false;
}

vm_built vm_built_argument(const vm_target *target, vm_words code, vm_built compound,
                           uint32_t index) {
  reader self = {.code = code, .next = compound.inside};
  for (int depth = 0; advance(target, &self) && builds(self.instruction->use);) {
    const vm_use use = self.instruction->use;
    if (depth == 0 && index-- == 0)
      return term_here(&self);
    if (depth == 0 && (use == VM_CLOSES || use == VM_OPENS_LAST))
      break;
    depth += depth_change(use);
  }
  return (vm_built){0};
}

vm_built vm_built_in_slot(const vm_target *target, vm_words code, uint32_t slot) {
  reader self = {.code = code};
  vm_built found = {0};
  uint32_t settings = 0;
  while (advance(target, &self)) {
    const vm_use use = self.instruction->use;
    if (use == VM_CLEARS_SLOTS && slot + FRAME_FIRST_SLOT - operand(&self, 0) < operand(&self, 1))
      return (vm_built){0};
    for (uint32_t i = 0; i < self.instruction->operands; i++) {
      if (!(self.instruction->first_uses >> i & 1) || operand(&self, i) != slot + FRAME_FIRST_SLOT)
        continue;
      settings++;
      reader next = self;
      if (use == VM_SETS_TO_TERM && advance(target, &next))
        found = term_here(&next);
      else if (use == VM_SETS_TO_CONSTANT)
        found = (vm_built){.kind = VM_TERM_ATOM, .value = operand(&self, 1)};
    }
  }
  return settings == 1 && self.at == code.count ? found : (vm_built){0};
}

vm_address vm_body_module(const vm_target *target, vm_words code) {
  reader self = {.code = code};
  while (advance(target, &self))
    if (self.instruction->use == VM_SETS_CONTEXT)
      return operand(&self, 0);
  return 0;
}
