#include "vm/probe.h"

#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "os/image.h"
#include "vm/clause.h"
#include "vm/engine.h"
#include "vm/instructions.h"
#include "vm/layout.h"
#include "vm/names.h"

vm_layout layout;

enum { NOT_FOUND = 0 };

static vm_address definition_of(predicate_t predicate) {
  return vm_procedure_definition(vm_address_of(predicate));
}

vm_address vm_system_definition(const char *name, int arity) {
  return definition_of(PL_predicate(name, arity, "system"));
}

/* The offset of `word` in an object, after its first word. */
static size_t offset_of_word(vm_address object, size_t size, uint64_t word) {
  for (size_t at = VM_WORD; at < size; at += VM_WORD)
    if (vm_read_word(object + at) == word)
      return at;
  return NOT_FOUND;
}

static size_t offset_of_int(vm_address object, size_t size, uint32_t mask, uint32_t value) {
  for (size_t at = sizeof value; at < size; at += sizeof value)
    if (((uint32_t)vm_read_word(object + at) & mask) == value)
      return at;
  return NOT_FOUND;
}

static vm_address current_engine(void) {
  pl_context_t context;
  return PL_get_context(&context, 0) ? vm_address_of(context.ld) : 0;
}

static vm_address first_clause(vm_address definition, size_t offset) {
  return vm_read_word(vm_read_word(definition + offset) + CLAUSE_REF_CLAUSE);
}

static bool is_known_clause(const vm_specimens *known, vm_address start) {
  vm_clause clause;
  return vm_clause_read(start, &clause) && clause.definition == definition_of(known->grammar) &&
         clause.line == known->line && clause.source != 0 && clause.size < 1024 && !clause.erased;
}

static bool has_only_flag(vm_address definition, size_t offset, uint64_t flag) {
  const uint64_t flags = DEFINITION_IS_GRAMMAR | DEFINITION_IS_FOREIGN | DEFINITION_IS_DYNAMIC;
  return (vm_read_word(definition + offset) & flags) == flag;
}

static bool probe_definitions(const vm_specimens *known) {
  atom_t name;
  size_t arity;
  module_t module;
  if (!PL_predicate_info(known->grammar, &name, &arity, &module))
    return false;
  const vm_address definition = definition_of(known->grammar);
  const vm_address functor = vm_read_word(definition + DEFINITION_FUNCTOR);
  layout.definition_module = offset_of_word(definition, DEFINITION_SIZE, vm_address_of(module));
  for (size_t at = DEFINITION_SIZE - VM_WORD; at > 0; at -= VM_WORD) {
    if (has_only_flag(definition, at, DEFINITION_IS_GRAMMAR) &&
        has_only_flag(definition_of(known->running), at, DEFINITION_IS_FOREIGN) &&
        has_only_flag(definition_of(known->dynamic), at, DEFINITION_IS_DYNAMIC))
      layout.definition_flags = at;
  }
  const vm_address system = vm_address_of(PL_new_module(layout.atom_system));
  return layout.definition_module && layout.definition_flags &&
         vm_read_word(functor + FUNCTOR_NAME) == name &&
         vm_read_word(functor + FUNCTOR_ARITY) == arity &&
         vm_read_word(vm_address_of(module) + MODULE_NAME) == PL_module_name(module) &&
         vm_read_word(system + MODULE_CLASS) == layout.atom_system;
}

static bool probe_clauses(const vm_specimens *known) {
  for (size_t at = VM_WORD; at < DEFINITION_SIZE; at += VM_WORD) {
    layout.definition_first_clause = at;
    if (is_known_clause(known, first_clause(definition_of(known->grammar), at)))
      return true;
  }
  return false;
}

static bool may_be_block(uint64_t word) {
  return word > UINT16_MAX && word % VM_WORD == 0;
}

static bool atom_reads_as(atom_t atom, const char *expected) {
  char text[16];
  return vm_atom_text(atom, text, sizeof text) == strlen(expected) &&
         memcmp(text, expected, strlen(expected)) == 0;
}

static bool is_atom_block(vm_address place, uint64_t block, const void *closure) {
  const uint64_t atom = *(const atom_t *)closure;
  const uint64_t index = atom >> ATOM_INDEX_SHIFT;
  layout.atom_blocks = place - VM_WORD * block_of(index);
  return may_be_block(block) && vm_read_word(block + index * ATOM_SIZE + ATOM_HANDLE) == atom &&
         atom_reads_as(layout.atom_system, "system") && atom_reads_as(layout.atom_nil, "[]");
}

static bool probe_atoms(const vm_specimens *known) {
  return image_find_static(is_atom_block, &known->file) != NOT_FOUND;
}

typedef struct {
  uint32_t index;
  atom_t name;
} source_specimen;

