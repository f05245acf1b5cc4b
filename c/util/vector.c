#include "util/vector.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 16 };

uint32_t vector_add(vector *list, const void *item) {
  if (list->count == list->capacity) {
    if (list->capacity > UINT32_MAX / 2)
      return 0;
    const uint32_t capacity = list->capacity ? list->capacity * 2 : FIRST_CAPACITY;
    if (capacity > SIZE_MAX / list->item_size)
      return 0;
    unsigned char *const items = realloc(list->items, capacity * list->item_size);
    if (!items)
      return 0;
    list->items = items;
    list->capacity = capacity;
  }
  memcpy(vector_at(list, ++list->count), item, list->item_size);
  return list->count;
}

void vector_clear(vector *list) {
  free(list->items);
  *list = (vector){.item_size = list->item_size};
}
