#include "vm/engine.h"

#include <string.h>

#include "vm/clause.h"
#include "vm/instructions.h"
#include "vm/layout.h"
#include "vm/names.h"

_Static_assert((size_t)VM_WINDOW_CAPACITY >= (size_t)ENGINE_MAX_SIZE, "it takes the engine's copy");

/* `size` bytes of the stack, or NULL. Frames link downward, so the window reaches down. */
static const void *stack_bytes(vm_engine *engine, vm_address address, size_t size) {
  if (address % VM_WORD != 0 || address < engine->base || address >= engine->max ||
      engine->max - address < size)
    return NULL;
  if (engine->direct)
    return os_pointer(address);
  if (address < engine->window_start || address + size > engine->window_end) {
    const vm_address end = address + size;
    const vm_address start =
        end - engine->base > VM_WINDOW_SIZE ? end - VM_WINDOW_SIZE : engine->base;
    engine->window_start = start;
    engine->window_end = vm_read(engine->target, start, engine->window, end - start) ? end : 0;
    if (!engine->window_end)
      return NULL;
  }
  return engine->window + (address - engine->window_start);
}

static vm_activity activity_of(const vm_target *target, const char *copy) {
  const char *const gc = copy + target->layout.engine_gc;
  if (gc[GC_ACTIVE])
    return VM_GC;
  if (load_u32(gc, GC_ENTERED))
    return load_u32(gc, GC_BLOCKED) ? VM_SHIFT : VM_GC;
  const size_t at = target->layout.engine_signal;
  const uint32_t signal = at ? load_u32(copy, at) : 0;
  if (signal == 0)
    return VM_RUNNING;
  if (signal == target->layout.atom_gc_signal)
    return VM_ATOM_GC;
  return signal == target->layout.clause_gc_signal ? VM_CLAUSE_GC : VM_RUNNING;
}

/* True if the engine belongs to this thread. A thread that is ending still points at
 * its freed engine, which may by now be another's. */
static bool is_live_engine(const vm_target *target, const char *copy, vm_address pthread) {
  const vm_address owner = vm_read_word(target, load_u64(copy, target->layout.engine_info) +
                                                    target->layout.info_pthread);
  return owner == pthread;
}

static bool open_live(const vm_target *target, vm_engine *engine, vm_address address,
                      vm_address pthread, bool stopped) {
  engine->window_start = engine->window_end = 0;
  const bool in_place =
      stopped && memory_is_lasting(target->process, address, target->layout.engine_size);
  const char *const copy = in_place ? os_pointer(address) : engine->window;
  if ((!in_place && !vm_read(target, address, engine->window, target->layout.engine_size)) ||
      load_u64(copy, ENGINE_MAGIC) != target->layout.engine_magic ||
      !is_live_engine(target, copy, pthread))
    return false;
  engine->target = target;
  engine->info = load_u64(copy, target->layout.engine_info);
  engine->leaf = load_u64(copy, ENGINE_FRAME);
  engine->choice = load_u64(copy, ENGINE_CHOICE);
  engine->base = load_u64(copy, ENGINE_STACK_BASE);
  engine->top = load_u64(copy, ENGINE_STACK_TOP);
  engine->max = load_u64(copy, ENGINE_STACK_MAX);
  engine->global_base = load_u64(copy, ENGINE_GLOBAL_BASE);
  engine->global_top = load_u64(copy, ENGINE_GLOBAL_TOP);
  engine->query = load_u64(copy, ENGINE_QUERY);
  engine->reading = vm_reading_from(target, copy);
  engine->activity = activity_of(target, copy);
  engine->stacks =
      engine->activity == VM_SHIFT ? (vm_stacks){0} : vm_stacks_from(target, copy, address);
  engine->direct = stopped && engine->base != 0 && engine->activity != VM_SHIFT;
  return true;
}

