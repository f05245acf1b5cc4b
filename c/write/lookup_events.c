#include "write/lookup_events.h"

#include "util/hash.h"

uint32_t lookup_events_define(code_ids *code, const sampled_lookup *seen) {
  log_event event = {.kind = LOG_LOOKUP, .lookup = seen->lookup};
  event.lookup.predicate = name_ids_definition(&code->names, seen->definition);
  if (!event.lookup.predicate)
    return 0;
  const uint64_t key = hash_bytes(HASH_SEED, &event.lookup, sizeof event.lookup);
  const uint64_t known = map_get(&code->lookups, key);
  if (name_ids_is_defined(&code->names, known))
    return (uint32_t)known;
  event.lookup.id = known ? (uint32_t)known : ++code->lookup_count;
  output_event(code->names.out, &event);
  map_put(&code->lookups, key, name_ids_stamped(&code->names, event.lookup.id));
  return event.lookup.id;
}

void lookup_events_write_index(name_ids *names, log_index index) {
  index.predicate = name_ids_definition(names, index.definition);
  if (index.predicate)
    output_event(names->out, &(log_event){.kind = LOG_INDEX, .index = index});
}
