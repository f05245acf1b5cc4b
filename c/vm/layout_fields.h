/* What differs between versions or builds of SWI-Prolog, and the bounds of each value.
 *
 * An untrusted program may supply these. So this one table both declares the fields of vm_layout
 * and is the check in bounds.c: a field cannot be added without its bounds. Those may use layout.h
 * and other fields of `layout`.
 *
 * OFFSET(type, name, before, after, size): readers use the bytes from `before` below this offset to
 *   `after` above it, in their copy of a structure. The smallest such copy has `size` bytes.
 * NUMBER(type, name, most): any other value, from 0 to `most`.
 * OPAQUE(type, name): it is only compared, or added to the address of a checked read. */
#ifndef TICKPROF_VM_LAYOUT_FIELDS_H
#define TICKPROF_VM_LAYOUT_FIELDS_H

#include <stddef.h>
#include <stdint.h>

/* clang-format off */
#define VM_LAYOUT_FIELDS(OFFSET, NUMBER, OPAQUE) \
  OPAQUE(uint64_t, engine_magic) \
  NUMBER(size_t, engine_size, ENGINE_MAX_SIZE) /* enough to cover the fields below */ \
  OFFSET(size_t, engine_gc, 0, GC_LONG_SIZE, layout->engine_size) \
  OFFSET(size_t, engine_info, 0, VM_WORD, layout->engine_size) \
  OFFSET(size_t, engine_table_pool, 0, VM_WORD, layout->engine_size) \
  OFFSET(size_t, engine_source, 0, SOURCE_LOCATION_LINE + sizeof(uint32_t), layout->engine_size) \
  OFFSET(size_t, engine_input, 0, VM_WORD, layout->engine_size) \
  /* The signal being handled; 0 until found. */ \
  OFFSET(_Atomic size_t, engine_signal, 0, sizeof(uint32_t), layout->engine_size) \
  OFFSET(size_t, info_pthread, 0, VM_WORD, INFO_SIZE) \
  OFFSET(size_t, info_symbol, INFO_SYMBOL_AFTER_ENGINE, VM_WORD, INFO_SIZE) \
  OPAQUE(size_t, engine_inferences) \
  OPAQUE(size_t, queue_first) /* in a message queue */ \
  OPAQUE(size_t, engine_queue) /* the same field of its own queue; or 0 */ \
  OPAQUE(size_t, query_boundary) /* from a query to the frame that stands for its caller */ \
  OFFSET(size_t, frame_flags, FRAME_GENERATION_BEFORE_FLAGS, sizeof(uint32_t), FRAME_SIZE) \
  OFFSET(size_t, choice_resume, 0, VM_WORD, CHOICE_SIZE) /* where a jump goes on */ \
  OPAQUE(size_t, choice_outer) /* back from a query's first choice point to its caller's link */ \
  OFFSET(size_t, definition_module, 0, VM_WORD, DEFINITION_SIZE) \
  OFFSET(size_t, definition_first_clause, 0, CLAUSES_COUNT + sizeof(uint32_t), DEFINITION_SIZE) \
  OFFSET(size_t, definition_flags, 0, VM_WORD, DEFINITION_SIZE) \
  OFFSET(size_t, definition_modified, 0, VM_WORD, DEFINITION_LONG_SIZE) \
  OFFSET(size_t, definition_code, 0, VM_WORD, layout->definition_modified + VM_WORD) \
  OFFSET(size_t, definition_rules, 0, sizeof(uint32_t), layout->definition_modified + VM_WORD) \
  OPAQUE(uint64_t, definition_is_transparent) /* a flag */ \
  NUMBER(unsigned, term_shift, 63) /* from a compound or a reference to its address */ \
  OPAQUE(int, terms_are_relative) /* unless 0: to the cell before the global stack */ \
  OPAQUE(size_t, pthread_robust_list) /* in glibc's record of a thread */ \
  OPAQUE(size_t, pthread_blocks) /* there, the pointer to its vector of thread-local blocks */ \
  OPAQUE(size_t, block_slot) /* in libswipl's block: the pointer to the thread's engine */ \
  OPAQUE(uint32_t, atom_gc_signal) \
  OPAQUE(uint32_t, clause_gc_signal)
/* clang-format on */

#define VM_OPAQUE_MEMBER(type, name) type name;
#define VM_BOUNDED_MEMBER(type, name, ...) type name;

/* The same in every process of one libswipl. */
typedef struct {
  VM_LAYOUT_FIELDS(VM_BOUNDED_MEMBER, VM_BOUNDED_MEMBER, VM_OPAQUE_MEMBER)
} vm_layout;

#endif
