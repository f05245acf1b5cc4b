#include "vm/blueprint.h"

#include <string.h>

#include "util/pages.h"
#include "vm/layout.h"
#include "vm/modules.h"
#include "vm/names.h"

enum { LOWEST_CODE = 4096 }; /* some builds number their instructions */

/* The fields that hold a definition, which lies on the heap. Returns how many there are. */
static size_t definition_fields(vm_target *target, vm_address *fields[VM_MAX_DEFINITIONS]) {
  size_t count = 0;
  fields[count++] = &target->addresses.meta_call;
  fields[count++] = &target->addresses.collect_atoms;
  fields[count++] = &target->addresses.collect_clauses;
  fields[count++] = &target->addresses.interpreted_call;
  fields[count++] = &target->addresses.clause;
  fields[count++] = &target->addresses.retract;
  fields[count++] = &target->addresses.retractall;
  for (size_t i = 0; i <= VM_MAX_CALL_ARITY; i++)
    fields[count++] = &target->instructions.call_definitions[i];
  for (size_t i = 0; i < VM_MAX_INSTRUCTIONS; i++)
    fields[count++] = &target->instructions.all[i].goal;
  return count;
}

void vm_blueprint_make(const vm_target *probed, os_address base, uint32_t version,
                       vm_blueprint *blueprint) {
  memset(blueprint, 0, sizeof *blueprint);
  memcpy(&blueprint->probed, probed, sizeof *probed);
  blueprint->version = version;
  blueprint->base = base;
  vm_address *fields[VM_MAX_DEFINITIONS];
  for (size_t i = definition_fields(&blueprint->probed, fields); i-- > 0;) {
    vm_indicator *const indicator = &blueprint->definitions[i];
    vm_predicate predicate;
    if (*fields[i] && vm_predicate_read(probed, *fields[i], &predicate)) {
      vm_atom_text(probed, predicate.name, indicator->name, sizeof indicator->name - 1);
      indicator->arity = predicate.arity;
    }
  }
}

/* True if a field at this offset lies inside a copy of that size. */
static bool fits(size_t offset, size_t width, size_t size) {
  return width <= size && offset <= size - width;
}

/* The readers take these for offsets into copies of their own. */
static bool is_sound_layout(const vm_layout *layout) {
  const size_t engine = layout->engine_size;
  const size_t definition = layout->definition_modified + VM_WORD;
  return engine <= ENGINE_MAX_SIZE && fits(layout->engine_gc, GC_SIZE, engine) &&
         fits(layout->engine_info, VM_WORD, engine) &&
         fits(layout->engine_signal, VM_WORD, engine) &&
         fits(layout->info_symbol, VM_WORD, INFO_SIZE) &&
         layout->frame_flags >= FRAME_GENERATION_BEFORE_FLAGS &&
         layout->frame_flags >= FRAME_LEVEL_BEFORE_FLAGS &&
         fits(layout->frame_flags, sizeof(uint32_t), FRAME_SIZE) &&
         fits(layout->choice_resume, VM_WORD, CHOICE_SIZE) &&
         fits(layout->definition_module, VM_WORD, DEFINITION_SIZE) &&
         fits(layout->definition_first_clause, 2 * VM_WORD, DEFINITION_SIZE) &&
         fits(layout->definition_flags, VM_WORD, DEFINITION_SIZE) &&
         fits(layout->definition_modified, VM_WORD, DEFINITION_LONG_SIZE) &&
         fits(layout->definition_code, VM_WORD, definition) &&
         fits(layout->definition_rules, sizeof(uint32_t), definition) && layout->term_shift < 64;
}

static bool is_sound_instruction(const vm_instruction *instruction) {
  return instruction->number <= VM_MAX_INSTRUCTIONS && instruction->operands <= VM_MAX_OPERANDS &&
         memchr(instruction->name, 0, sizeof instruction->name);
}

static bool is_sound(const vm_blueprint *blueprint) {
  const vm_instruction_set *const instructions = &blueprint->probed.instructions;
  bool sound =
      instructions->count <= VM_MAX_INSTRUCTIONS && is_sound_layout(&blueprint->probed.layout);
  for (size_t i = 0; sound && i < VM_MAX_INSTRUCTIONS; i++)
    sound = is_sound_instruction(&instructions->all[i]);
  for (size_t i = 0; sound && i < VM_MAX_DEFINITIONS; i++)
    sound =
        memchr(blueprint->definitions[i].name, 0, sizeof blueprint->definitions[i].name) != NULL;
  return sound;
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
  move(&addresses->static_engine, distance);
  move(&addresses->statistics, distance);
  move(&addresses->table_pool_name, distance);
  for (size_t i = 0; i < target->instructions.count; i++)
    move(&target->instructions.all[i].opcode, distance);
  for (size_t i = 0; i < VM_MAX_INTERPRETER_PARTS; i++) {
    move(&target->instructions.interpreter[i].start, distance);
    move(&target->instructions.interpreter[i].end, distance);
  }
}

bool vm_blueprint_apply(const vm_blueprint *blueprint, pid_t process, os_address base,
                        vm_target *target) {
  if (!is_sound(blueprint))
    return false;
  memcpy(target, &blueprint->probed, sizeof *target);
  target->root = 0;
  target->process = process;
  target->copies = pages_allocate(sizeof(page_copies));
  move_library(target, base - blueprint->base);
  target->addresses.modules = vm_read_word(target, target->addresses.modules_holder);
  target->addresses.shared_table_pool =
      vm_read_word(target, target->addresses.modules_holder + SHARED_POOL_AFTER_MODULES);
  const vm_address system = vm_module_named(target, target->addresses.atom_system);
  vm_address *fields[VM_MAX_DEFINITIONS];
  for (size_t i = definition_fields(target, fields); i-- > 0;) {
    const vm_indicator *const wanted = &blueprint->definitions[i];
    *fields[i] =
        wanted->name[0] ? vm_definition_named(target, system, wanted->name, wanted->arity) : 0;
  }
  pages_free(target->copies, sizeof(page_copies));
  target->copies = NULL;
  return target->addresses.meta_call && target->addresses.collect_atoms;
}
