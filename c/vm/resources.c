#include "vm/resources.h"

#include "util/heap.h"
#include "vm/layout.h"
#include "vm/modules.h"
#include "vm/terms.h"

enum {
  MESSAGE_EXTRA = 48, /* its link, and the allocator's rounding */
};

static uint64_t word_now(const vm_target *target, vm_address from) {
  return memory_read_word(target->process, from);
}

static uint64_t message_bytes(const vm_target *target, vm_address message) {
  return (uint32_t)word_now(target, word_now(target, message + MESSAGE_RECORD)) + MESSAGE_EXTRA;
}

static bool read_queue(const vm_target *target, vm_address first, char copy[QUEUE_SIZE]) {
  return vm_read_now(target, first, copy, QUEUE_SIZE) &&
         (load_u32(copy, QUEUE_FLAGS) & (QUEUE_IS_READY | QUEUE_IS_DESTROYED)) == QUEUE_IS_READY;
}

/* A message that was taken meanwhile has been freed, and then its size is no size. */
static void add_queue(const vm_target *target, vm_address first, uint64_t id, vm_resources *sum) {
  char copy[QUEUE_SIZE];
  char later[QUEUE_SIZE];
  if (!read_queue(target, first, copy) || (id && load_u64(copy, QUEUE_ID) != id))
    return;
  const uint64_t length = load_u64(copy, QUEUE_LENGTH);
  if (length == 0 || !load_u64(copy, QUEUE_FIRST))
    return;
  sum->messages += length;
  const uint64_t oldest = message_bytes(target, load_u64(copy, QUEUE_FIRST));
  const uint64_t newest = message_bytes(target, load_u64(copy, QUEUE_LAST));
  if (!read_queue(target, first, later) || load_u64(later, QUEUE_LENGTH) == 0)
    return;
  const bool has_oldest = load_u64(later, QUEUE_FIRST) == load_u64(copy, QUEUE_FIRST);
  if (has_oldest || 2 * load_u64(later, QUEUE_LENGTH) > length + 1)
    sum->message_bytes += length * (has_oldest ? (oldest + newest) / 2 : newest);
}

static void add_space(const vm_target *target, vm_address pool_holder, uint64_t bytes,
                      vm_resources *sum, vector *spaces) {
  sum->table_bytes += bytes;
  if (bytes)
    vector_add(spaces,
               &(vm_table_space){word_now(target, pool_holder - VARIANTS_BEFORE_POOL), bytes});
}

bool vm_visit_engines(const vm_target *target, void (*visit)(vm_address engine, void *closure),
                      void *closure) {
  const vm_layout *const layout = &target->layout;
  const vm_address holder = target->addresses.threads_holder;
  const uint32_t highest =
      holder ? (uint32_t)word_now(target, holder - HIGHEST_ID_BEFORE_THREADS) : 0;
  const size_t size = highest * sizeof(vm_address);
  vm_address *const infos = highest && highest <= MAX_THREADS ? heap_allocate(size) : NULL;
  const bool is_read =
      infos && vm_read_now(target, word_now(target, holder) + VM_WORD, infos, size);
  for (uint32_t i = 0; is_read && i < highest; i++) {
    const vm_address engine =
        word_now(target, infos[i] + layout->info_symbol - INFO_SYMBOL_AFTER_ENGINE);
    if (engine && word_now(target, engine + layout->engine_info) == infos[i])
      visit(engine, closure);
  }
  heap_free(infos);
  return is_read;
}

typedef struct {
  const vm_target *target;
  vm_resources *sum;
  vector *spaces;
} thread_sums;

static void add_thread(vm_address engine, void *closure) {
  const thread_sums *const self = closure;
  const vm_target *const target = self->target;
  self->sum->threads++;
  const vm_address holder = engine + target->layout.engine_table_pool;
  add_space(target, holder, vm_table_bytes(target, word_now(target, holder)), self->sum,
            self->spaces);
  if (target->layout.engine_queue)
    add_queue(target, engine + target->layout.engine_queue, 0, self->sum);
}

/* Prolog makes their table along with the first. */
static bool add_queues(const vm_target *target, vm_resources *sum) {
  const vm_address table = word_now(target, target->addresses.queues_holder);
  uint32_t count;
  vm_table_entry *const entries = vm_table_copy(target, table, &count);
  for (uint32_t i = 0; entries && i < count; i++)
    if (vm_is_atom(entries[i].key) && entries[i].value % VM_WORD == 0) {
      add_queue(target, entries[i].value + target->layout.queue_first, entries[i].key, sum);
      sum->queues++;
    }
  const bool is_read = entries || !table;
  heap_free(entries);
  return is_read;
}

vm_resources vm_resources_read(const vm_target *target, const vm_totals *totals, vector *spaces) {
  const vm_addresses *const addresses = &target->addresses;
  vm_resources sum = {0};
  add_space(target, addresses->modules_holder + SHARED_POOL_AFTER_MODULES, totals->shared_tables,
            &sum, spaces);
  vm_visit_engines(target, add_thread, &(thread_sums){target, &sum, spaces});
  const bool has_queues = addresses->queues_holder && target->layout.engine_queue &&
                          sum.threads > 0 && add_queues(target, &sum);
  sum.queues = has_queues ? sum.queues + sum.threads : 0;
  sum.streams =
      (uint32_t)word_now(target, word_now(target, addresses->streams_holder) + TABLE_COUNT);
  return sum;
}
