/* The entry point of the shared object. */
#include <SWI-Prolog.h>

#include "foreign/exiting.h"
#include "foreign/foreign.h"

__attribute__((visibility("default"))) install_t install_tickprof(void);

install_t install_tickprof(void) {
  install_probing();
  install_recording();
  install_indexing();
  install_attaching();
  install_counting();
  install_metering();
  install_labelling();
  install_reading();
  install_launching();
  install_exiting();
}