static bool read_handle(const vm_target *target, uint64_t symbol, char handle[HANDLE_SIZE]) {
  return vm_read(target, vm_read_word(target, vm_blob_data(target, symbol)), handle, HANDLE_SIZE);
}

/* The engine that has called engine_next/2 on this one, or 0. */
static vm_address host_of(const vm_target *target, vm_address address) {
  const size_t symbol_at = target->layout.info_symbol;
  const vm_address info = vm_read_word(target, address + target->layout.engine_info);
  char handle[HANDLE_SIZE];
  if (!read_handle(target, vm_read_word(target, info + symbol_at), handle) ||
      !load_u64(handle, HANDLE_HOST) || !read_handle(target, load_u64(handle, HANDLE_HOST), handle))
    return 0;
  return vm_read_word(target, load_u64(handle, HANDLE_INFO) + symbol_at - INFO_SYMBOL_AFTER_ENGINE);
}

bool vm_engine_open(const vm_target *target, vm_engine *engine, vm_address address,
                    vm_address pthread, bool stopped) {
  vm_frame leaf;
  const bool is_live = open_live(target, engine, address, pthread, stopped);
  const bool has_leaf = is_live && vm_engine_frame(engine, engine->leaf, &leaf);
  if (!has_leaf || leaf.parent == 0) {
    /* An engine that is being entered or left runs no goal: that is its caller's time. */
    const vm_address host =
        is_live && engine->activity != VM_RUNNING ? 0 : host_of(target, address);
    if (is_live && !host && target->is_hosted && engine->activity == VM_RUNNING &&
        (has_leaf || !engine->leaf))
      engine->activity = VM_IN_HOST;
    return (host && open_live(target, engine, host, pthread, stopped)) || is_live;
  }
  if (engine->activity == VM_RUNNING) {
    if (leaf.definition == target->addresses.collect_atoms)
      engine->activity = VM_ATOM_GC;
    else if (leaf.definition == target->addresses.collect_clauses)
      engine->activity = VM_CLAUSE_GC;
  }
  return true;
}

static bool is_frame(const vm_target *target, const void *bytes) {
  return (load_u32(bytes, target->layout.frame_flags) & FRAME_MAGIC_MASK) == FRAME_MAGIC;
}

bool vm_engine_runs_clause(const vm_target *target, vm_address address) {
  char frame[FRAME_SIZE];
  uint64_t flags;
  return vm_read(target, vm_read_word(target, address + ENGINE_FRAME), frame, sizeof frame) &&
         is_frame(target, frame) && load_u64(frame, FRAME_PARENT) != 0 &&
         vm_read(target, load_u64(frame, FRAME_DEFINITION) + target->layout.definition_flags,
                 &flags, sizeof flags) &&
         !(flags & DEFINITION_IS_FOREIGN);
}

bool vm_engine_frame(vm_engine *engine, vm_address address, vm_frame *frame) {
  const void *const bytes = stack_bytes(engine, address, FRAME_SIZE);
  if (!bytes || !is_frame(engine->target, bytes))
    return false;
  *frame = (vm_frame){
      .parent = load_u64(bytes, FRAME_PARENT),
      .return_address = load_u64(bytes, FRAME_RETURN),
      .clause_reference = load_u64(bytes, FRAME_CLAUSE_REF),
      .definition = load_u64(bytes, FRAME_DEFINITION),
      .generation =
          load_u64(bytes, engine->target->layout.frame_flags - FRAME_GENERATION_BEFORE_FLAGS),
      .level = load_u32(bytes, engine->target->layout.frame_flags - FRAME_LEVEL_BEFORE_FLAGS),
  };
  frame->meta_call = frame->definition == engine->target->addresses.meta_call;
  const uint32_t flags = load_u32(bytes, engine->target->layout.frame_flags);
  frame->context = flags & FRAME_HAS_CONTEXT ? load_u64(bytes, FRAME_CONTEXT) : 0;
  frame->in_reset = (flags & FRAME_IS_IN_RESET) != 0;
  frame->boundary = frame->parent == 0;
  if (frame->boundary) {
    /* The frame that called C is saved just below. */
    const void *const saved = stack_bytes(engine, address - VM_WORD, VM_WORD);
    if (!saved)
      return false;
    frame->parent = load_u64(saved, 0);
    frame->return_address = 0;
    frame->generation = 0; /* Prolog does not set it */
  }
  /* Parents lie lower, so every walk ends. */
  return frame->parent < address;
}

