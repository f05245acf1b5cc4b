/* Finds a thread's record, and the way from a thread to its engine. */
#include <pthread.h>
#include <unistd.h>

#include "os/image.h"
#include "os/tasks.h"
#include "vm/engine.h"
#include "vm/names.h"
#include "vm/probe_parts.h"

/* Finds the record by its pthread_t. It also has the kernel's id, but many builds leave that 0. */
bool probe_threads(vm_target *target, const vm_specimens *known) {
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
bool probe_handles(vm_target *target, const vm_specimens *known) {
  const vm_address info = vm_read_word(target, current_engine() + target->layout.engine_info);
  const uint64_t symbol = vm_read_word(target, info + target->layout.info_symbol);
  if (symbol == 0)
    return known->thread == 0;
  const uint64_t alias = vm_read_word(target, handle_of(target, symbol) + HANDLE_ALIAS);
  const uint64_t host = vm_read_word(target, handle_of(target, symbol) + HANDLE_HOST);
  return is_thread_symbol(target, symbol) && (alias ? alias : symbol) == known->thread &&
         (host == 0 || is_thread_symbol(target, host));
}

static void *measure_thread_data(void *distance) {
  size_t size;
  *(uint64_t *)distance = image_thread_data(inside_prolog(), &size) - task_robust_list(gettid());
  return NULL;
}

static bool is_place(vm_address place, uint64_t word, void *wanted) {
  (void)word;
  return place == *(const vm_address *)wanted;
}

static uint64_t distance_in_new_thread;

bool probe_new_thread(vm_target *target, const vm_specimens *known) {
  (void)target;
  (void)known;
  pthread_t other;
  return pthread_create(&other, NULL, measure_thread_data, &distance_in_new_thread) == 0 &&
         pthread_join(other, NULL) == 0;
}

/* Fails if libswipl was opened by dlopen(): its thread-local data is then at no fixed distance. */
bool probe_engine_slot(vm_target *target, const vm_specimens *known) {
  (void)known;
  uint64_t here = 0;
  measure_thread_data(&here);
  size_t size;
  const vm_address data = image_thread_data(inside_prolog(), &size);
  const size_t after = offset_of_word(target, data - VM_WORD, size + VM_WORD, current_engine());
  target->layout.engine_slot_distance = here + after - VM_WORD;
  target->layout.own_slot_distance = vm_engine_slot(target, gettid()) - (vm_address)pthread_self();
  const vm_address main_engine = vm_read_word(target, vm_engine_slot(target, getpid()));
  target->addresses.static_engine =
      image_find_static(inside_prolog(), is_place, &(vm_address){main_engine});
  return here == distance_in_new_thread && after != NOT_FOUND;
}
