/* Reads the names of atoms, predicates and source files. Every read is checked, and safe in a
 * signal handler. */
#ifndef TICKPROF_VM_NAMES_H
#define TICKPROF_VM_NAMES_H

#include "vm/target.h"

/* Writes an atom's text as UTF-8, cut to `capacity` bytes and not terminated. Returns its length,
 * which is 0 for what is no text atom. */
size_t vm_atom_text(const vm_target *target, uint64_t atom, char *text, size_t capacity);

/* The bytes of an atom's text, or of a blob; 0 if it cannot be read. */
uint64_t vm_atom_length(const vm_target *target, uint64_t atom);

/* The record of the functor with this index, from 1; 0 if there is none yet. */
vm_address vm_functor_record(const vm_target *target, uint64_t index);

/* Of any size; 0 if it cannot be read. */
uint32_t vm_functor_arity(const vm_target *target, uint64_t functor);

/* Where a blob's data lies, or 0. */
vm_address vm_blob_data(const vm_target *target, uint64_t atom);

/* An atom, or 0. */
uint64_t vm_module_name(const vm_target *target, vm_address module);

typedef enum { VM_CLASS_USER, VM_CLASS_LIBRARY, VM_CLASS_SYSTEM } vm_module_class;

typedef struct {
  uint64_t module; /* atom */
  uint64_t name;   /* atom */
  uint64_t functor;
  uint32_t arity;
  vm_module_class module_class;
  bool foreign, dynamic, grammar;
  bool temporary; /* its module can be destroyed, and that module's name collected */
  bool nil;       /* its name is the empty list */
} vm_predicate;

/* False if what lies at `definition` cannot be a predicate. */
bool vm_predicate_read(const vm_target *target, vm_address definition, vm_predicate *predicate);

/* The same for predicates of one name and arity, in whichever module. */
uint64_t vm_predicate_functor(const vm_target *target, vm_address definition);

/* The definition behind a predicate_t, or 0. */
vm_address vm_procedure_definition(const vm_target *target, vm_address procedure);

typedef struct {
  uint64_t path;   /* atom */
  double modified; /* the file's time when it was loaded; 0 if Prolog does not know it */
  uint32_t loads;
} vm_source;

bool vm_source_read(const vm_target *target, uint32_t index, vm_source *source);

/* The same in two steps. A file's record stays in its place while any of its clauses exists. */
vm_address vm_source_record(const vm_target *target, uint32_t index);
bool vm_source_at(const vm_target *target, vm_address record, vm_source *source);

#endif
