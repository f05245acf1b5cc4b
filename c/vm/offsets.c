#include "vm/offsets.h"

#include <string.h>

#include "util/pages.h"
#include "vm/bounds.h"
#include "vm/layout.h"
#include "vm/modules.h"
#include "vm/names.h"

enum { LOWEST_CODE = 4096 }; /* some builds number their instructions */

/* The fields that hold a definition, which lies on the heap. Returns how many there are. */
static size_t definition_fields(vm_addresses *addresses, vm_instruction_set *instructions,
                                vm_address *fields[VM_MAX_DEFINITIONS]) {
  size_t count = 0;
  fields[count++] = &addresses->meta_call;
  fields[count++] = &addresses->collect_atoms;
  fields[count++] = &addresses->collect_clauses;
  fields[count++] = &addresses->interpreted_call;
  fields[count++] = &addresses->clause;
  fields[count++] = &addresses->retract;
  fields[count++] = &addresses->retractall;
  for (size_t i = 0; i <= VM_MAX_CALL_ARITY; i++)
    fields[count++] = &instructions->call_definitions[i];
  for (size_t i = 0; i < VM_MAX_INSTRUCTIONS; i++)
    fields[count++] = &instructions->all[i].goal;
  return count;
}

void vm_offsets_make(const vm_target *probed, os_address base, uint32_t version,
                     vm_offsets *offsets) {
  memset(offsets, 0, sizeof *offsets);
  offsets->layout = probed->layout;
  offsets->addresses = probed->addresses;
  offsets->instructions = probed->instructions;
  offsets->version = version;
  offsets->base = base;
  vm_address *fields[VM_MAX_DEFINITIONS];
  for (size_t i = definition_fields(&offsets->addresses, &offsets->instructions, fields);
       i-- > 0;) {
    vm_indicator *const indicator = &offsets->definitions[i];
    vm_predicate predicate;
    if (*fields[i] && vm_predicate_read(probed, *fields[i], &predicate)) {
      vm_atom_text(probed, predicate.name, indicator->name, sizeof indicator->name - 1);
      indicator->arity = predicate.arity;
    }
  }
}

static bool are_in_bounds(const vm_offsets *offsets) {
  bool holds = vm_layout_is_in_bounds(&offsets->layout) &&
               vm_instructions_are_in_bounds(&offsets->instructions);
  for (size_t i = 0; holds && i < VM_MAX_DEFINITIONS; i++)
    holds = memchr(offsets->definitions[i].name, 0, sizeof offsets->definitions[i].name) != NULL;
  return holds;
}

static void move(vm_address *address, uint64_t distance) {
  *address += *address >= LOWEST_CODE ? distance : 0;
}

/* Whatever lies in libswipl's own code and data. */
static void move_library(vm_target *target, uint64_t distance) {
  vm_addresses *const addresses = &target->addresses;
  move(&addresses->atom_blocks, distance);
  move(&addresses->source_blocks, distance);
  move(&addresses->functor_blocks, distance);
  move(&addresses->modules_holder, distance);
  move(&addresses->statistics, distance);
  move(&addresses->threads_holder, distance);
  move(&addresses->queues_holder, distance);
  move(&addresses->streams_holder, distance);
  move(&addresses->table_pool_name, distance);
  for (size_t i = 0; i < target->instructions.count; i++)
    move(&target->instructions.all[i].opcode, distance);
  for (size_t i = 0; i < VM_MAX_INTERPRETER_PARTS; i++) {
    move(&target->instructions.interpreter[i].start, distance);
    move(&target->instructions.interpreter[i].end, distance);
  }
}

bool vm_offsets_apply(const vm_offsets *offsets, pid_t process, os_address base,
                      vm_target *target) {
  if (!are_in_bounds(offsets))
    return false;
  *target = (vm_target){.process = process,
                        .copies = pages_allocate(sizeof(page_copies)),
                        .layout = offsets->layout,
                        .addresses = offsets->addresses,
                        .instructions = offsets->instructions};
  move_library(target, base - offsets->base);
  target->addresses.modules = vm_read_word(target, target->addresses.modules_holder);
  const vm_address system = vm_module_named(target, target->addresses.atom_system);
  vm_address *fields[VM_MAX_DEFINITIONS];
  for (size_t i = definition_fields(&target->addresses, &target->instructions, fields); i-- > 0;) {
    const vm_indicator *const wanted = &offsets->definitions[i];
    *fields[i] =
        wanted->name[0] ? vm_definition_named(target, system, wanted->name, wanted->arity) : 0;
  }
  pages_free(target->copies, sizeof(page_copies));
  target->copies = NULL;
  return target->addresses.meta_call && target->addresses.collect_atoms;
}
