/* The life of a replay: its blob holds one reference, and being the latest holds another. */
#include <SWI-Stream.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>

#include "reading.h"

static pthread_mutex_t latest_lock = PTHREAD_MUTEX_INITIALIZER;
static shared_replay *latest;

void release_replay(shared_replay *shared) {
  if (shared && atomic_fetch_sub(&shared->references, 1) == 1) {
    replay_free(shared->run);
    free(shared);
  }
}

shared_replay *acquire_latest_replay(void) {
  pthread_mutex_lock(&latest_lock);
  shared_replay *const shared = latest;
  if (shared)
    atomic_fetch_add(&shared->references, 1);
  pthread_mutex_unlock(&latest_lock);
  return shared;
}

static void make_latest(shared_replay *shared) {
  atomic_fetch_add(&shared->references, 1);
  pthread_mutex_lock(&latest_lock);
  shared_replay *const previous = latest;
  latest = shared;
  pthread_mutex_unlock(&latest_lock);
  release_replay(previous);
}

static shared_replay *replay_of_blob(atom_t blob) {
  return *(shared_replay **)PL_blob_data(blob, NULL, NULL);
}

static void acquire_blob(atom_t blob) {
  atomic_fetch_add(&replay_of_blob(blob)->references, 1);
}

static int release_blob(atom_t blob) {
  release_replay(replay_of_blob(blob));
  return TRUE;
}

static int write_blob(IOSTREAM *out, atom_t blob, int flags) {
  (void)flags;
  return Sfprintf(out, "<tickprof_replay>(%" PRId64 ")", replay_of_blob(blob)->serial) >= 0;
}

static PL_blob_t replay_blob = {
    .magic = PL_BLOB_MAGIC,
    .name = "tickprof_replay",
    .acquire = acquire_blob,
    .release = release_blob,
    .write = write_blob,
};

bool publish_replay(replay *run, term_t blob) {
  static _Atomic int64_t replay_count;
  shared_replay *shared = malloc(sizeof *shared);
  if (!shared) {
    replay_free(run);
    return PL_resource_error("memory");
  }
  shared->run = run;
  shared->serial = atomic_fetch_add(&replay_count, 1) + 1;
  atomic_init(&shared->references, 1);
  make_latest(shared);
  const bool unified = PL_unify_blob(blob, &shared, sizeof(shared_replay *), &replay_blob);
  release_replay(shared);
  return unified;
}

const replay *get_replay(term_t blob) {
  void *data;
  PL_blob_t *type;
  if (PL_get_blob(blob, &data, NULL, &type) && type == &replay_blob)
    return (*(shared_replay **)data)->run;
  PL_type_error("tickprof_replay", blob);
  return NULL;
}