vm_address vm_engine_older_choice(vm_engine *engine, vm_address choice) {
  const void *const link = stack_bytes(engine, choice + CHOICE_PARENT, VM_WORD);
  const vm_address older = link ? load_u64(link, 0) : 0;
  return older >= engine->base && older < choice ? older : 0;
}

bool vm_engine_choice(vm_engine *engine, vm_address address, vm_choice *choice) {
  const vm_layout *const layout = &engine->target->layout;
  const void *const bytes = stack_bytes(engine, address, CHOICE_SIZE);
  if (!bytes)
    return false;
  const uint32_t type = load_u32(bytes, CHOICE_TYPE);
  *choice = (vm_choice){.older = load_u64(bytes, CHOICE_PARENT),
                        .frame = load_u64(bytes, CHOICE_FRAME),
                        .resume = type == CHOICE_JUMPS ? load_u64(bytes, layout->choice_resume) : 0,
                        .has_alternative = offers_alternative(type)};
  if (type == CHOICE_STARTS_QUERY) {
    const void *const link = stack_bytes(engine, address - layout->choice_outer, VM_WORD);
    choice->older = link ? load_u64(link, 0) : 0;
  }
  if (choice->older >= address)
    choice->older = 0; /* so that every walk ends */
  return true;
}

vm_address vm_engine_saved_pc(vm_engine *engine) {
  const void *const query = stack_bytes(engine, engine->query, QUERY_SIZE);
  return query && load_u64(query, QUERY_FRAME) == engine->leaf ? load_u64(query, QUERY_PC) : 0;
}

/* The code of a meta-call's clause, which lies on the stack; NULL if it is too long to look at. */
static const uint64_t *meta_code(vm_engine *engine, const vm_frame *frame, vm_address *start,
                                 size_t *words) {
  const void *const reference = stack_bytes(engine, frame->clause_reference, CLAUSE_REF_SIZE);
  const vm_address clause = reference ? load_u64(reference, CLAUSE_REF_CLAUSE) : 0;
  const void *const header = stack_bytes(engine, clause, VM_CLAUSE_CODE);
  if (!header || load_u64(header, CLAUSE_DEFINITION) != frame->definition)
    return NULL;
  *start = clause + VM_CLAUSE_CODE;
  *words = load_u64(header, CLAUSE_CODE_WORDS);
  return *words <= VM_WINDOW_SIZE / VM_WORD ? stack_bytes(engine, *start, *words * VM_WORD) : NULL;
}

/* Where the instruction that holds the word at `inside` starts. */
static size_t instruction_start(const vm_target *target, const uint64_t *code, size_t words,
                                size_t inside) {
  size_t at = 0;
  if (vm_opcodes_stand_out(target)) {
    for (at = inside; at > 0 && !vm_instruction_of(target, code[at]);)
      at--;
    return at;
  }
  for (size_t next = 0; next <= inside && next < words;
       next += vm_scan_step(target, code + next, words - next))
    at = next;
  return at;
}

/* Whether the instruction that holds the word at `last` is a call that ends there. Decoding goes on
 * from `*from`, the start of an earlier instruction. */
static bool is_end_of_call(const vm_target *target, const uint64_t *code, size_t words,
                           size_t *from, size_t last) {
  *from += instruction_start(target, code + *from, words - *from, last - *from);
  const vm_instruction *const instruction = vm_instruction_of(target, code[*from]);
  return instruction && instruction->role == VM_CALL && *from + instruction->operands == last;
}

