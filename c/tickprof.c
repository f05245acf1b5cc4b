/* The entry point of the shared object. */
#include <SWI-Prolog.h>

#include "exiting.h"
#include "foreign.h"

__attribute__((visibility("default"))) install_t install_tickprof(void);

install_t install_tickprof(void) {
  install_probing();
  install_recording();
  install_counting();
  install_reading();
  install_exiting();
}
