#include "label/current.h"

#include <stdlib.h>

/* Room for 16 million engines at once, which would take terabytes. */
enum { BLOCK_SIZE = 1024, BLOCKS = 16384 };

static _Atomic(engine_labels *) blocks[BLOCKS];

engine_labels *engine_labels_find(uint32_t engine) {
  engine_labels *const block = engine / BLOCK_SIZE < BLOCKS ? blocks[engine / BLOCK_SIZE] : NULL;
  return block ? &block[engine % BLOCK_SIZE] : NULL;
}

engine_labels *engine_labels_create(uint32_t engine) {
  if (engine / BLOCK_SIZE < BLOCKS && !blocks[engine / BLOCK_SIZE]) {
    engine_labels *const block = calloc(BLOCK_SIZE, sizeof *block);
    engine_labels *none = NULL;
    if (!atomic_compare_exchange_strong(&blocks[engine / BLOCK_SIZE], &none, block))
      free(block);
  }
  return engine_labels_find(engine);
}