static bool is_source_block(vm_address place, uint64_t block, const void *closure) {
  const source_specimen *const known = closure;
  vm_source first;
  char path[8];
  layout.source_blocks = place - VM_WORD * block_of(known->index);
  return may_be_block(block) &&
         vm_read_word(vm_read_word(block + known->index * VM_WORD) + SOURCE_NAME) == known->name &&
         vm_source_read(1, &first) && vm_atom_text(first.path, path, sizeof path) > 0;
}

static bool probe_sources(const vm_specimens *known) {
  const vm_address definition = definition_of(known->grammar);
  vm_clause clause;
  return vm_clause_read(first_clause(definition, layout.definition_first_clause), &clause) &&
         image_find_static(is_source_block, &(source_specimen){clause.source, known->file});
}

static bool probe_instructions(const vm_specimens *known) {
  vm_clause clause;
  if (!vm_clause_read(first_clause(definition_of(known->grammar), layout.definition_first_clause),
                      &clause) ||
      !vm_probe_instructions(vm_read_word(clause.start + VM_CLAUSE_CODE),
                             vm_read_word(clause.start + clause.size - VM_WORD)))
    return false;
  for (size_t at = VM_WORD; at < DEFINITION_SIZE; at += VM_WORD) {
    layout.definition_code = at;
    if (vm_foreign_instruction(definition_of(known->running)))
      return true;
  }
  return false;
}

static bool probe_frames(const vm_specimens *known) {
  pl_context_t context;
  if (!PL_get_context(&context, 0))
    return false;
  const vm_address engine = vm_address_of(context.ld);
  const vm_address frame = vm_read_word(engine + ENGINE_FRAME);
  const vm_address parent = vm_read_word(frame + FRAME_PARENT);
  layout.engine_magic = vm_read_word(engine + ENGINE_MAGIC);
  layout.frame_flags = FRAME_SIZE / 2 + offset_of_int(frame + FRAME_SIZE / 2, FRAME_SIZE / 2,
                                                      FRAME_MAGIC_MASK, FRAME_MAGIC);
  const size_t level = layout.frame_flags - FRAME_LEVEL_BEFORE_FLAGS;
  const size_t generation = layout.frame_flags - FRAME_GENERATION_BEFORE_FLAGS;
  /* In debug mode, a choice point follows the frame and its arguments. */
  const vm_address last_choice = frame + 4 * (size_t)FRAME_SIZE;
  vm_clause caller;
  return layout.engine_magic != 0 &&
         vm_read_word(engine + ENGINE_CHOICE) - vm_address_of(context.qf) <
             last_choice - vm_address_of(context.qf) &&
         vm_read_word(engine + ENGINE_QUERY) == vm_address_of(context.qf) &&
         vm_read_word(engine + ENGINE_STACK_BASE) < parent && parent < frame &&
         frame < vm_read_word(engine + ENGINE_STACK_MAX) &&
         vm_read_word(frame + FRAME_DEFINITION) == definition_of(known->running) &&
         (uint32_t)vm_read_word(frame + level) == (uint32_t)vm_read_word(parent + level) + 1 &&
         vm_clause_read(vm_clause_of(vm_read_word(parent + FRAME_CLAUSE_REF)), &caller) &&
         vm_read_word(frame + generation) >= caller.created &&
         vm_read_word(frame + FRAME_RETURN) - caller.start <= caller.size;
}

/* The collector saves the signal mask beside its flags, so an odd mask shows where they are. */
static bool probe_collector(const vm_specimens *known) {
  (void)known;
  sigset_t odd;
  sigset_t usual;
  sigemptyset(&odd);
  sigaddset(&odd, SIGRTMAX - 2);
  sigaddset(&odd, SIGRTMAX - 7);
  sigaddset(&odd, SIGRTMAX - 11);
  pthread_sigmask(SIG_BLOCK, &odd, &usual);
  const bool collected =
      PL_call_predicate(NULL, PL_Q_NODEBUG, PL_predicate("garbage_collect", 0, "system"), 0);
  pthread_sigmask(SIG_SETMASK, &usual, &odd);
  const vm_address engine = current_engine();
  layout.engine_gc = offset_of_word(engine, ENGINE_MAX_SIZE - GC_SIZE, vm_u64(&odd, 0));
  layout.engine_size = layout.engine_gc + GC_SIZE;
  const vm_address flags = engine + layout.engine_gc;
  return collected && layout.engine_gc && vm_read_word(flags + GC_INFERENCES) != 0 &&
         (uint8_t)vm_read_word(flags + GC_ACTIVE) == 0 &&
         (uint32_t)vm_read_word(flags + GC_ENTERED) == 0;
}

/* The record also has the kernel's id of the thread, but many builds leave that 0. */
static bool probe_threads(const vm_specimens *known) {
  (void)known;
  const vm_address engine = current_engine();
  /* The thread's record lies not far before the collector's flags. */
  for (size_t at = layout.engine_gc; at > 0; at -= VM_WORD) {
    const vm_address info = vm_read_word(engine + at);
    if ((int)(uint32_t)vm_read_word(info + INFO_ID) != PL_thread_self())
      continue;
    const size_t back_link = offset_of_word(info, INFO_SIZE, engine);
    layout.engine_info = at;
    layout.info_symbol = back_link + INFO_SYMBOL_AFTER_ENGINE;
    layout.info_pthread = offset_of_word(info, INFO_SIZE, (uint64_t)pthread_self());
    if (back_link && layout.info_pthread)
      return true;
  }
  return false;
}

