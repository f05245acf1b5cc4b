#include "vm/lasting.h"

#include "os/program_break.h"
#include "vm/names.h"

static os_address heap_start; /* 0 if the heap is not read in place */
static os_address highest_functor;
static bool is_all_lasting;
static uint64_t next_functor = 1;

/* This assumes that nobody makes pages of the heap unreadable, which POSIX leaves unspecified. A
 * program that embeds Prolog is not trusted with that, and may also clean Prolog up. */
void vm_lasting_find(const vm_target *own) {
  const image_span data = image_segment(own->addresses.functor_blocks);
  const image_span constants = image_segment(vm_blob_data(own, own->addresses.atom_system));
  memory_set_lasting(LASTING_STATIC_DATA, data.start, data.end);
  memory_set_lasting(LASTING_CONSTANTS, constants.start, constants.end);
  heap_start = own->is_hosted ? 0 : break_heap_start();
  is_all_lasting = break_never_falls();
  vm_lasting_update(own);
}

/* The heap shrinks only from its top, and Prolog never frees a functor. So all below one lasts. */
void vm_lasting_update(const vm_target *own) {
  enum { MOST_FUNCTORS = 20000 }; /* bounds the time of a call */
  if (!heap_start)
    return;
  const os_address top = break_now();
  for (int i = 0; i < MOST_FUNCTORS && !is_all_lasting; i++, next_functor++) {
    const vm_address functor = vm_functor_record(own, next_functor);
    if (!functor)
      break;
    if (functor > highest_functor && functor < top) {
      highest_functor = functor;
      memory_set_lasting(LASTING_HEAP, heap_start, functor);
    }
  }
  if (is_all_lasting)
    memory_set_lasting(LASTING_HEAP, heap_start, top);
}
