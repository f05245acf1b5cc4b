#include "label/names.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "util/hash.h"

enum { BUCKETS = 2048 };

_Static_assert(BUCKETS >= 2 * MAX_LABEL_VALUES, "a search soon finds a free bucket");

/* Each entry is complete before a count or a bucket tells of it, and then never changes. */
typedef struct {
  log_text name;
  atomic_uint value_count;
  _Atomic uint16_t value_of_bucket[BUCKETS];
  log_text values[LAST_VALUE + 1];
} key_entry;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static key_entry keys[MAX_LABEL_KEYS];
static atomic_uint key_count;
static atomic_bool refused;

static bool is_same_text(log_text a, log_text b) {
  return a.length == b.length && memcmp(a.bytes, b.bytes, a.length) == 0;
}

static bool keep_text(log_text text, log_text *kept) {
  char *const bytes = malloc(text.length + 1);
  if (bytes)
    *kept = (log_text){memcpy(bytes, text.bytes, text.length), text.length};
  return bytes != NULL;
}

static key_entry *find_key(log_text name) {
  const uint32_t count = key_count;
  for (uint32_t key = 0; key < count; key++)
    if (is_same_text(keys[key].name, name))
      return &keys[key];
  return NULL;
}

static key_entry *intern_key(log_text name) {
  key_entry *key = find_key(name);
  if (key || name.length > MAX_LABEL_TEXT)
    return key;
  pthread_mutex_lock(&lock);
  key = find_key(name);
  if (!key && key_count < MAX_LABEL_KEYS && keep_text(name, &keys[key_count].name))
    key = &keys[key_count++];
  pthread_mutex_unlock(&lock);
  return key;
}

/* The value's number; or 0, and then `bucket` is the free one where it belongs. */
static uint32_t find_value(const key_entry *key, log_text text, size_t *bucket) {
  for (size_t at = hash_bytes(HASH_SEED, text.bytes, text.length);; at++) {
    *bucket = at % BUCKETS;
    const uint32_t value = key->value_of_bucket[*bucket];
    if (value == 0 || is_same_text(key->values[value], text))
      return value;
  }
}

static uint32_t intern_value(key_entry *key, log_text text) {
  if (text.length > MAX_LABEL_TEXT)
    return OVERFLOW_VALUE;
  size_t bucket;
  uint32_t value = find_value(key, text, &bucket);
  if (value)
    return value;
  pthread_mutex_lock(&lock);
  value = find_value(key, text, &bucket);
  const uint32_t next = OVERFLOW_VALUE + key->value_count + 1;
  if (!value && next <= LAST_VALUE && keep_text(text, &key->values[next])) {
    value = next;
    key->value_count++;
    key->value_of_bucket[bucket] = (uint16_t)value;
  }
  pthread_mutex_unlock(&lock);
  return value ? value : OVERFLOW_VALUE;
}

label_id label_intern(log_text key, log_text value) {
  key_entry *const entry = intern_key(key);
  if (entry)
    return label_id_of((uint32_t)(entry - keys), intern_value(entry, value));
  refused = true;
  return 0;
}

uint32_t label_key_count(void) {
  return key_count;
}

uint32_t label_last_value(uint32_t key) {
  return OVERFLOW_VALUE + keys[key].value_count;
}

log_label label_describe(label_id label) {
  const key_entry *const key = &keys[label_key(label)];
  const uint32_t value = label_value(label);
  return (log_label){label, key->name, key->values[value], value == OVERFLOW_VALUE};
}

bool label_take_refusal(void) {
  return atomic_exchange(&refused, false);
}
