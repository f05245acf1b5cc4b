/* Finds a thread's record, and the way from a thread to its engine. */
#include <pthread.h>
#include <unistd.h>

#include "os/image.h"
#include "os/process.h"
#include "os/tasks.h"
#include "vm/engine.h"
#include "vm/names.h"
#include "vm/probe_parts.h"

/* Finds the record by its pthread_t. It also has the kernel's id, but many builds leave that 0. */
bool probe_threads(vm_target *target, const vm_fixtures *known) {
  (void)known;
  const vm_address engine = current_engine();
  /* The thread's record lies not far before the collector's flags. */
  for (size_t at = target->layout.engine_gc; at > 0; at -= VM_WORD) {
    const vm_address info = vm_read_word(target, engine + at);
    if ((int)(uint32_t)vm_read_word(target, info + INFO_ID) != PL_thread_self())
      continue;
    const size_t back_link = offset_of_word(target, info, INFO_SIZE, engine);
    target->layout.engine_info = at;
    target->layout.info_symbol = back_link + INFO_SYMBOL_AFTER_ENGINE;
    target->layout.info_pthread = offset_of_word(target, info, INFO_SIZE, (uint64_t)pthread_self());
    if (back_link && target->layout.info_pthread)
      return true;
  }
  return false;
}

static vm_address handle_of(const vm_target *target, uint64_t symbol) {
  return vm_read_word(target, vm_blob_data(target, symbol));
}

/* True if the symbol's handle leads to a record that leads back to the symbol. */
static bool is_thread_symbol(const vm_target *target, uint64_t symbol) {
  const vm_address info = vm_read_word(target, handle_of(target, symbol) + HANDLE_INFO);
  return symbol != 0 && vm_read_word(target, info + target->layout.info_symbol) == symbol;
}

/* Checks the caller's handle. Its host is set only if the caller is an engine. The probe starts
 * none of its own, because that would run the program's thread_initialization/1 goals. */
bool probe_handles(vm_target *target, const vm_fixtures *known) {
  const vm_address info = vm_read_word(target, current_engine() + target->layout.engine_info);
  const uint64_t symbol = vm_read_word(target, info + target->layout.info_symbol);
  if (symbol == 0)
    return known->thread == 0;
  const uint64_t alias = vm_read_word(target, handle_of(target, symbol) + HANDLE_ALIAS);
  const uint64_t host = vm_read_word(target, handle_of(target, symbol) + HANDLE_HOST);
  return is_thread_symbol(target, symbol) && (alias ? alias : symbol) == known->thread &&
         (host == 0 || is_thread_symbol(target, host));
}

/* Finds the pointer in the caller's record that leads to libswipl's block. */
static bool find_block_vector(vm_target *target, image_block block) {
  for (size_t at = 0; at < VM_THREAD_RECORD_SIZE; at += VM_WORD) {
    target->layout.pthread_blocks = at;
    const vm_address entry = vm_block_entry(target, (vm_address)pthread_self(), block.library);
    if (vm_read_word(target, entry) == block.start)
      return true;
  }
  return false;
}

bool probe_engine_slot(vm_target *target, const vm_fixtures *known) {
  (void)known;
  const image_block block = image_thread_data(inside_prolog());
  const size_t after =
      offset_of_word(target, block.start - VM_WORD, block.size + VM_WORD, current_engine());
  target->layout.block_slot = after - VM_WORD;
  target->layout.pthread_robust_list = task_robust_list(gettid()) - (vm_address)pthread_self();
  if (after == NOT_FOUND || !find_block_vector(target, block) ||
      !vm_find_listed_slot(target, gettid()))
    return false;
  target->is_hosted = !process_runs_program(getpid(), VM_PROGRAM_NAME);
  return vm_engine_slot(target, (vm_address)pthread_self()) == block.start + after - VM_WORD;
}
