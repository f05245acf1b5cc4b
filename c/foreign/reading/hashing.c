/* Tells whether a source file is the one that a log names. */
#include "foreign/foreign.h"
#include "util/file_hash.h"

/* '$tickprof_file_hash'(+File, -Hash, -Stamp): fails if the file cannot be read. */
static foreign_t hash_of_file(term_t file, term_t hash, term_t stamp) {
  char *name;
  uint64_t value;
  double modified;
  return PL_get_chars(file, &name, CVT_ATOM | CVT_EXCEPTION | REP_UTF8) &&
         file_hash(name, &value, &modified) && PL_unify_uint64(hash, value) &&
         file_stamp(name, &value, &modified) && PL_unify_uint64(stamp, value);
}

void install_hashing(void) {
  DEFINE_FOREIGN("$tickprof_file_hash", 3, hash_of_file);
}
