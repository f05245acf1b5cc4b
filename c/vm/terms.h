/* Reads the names of goals on an engine's stacks. Safe in a signal handler. */
#ifndef TICKPROF_VM_TERMS_H
#define TICKPROF_VM_TERMS_H

#include "vm/engine.h"

/* A cell of a stack, with references followed; 0 if it is unbound or cannot be read. */
typedef uint64_t vm_term;

/* False while the collector rewrites terms. Nothing below may be called then. */
static inline bool vm_has_terms(const vm_engine *engine) {
  return engine->activity != VM_GC && engine->activity != VM_SHIFT;
}

/* The term in a frame's slot; 0 too if the collector has cleared it. */
vm_term vm_slot_term(const vm_engine *engine, vm_address frame, uint32_t slot);

/* The atom, or a compound's functor; else 0. */
uint64_t vm_term_name(const vm_engine *engine, vm_term term);

/* Counts from 0. It is 0 if there is no such argument. */
vm_term vm_term_argument(const vm_engine *engine, vm_term term, uint32_t index);

/* A cell of a float or a string; cell 0 is its header. */
uint64_t vm_term_cell(const vm_engine *engine, vm_term term, uint32_t index);

/* Takes off each Module:, and leaves the innermost in `module`. */
vm_term vm_term_strip(const vm_engine *engine, vm_term term, uint64_t *module);

/* The goal that a thread was started with, and its module; or 0. `root` is the outermost frame. */
vm_term vm_thread_goal(const vm_engine *engine, vm_address root, uint64_t *module);

bool vm_is_atom(uint64_t word);
bool vm_is_functor(uint64_t word);

/* Exact below VM_LARGE_ARITY, which stands for all from there on. */
enum { VM_LARGE_ARITY = 31 };
uint32_t vm_short_arity(uint64_t name);

/* What call/1 does with a goal of this name. */
vm_control vm_control_of(const vm_target *target, uint64_t name);

#endif