static void *measure_thread_data(void *distance) {
  size_t size;
  *(uint64_t *)distance = image_thread_data(&size) - vm_robust_list(gettid());
  return NULL;
}

static bool is_place(vm_address place, uint64_t word, const void *wanted) {
  (void)word;
  return place == *(const vm_address *)wanted;
}

static uint64_t distance_in_new_thread;

static bool probe_new_thread(const vm_specimens *known) {
  (void)known;
  pthread_t other;
  return pthread_create(&other, NULL, measure_thread_data, &distance_in_new_thread) == 0 &&
         pthread_join(other, NULL) == 0;
}

/* If libswipl itself was opened by dlopen(), its thread-local data is at no fixed distance. */
static bool probe_engine_slot(const vm_specimens *known) {
  (void)known;
  uint64_t here = 0;
  measure_thread_data(&here);
  size_t size;
  const vm_address data = image_thread_data(&size);
  const size_t after = offset_of_word(data - VM_WORD, size + VM_WORD, current_engine());
  layout.engine_slot_distance = here + after - VM_WORD;
  layout.own_slot_distance = vm_engine_slot(gettid()) - (vm_address)pthread_self();
  const vm_address main_engine = vm_read_word(vm_engine_slot(getpid()));
  layout.static_engine = image_find_static(is_place, &main_engine);
  return here == distance_in_new_thread && after != NOT_FOUND;
}

const char *vm_probe(const vm_specimens *known) {
  static const struct {
    bool (*passes)(const vm_specimens *);
    const char *part;
  } probes[] = {
      {probe_definitions, "predicates"},
      {probe_clauses, "clauses"},
      {probe_atoms, "atoms"},
      {probe_sources, "source files"},
      {probe_instructions, "instructions"},
      {probe_frames, "frames"},
      {probe_collector, "collector"},
      {probe_threads, "threads"},
      {probe_new_thread, "new thread"},
      {probe_engine_slot, "thread-local data"},
  };
  vm_memory_attach();
  layout.atom_nil = ATOM_nil;
  layout.atom_system = PL_new_atom("system");
  layout.atom_library = PL_new_atom("library");
  layout.meta_call = vm_system_definition("<meta-call>", 1);
  layout.collect_atoms = vm_system_definition("garbage_collect_atoms", 0);
  layout.collect_clauses = vm_system_definition("garbage_collect_clauses", 0);
  for (size_t i = 0; i < sizeof probes / sizeof *probes; i++)
    if (!probes[i].passes(known))
      return probes[i].part;
  pthread_atfork(NULL, NULL, vm_memory_attach);
  return NULL;
}

/* '$on_signal'(-Number, +Name, :Old, :Old) is all that knows Prolog's own signals. 0 if it fails.
 */
static uint32_t signal_number(const char *name) {
  const fid_t frame = PL_open_foreign_frame();
  const term_t arguments = PL_new_term_refs(4);
  int number = 0;
  if (!PL_put_atom_chars(arguments + 1, name) ||
      !PL_unify_term(arguments + 2, PL_FUNCTOR_CHARS, ":", 2, PL_CHARS, "system", PL_VARIABLE) ||
      !PL_unify(arguments + 2, arguments + 3) ||
      !PL_call_predicate(NULL, PL_Q_NODEBUG | PL_Q_CATCH_EXCEPTION,
                         PL_predicate("$on_signal", 4, "system"), arguments) ||
      !PL_get_integer(arguments, &number))
    number = 0;
  PL_discard_foreign_frame(frame);
  return (uint32_t)number;
}

/* The engine holds the signal's number, followed by "it is synchronous". */
static void find_current_signal(int signal) {
  const vm_address engine = current_engine();
  for (size_t at = 0; at < layout.engine_gc && !layout.engine_signal; at += sizeof signal)
    if ((vm_read_word(engine + at) & UINT64_C(0xffffffffff)) ==
        ((uint64_t)signal | UINT64_C(1) << 32))
      layout.engine_signal = at;
}

void vm_probe_signals(void) {
  static int spare_signal;
  if (layout.engine_signal)
    return;
  if (spare_signal <= 0) {
    layout.atom_gc_signal = signal_number("prolog:atom_gc");
    layout.clause_gc_signal = signal_number("prolog:clause_gc");
    pl_sigaction_t action = {.sa_cfunction = find_current_signal, .sa_flags = PLSIG_SYNC};
    spare_signal = PL_sigaction(0, &action, NULL);
  }
  /* Prolog delivers it at its next call. */
  if (spare_signal > 0)
    PL_raise(spare_signal);
}