vm_address vm_engine_next_return(vm_engine *engine, const vm_frame *frame, vm_address pc) {
  vm_address start;
  size_t words;
  const uint64_t *const code = meta_code(engine, frame, &start, &words);
  if (!code || pc - start > words * VM_WORD)
    return 0;
  size_t at =
      instruction_start(engine->target, code, words, pc > start ? (pc - start - 1) / VM_WORD : 0);
  while (at < words) {
    const vm_instruction *const instruction = vm_instruction_of(engine->target, code[at]);
    const size_t length =
        instruction ? vm_instruction_length(instruction, code + at, words - at) : 0;
    if (length == 0)
      return 0;
    at += length;
    if (instruction->role == VM_CALL)
      return start + at * VM_WORD;
    if (instruction->role != VM_OTHER && instruction->role != VM_FORK &&
        instruction->role != VM_NECK)
      return 0;
  }
  return 0;
}

vm_meta_goal vm_engine_called(vm_engine *engine, const vm_frame *frame, vm_address pc) {
  const uint64_t *const call =
      stack_bytes(engine, pc - VM_MAX_OPERANDS * VM_WORD, VM_MAX_OPERANDS * VM_WORD);
  if (!call || !vm_ends_call(engine->target, call))
    return (vm_meta_goal){0};
  vm_meta_goal goal = {.procedure = call[VM_MAX_OPERANDS - 1]};
  vm_address start;
  size_t words;
  const uint64_t *const code = meta_code(engine, frame, &start, &words);
  for (size_t at = 0, from = 0; code && pc - start <= words * VM_WORD && at < words; at++) {
    if (code[at] == goal.procedure && is_end_of_call(engine->target, code, words, &from, at)) {
      goal.occurrences++;
      if (start + at * VM_WORD < pc)
        goal.ordinal++;
    }
  }
  return goal;
}

static size_t write_number(uint32_t number, char *text, size_t capacity) {
  size_t length = 1;
  for (uint32_t rest = number / 10; rest > 0; rest /= 10)
    length++;
  if (length > capacity)
    return 0;
  for (size_t i = length; i > 0; i--, number /= 10)
    text[i - 1] = (char)('0' + number % 10);
  return length;
}

uint32_t vm_engine_id(const vm_engine *engine) {
  return (uint32_t)vm_read_word(engine->target, engine->info + INFO_ID);
}

vm_thread vm_engine_thread(const vm_engine *engine) {
  vm_thread thread = {.ids = {vm_engine_id(engine)}};
  uint64_t symbol = vm_read_word(engine->target, engine->info + engine->target->layout.info_symbol);
  char handle[HANDLE_SIZE];
  /* An engine's handle names whoever is running it. */
  while (thread.count < VM_MAX_NESTED_ENGINES && read_handle(engine->target, symbol, handle)) {
    thread.ids[thread.count++] =
        (uint32_t)vm_read_word(engine->target, load_u64(handle, HANDLE_INFO) + INFO_ID);
    thread.alias = load_u64(handle, HANDLE_ALIAS);
    symbol = load_u64(handle, HANDLE_HOST);
  }
  if (thread.count == 0)
    thread.count = 1; /* it has no handle */
  return thread;
}

/* Only a thread that Prolog has started has a goal. */
bool vm_engine_is_lent(const vm_engine *engine) {
  const vm_target *const target = engine->target;
  if (!target->is_hosted)
    return false;
  const vm_thread thread = vm_engine_thread(engine);
  const vm_address goal = engine->info + target->layout.info_symbol - INFO_GOAL_BEFORE_SYMBOL;
  return !thread.alias && thread.count == 1 && !vm_read_word(target, goal);
}

size_t vm_engine_thread_name(const vm_engine *engine, char *text, size_t capacity) {
  const vm_thread thread = vm_engine_thread(engine);
  const size_t length = vm_atom_text(engine->target, thread.alias, text, capacity);
  return length ? length : write_number(thread.ids[thread.count - 1], text, capacity);
}
