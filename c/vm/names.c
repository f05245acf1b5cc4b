#include "vm/names.h"

#include <SWI-Prolog.h>
#include <string.h>

#include "vm/layout.h"

static vm_address table_entry(const vm_target *target, vm_address blocks, uint64_t index,
                              uint64_t entry_size) {
  const vm_address block = vm_read_word(target, blocks + VM_WORD * block_of(index));
  return block ? block + index * entry_size : 0;
}

static bool read_atom(const vm_target *target, uint64_t atom, char copy[ATOM_SIZE]) {
  const vm_address entry =
      table_entry(target, target->addresses.atom_blocks, atom >> ATOM_INDEX_SHIFT, ATOM_SIZE);
  return atom != 0 && vm_read(target, entry, copy, ATOM_SIZE) &&
         load_u64(copy, ATOM_HANDLE) == atom;
}

vm_address vm_blob_data(const vm_target *target, uint64_t atom) {
  char copy[ATOM_SIZE];
  return read_atom(target, atom, copy) ? load_u64(copy, ATOM_BYTES) : 0;
}

uint64_t vm_atom_length(const vm_target *target, uint64_t atom) {
  char copy[ATOM_SIZE];
  return read_atom(target, atom, copy) ? load_u64(copy, ATOM_LENGTH) : 0;
}

vm_address vm_functor_record(const vm_target *target, uint64_t index) {
  const vm_address record =
      vm_read_word(target, table_entry(target, target->addresses.functor_blocks, index, VM_WORD));
  return vm_read_word(target, record + FUNCTOR_HANDLE) >> FUNCTOR_INDEX_SHIFT == index ? record : 0;
}

uint32_t vm_functor_arity(const vm_target *target, uint64_t functor) {
  char copy[FUNCTOR_SIZE];
  return vm_read(target, vm_functor_record(target, functor >> FUNCTOR_INDEX_SHIFT), copy,
                 sizeof copy) &&
                 load_u64(copy, FUNCTOR_HANDLE) == functor
             ? load_u32(copy, FUNCTOR_ARITY)
             : 0;
}

/* The C library has no encoder that a signal handler may call. */
static size_t encode_utf8(uint32_t code, char bytes[4]) {
  static const uint32_t lead[] = {0, 0, 0xc0, 0xe0, 0xf0};
  if (code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
    code = 0xfffd;
  const size_t length = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
  for (size_t i = length - 1; i > 0; i--, code >>= 6)
    bytes[i] = (char)(0x80 | (code & 0x3f));
  bytes[0] = (char)(lead[length] | code);
  return length;
}

size_t vm_atom_text(const vm_target *target, uint64_t atom, char *text, size_t capacity) {
  char copy[ATOM_SIZE];
  if (!read_atom(target, atom, copy))
    return 0;
  const uint64_t flags =
      vm_read_word(target, load_u64(copy, ATOM_TYPE) + offsetof(PL_blob_t, flags));
  if (!(flags & PL_BLOB_TEXT) && atom != target->addresses.atom_nil)
    return 0;
  const size_t width = (flags & PL_BLOB_WCHAR) ? sizeof(uint32_t) : 1;
  const uint64_t total = load_u64(copy, ATOM_LENGTH);
  size_t length = 0;
  unsigned char chunk[256];
  for (uint64_t done = 0; done < total; done += sizeof chunk) {
    const size_t size = total - done < sizeof chunk ? total - done : sizeof chunk;
    if (!vm_read(target, load_u64(copy, ATOM_BYTES) + done, chunk, size))
      return 0;
    for (size_t at = 0; at + width <= size; at += width) {
      char bytes[4];
      const size_t more = encode_utf8(width == 1 ? chunk[at] : load_u32(chunk, at), bytes);
      if (length + more > capacity)
        return length;
      memcpy(text + length, bytes, more);
      length += more;
    }
  }
  return length;
}

static bool is_atom(const vm_target *target, uint64_t word) {
  const uint64_t tag = (UINT64_C(1) << ATOM_INDEX_SHIFT) - 1;
  return (word & tag) == (target->addresses.atom_nil & tag);
}

uint64_t vm_module_name(const vm_target *target, vm_address module) {
  const uint64_t name = vm_read_word(target, module + MODULE_NAME);
  return is_atom(target, name) ? name : 0;
}

bool vm_predicate_read(const vm_target *target, vm_address definition, vm_predicate *predicate) {
  char copy[DEFINITION_SIZE];
  char functor[FUNCTOR_SIZE];
  char module[MODULE_SIZE];
  if (!vm_read(target, definition, copy, sizeof copy) ||
      !vm_read(target, load_u64(copy, DEFINITION_FUNCTOR), functor, sizeof functor) ||
      !vm_read(target, load_u64(copy, target->layout.definition_module), module, sizeof module))
    return false;
  const uint64_t flags = load_u64(copy, target->layout.definition_flags);
  const uint64_t module_class = load_u64(module, MODULE_CLASS);
  *predicate = (vm_predicate){
      .module = load_u64(module, MODULE_NAME),
      .name = load_u64(functor, FUNCTOR_NAME),
      .functor = load_u64(copy, DEFINITION_FUNCTOR),
      .arity = load_u32(functor, FUNCTOR_ARITY),
      .module_class = module_class == target->addresses.atom_system    ? VM_CLASS_SYSTEM
                      : module_class == target->addresses.atom_library ? VM_CLASS_LIBRARY
                                                                       : VM_CLASS_USER,
      .foreign = (flags & DEFINITION_IS_FOREIGN) != 0,
      .dynamic = (flags & DEFINITION_IS_DYNAMIC) != 0,
      .grammar = (flags & DEFINITION_IS_GRAMMAR) != 0,
      .temporary = module_class == target->addresses.atom_temporary,
      .nil = load_u64(functor, FUNCTOR_NAME) == target->addresses.atom_nil,
  };
  return is_atom(target, predicate->module) && is_atom(target, predicate->name) &&
         is_atom(target, module_class);
}

uint64_t vm_predicate_functor(const vm_target *target, vm_address definition) {
  return vm_read_word(target, definition + DEFINITION_FUNCTOR);
}

vm_address vm_procedure_definition(const vm_target *target, vm_address procedure) {
  return vm_read_word(target, procedure + PROCEDURE_DEFINITION);
}

vm_address vm_source_record(const vm_target *target, uint32_t index) {
  return index ? vm_read_word(target,
                              table_entry(target, target->addresses.source_blocks, index, VM_WORD))
               : 0;
}

bool vm_source_read(const vm_target *target, uint32_t index, vm_source *source) {
  return vm_source_at(target, vm_source_record(target, index), source);
}

bool vm_source_at(const vm_target *target, vm_address record, vm_source *source) {
  char copy[SOURCE_SIZE];
  if (!vm_read(target, record, copy, sizeof copy))
    return false;
  source->path = load_u64(copy, SOURCE_NAME);
  memcpy(&source->modified, copy + SOURCE_MODIFIED, sizeof source->modified);
  source->loads = load_u32(copy, SOURCE_LOADS);
  return is_atom(target, source->path) && load_u32(copy, SOURCE_MAGIC) == SOURCE_IS_LIVE;
}
