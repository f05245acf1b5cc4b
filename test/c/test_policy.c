/* The ticker's policy, the weights of samples and the audit, as tables. */
#include "capture/audit.h"
#include "capture/weight.h"
#include "schedule/policy.h"
#include "support.h"

#define US MICROSECOND
#define MS MILLISECOND

static const struct {
  thread_habits habits;
  method wanted;
} methods[] = {
    {{.counts_waiting = true}, BY_NOBODY},
    {{.runs_prolog = true}, BY_TIMER},
    {{.runs_prolog = true, .counts_waiting = true, .idle = true}, BY_TICKER},
    {{.runs_prolog = true, .counts_waiting = true, .mostly_computes = true}, BY_TIMER},
    {{.runs_prolog = true, .counts_waiting = true, .mostly_computes = true, .timer_fails = true},
     BY_TICKER},
    {{.runs_prolog = true, .timer_is_slow = true}, BY_TICKER},
    {{.runs_prolog = true, .timer_is_slow = true, .waits_often = true}, BY_TIMER},
    {{.runs_prolog = true, .timer_is_slow = true, .idle = true}, BY_TIMER},
    {{.runs_prolog = true, .timer_fails = true, .waits_often = true}, BY_TICKER},
    {{.runs_prolog = true, .timer_fails = true, .idle = true}, BY_TIMER},
    {{.runs_prolog = true, .timer_fails = true, .is_in_step = true}, BY_TASK_CLOCK},
    {{.runs_prolog = true, .timer_fails = true, .is_in_step = true, .timer_is_slow = true},
     BY_TICKER},
};

START_TEST(the_ticker_takes_only_what_a_timer_cannot_do) {
  ck_assert_int_eq(policy_method(&methods[_i].habits), methods[_i].wanted);
}
END_TEST

#define BUSY .interval = 4 * MS, .moved = 4 * MS - 20 * US
#define BURST .interval = 4 * MS, .moved = 300 * US
#define STILL .interval = (4 * MS)
#define WALL .counts_waiting = true

static const struct {
  thread_state seen;
  step wanted;
} steps[] = {
    {{STILL}, SKIP},
    {{STILL, WALL, .parked = true}, REPEAT_WAIT},
    {{STILL, WALL, .on_core = NO}, ASK_KERNEL},
    {{STILL, WALL, .on_core = NO, .runnable = NO, .preempted = NO}, READ_AS_WAITING},
    {{STILL, WALL, .on_core = NO, .runnable = YES, .preempted = NO}, READ_AS_RUNNING},
    {{STILL, WALL, .moved = 20 * US, .parked = true, .on_core = NO}, READ_AS_WAITING},
    {{BUSY, WALL, .has_timer = true, .on_core = YES}, LEAVE_TO_TIMER},
    {{BUSY, WALL, .has_timer = true, .on_core = NO, .in_clause = YES}, LEAVE_TO_TIMER},
    {{BUSY, WALL, .has_timer = true, .on_core = NO, .in_clause = NO, .runnable = NO,
      .preempted = NO},
     READ_AS_WAITING},
    {{BURST, WALL, .has_timer = true, .on_core = NO, .in_clause = YES, .runnable = YES,
      .preempted = YES},
     SIGNAL},
    {{BUSY}, ASK_ON_CORE},
    {{BUSY, .in_handler = true}, BLAME_PROFILER},
    {{BUSY, .on_core = YES}, SIGNAL},
    {{BUSY, .on_core = NO}, ASK_IN_CLAUSE},
    {{BUSY, .on_core = NO, .in_clause = YES}, SIGNAL},
    {{BUSY, .on_core = NO, .in_clause = NO}, ASK_KERNEL},
    {{BUSY, .on_core = NO, .in_clause = NO, .runnable = YES, .preempted = YES}, READ_AS_RUNNING},
    {{BUSY, .on_core = NO, .in_clause = NO, .runnable = NO, .preempted = NO}, SKIP},
    {{BURST, .on_core = YES}, ASK_STAYS_ON_CORE},
    {{BURST, .on_core = YES, .stays_on_core = YES}, SIGNAL},
    {{BURST, .on_core = YES, .stays_on_core = NO}, READ_AS_RUNNING},
    {{BURST, .on_core = NO}, SKIP},
    {{BURST, .on_core = NO, .in_bursts = true}, ASK_KERNEL},
    {{BURST, .on_core = NO, .in_bursts = true, .runnable = YES, .preempted = YES}, ASK_IN_CLAUSE},
    {{BURST, .on_core = NO, .in_bursts = true, .runnable = YES, .preempted = NO}, SKIP},
};

START_TEST(each_state_has_its_step) {
  ck_assert_int_eq(policy_step(&steps[_i].seen), steps[_i].wanted);
}
END_TEST

/* Answers every question at random. */
START_TEST(questions_end_and_no_thread_is_signalled_where_it_may_wait) {
  uint64_t seed = 1;
  for (int round = 0; round < 100000; round++) {
    thread_state seen = {.counts_waiting = random_below(&seed, 2),
                         .in_bursts = random_below(&seed, 2),
                         .interval = 1 + random_below(&seed, 5000) * US};
    seen.moved = seen.interval - seen.interval * random_below(&seed, 101) / 100;
    step next = policy_step(&seen);
    for (; next >= ASK_ON_CORE; next = policy_step(&seen)) {
      answer *const open[] = {&seen.on_core, &seen.stays_on_core, &seen.in_clause, &seen.runnable};
      REQUIRE(*open[next - ASK_ON_CORE] == UNASKED);
      *open[next - ASK_ON_CORE] = random_below(&seed, 2) ? YES : NO;
      if (next == ASK_KERNEL)
        seen.preempted = seen.runnable == YES && random_below(&seed, 2) ? YES : NO;
    }
    const bool never_stood = seen.on_core == YES && seen.interval - seen.moved < 100 * US;
    REQUIRE(next != SIGNAL || never_stood || seen.stays_on_core == YES || seen.in_clause == YES);
  }
}
END_TEST

START_TEST(a_timer_is_judged_once_it_has_run_enough) {
  ck_assert_int_eq(policy_judge_timer(23, 0, false), TOO_SOON);
  ck_assert_int_eq(policy_judge_timer(5, 0, true), IN_STEP);
  ck_assert_int_eq(policy_judge_timer(5, 1, true), TOO_SOON);
  ck_assert_int_eq(policy_judge_timer(24, 4, false), IN_STEP);
  ck_assert_int_eq(policy_judge_timer(24, 12, false), PLAUSIBLE);
  ck_assert_int_eq(policy_judge_timer(24, 72, false), IN_STEP);
  ck_assert_int_eq(policy_judge_timer(10, 72, false), IN_STEP);
}
END_TEST

/* Of 10,000 reviews of a thread that runs for half of its time, those after which it counts as
 * missed. A tick finds `found` per cent of that time. */
static int reviews_missed(uint32_t found) {
  uint64_t seed = 1;
  int64_t shortfall = 0;
  int missed = 0;
  for (int review = 0; review < 10000; review++) {
    uint32_t ticks = 0;
    for (int tick = 0; tick < 16; tick++)
      ticks += random_below(&seed, 200) < found;
    shortfall = policy_shortfall(shortfall, 32 * MS, ticks, 4 * MS);
    missed += policy_is_missed(shortfall, 4 * MS);
  }
  return missed;
}

START_TEST(a_lasting_lack_of_ticks_is_told_from_chance) {
  ck_assert_int_lt(reviews_missed(100), 300);
  ck_assert_int_gt(reviews_missed(85), 9700);
}
END_TEST

START_TEST(the_ticker_sleeps_longer_the_less_happens) {
  const int64_t ages = 600 * SECOND;
  ck_assert_int_eq(policy_sleep(4 * MS, true, (process_history){ages, ages, ages}), 4 * MS);
  ck_assert_int_eq(policy_sleep(4 * MS, false, (process_history){0, 0, ages}), 12 * MS);
  ck_assert_int_eq(policy_sleep(4 * MS, false, (process_history){ages, 0, ages}), 54 * MS);
  ck_assert_int_eq(policy_sleep(4 * MS, false, (process_history){ages, 3200 * MS, ages}), 100 * MS);
  ck_assert_int_eq(policy_sleep(4 * MS, false, (process_history){ages, ages, ages}), 200 * MS);
  ck_assert_int_eq(policy_sleep(4 * MS, false, (process_history){ages, ages, 30 * SECOND}),
                   12 * MS);
}
END_TEST

static const struct {
  int64_t nominal, period, unpaid, wanted;
} weights[] = {
    {4 * MS, 4 * MS, 4 * MS, 4 * MS},
    {4 * MS, 4 * MS, 100 * MS, 10 * MS},    /* a sixteenth of what was not observed */
    {4 * MS, 4 * MS, 10 * SECOND, 16 * MS}, /* never more than four periods ... */
    {98 * MS, 4 * MS, 98 * MS, 98 * MS},    /* ... unless it is one wait */
    {SECOND, SECOND, 200 * MS, 202 * MS},   /* little more than was used */
    {4 * MS, 4 * MS, -20 * MS, MS},
};

START_TEST(each_sample_has_its_weight) {
  ck_assert_int_eq(weight_of(weights[_i].nominal, weights[_i].period, weights[_i].unpaid),
                   weights[_i].wanted);
}
END_TEST

static const struct {
  int64_t own, pool, wanted;
} pool_parts[] = {
    {4 * MS, 32 * MS, 2 * MS},    {100 * MS, 0, 0},  /* a thread that was found late */
    {100 * MS, 32 * MS, 2 * MS},  {1000 * MS, 0, 0}, /* its weight is at the limit */
    {20 * MS, -48 * MS, -3 * MS}, /* the pool has paid in advance, and gets that back */
};

START_TEST(the_pool_pays_only_for_its_own_time) {
  const int64_t own = pool_parts[_i].own;
  const int64_t weight = weight_of(4 * MS, 4 * MS, own + pool_parts[_i].pool);
  ck_assert_int_eq(pool_part_of(weight, 4 * MS, own), pool_parts[_i].wanted);
}
END_TEST

/* A stack of one common clause, one of `phases` others, and one of many. */
static const sample_message *some_stack(uint64_t *seed, uint32_t first, uint32_t phases) {
  static sample_message sample = {.header.sample.site_count = 3};
  sample.places[0].start = 1000 + random_below(seed, 300);
  sample.places[1].start = 100 + first + random_below(seed, phases);
  sample.places[2].start = 1;
  return &sample;
}

/* The signals of the last `blind` phases of four arrive with a system call. */
static int audits_until_difference(uint64_t seed, uint32_t phases_at_tick, uint32_t blind) {
  static audit counts;
  audit_restart(&counts);
  for (int audits = 1; audits <= 100; audits++) {
    for (int i = 0; i < 12; i++)
      audit_count_tick(&counts, some_stack(&seed, 0, phases_at_tick));
    if (blind > 0 && random_below(&seed, 4) < blind)
      audit_count_unclear(&counts);
    else
      audit_count_random(&counts, some_stack(&seed, 0, 4 - blind));
    if (audit_finds_difference(&counts))
      return audits;
  }
  return 0;
}

START_TEST(an_audit_finds_a_locked_timer_and_only_that) {
  for (uint64_t seed = 1; seed <= 50; seed++) {
    const int audits = audits_until_difference(seed, 1, 0);
    REQUIRE(audits >= 5 && audits <= 25);
    REQUIRE(audits_until_difference(seed, 4, 0) == 0);
  }
}
END_TEST

/* Its first phase has most of the random samples, and few of the ticks. */
START_TEST(a_program_that_changes_is_not_taken_for_a_locked_timer) {
  static audit counts;
  for (uint64_t seed = 1; seed <= 50; seed++) {
    uint64_t state = seed;
    audit_restart(&counts);
    for (int tick = 0; tick < 2000; tick++) {
      const uint32_t first = tick < 100 ? 0 : 10;
      if (tick % (tick < 100 ? 3 : 50) == 0)
        audit_count_random(&counts, some_stack(&state, first, 4));
      audit_count_tick(&counts, some_stack(&state, first, 4));
    }
    REQUIRE(!audit_finds_difference(&counts));
  }
}
END_TEST

START_TEST(signals_that_arrive_with_a_system_call_neither_accuse_nor_clear_the_timer) {
  for (uint64_t seed = 1; seed <= 50; seed++) {
    REQUIRE(audits_until_difference(seed, 4, 1) == 0);
    REQUIRE(audits_until_difference(seed, 4, 3) == 0);
    REQUIRE(audits_until_difference(seed, 1, 2) > 0);
  }
}
END_TEST

int main(void) {
  TCase *const tests = tcase_create("policy");
  tcase_add_loop_test(tests, the_ticker_takes_only_what_a_timer_cannot_do, 0, COUNT_OF(methods));
  tcase_add_loop_test(tests, each_state_has_its_step, 0, COUNT_OF(steps));
  tcase_add_test(tests, questions_end_and_no_thread_is_signalled_where_it_may_wait);
  tcase_add_test(tests, a_timer_is_judged_once_it_has_run_enough);
  tcase_add_test(tests, a_lasting_lack_of_ticks_is_told_from_chance);
  tcase_add_test(tests, the_ticker_sleeps_longer_the_less_happens);
  tcase_add_loop_test(tests, each_sample_has_its_weight, 0, COUNT_OF(weights));
  tcase_add_loop_test(tests, the_pool_pays_only_for_its_own_time, 0, COUNT_OF(pool_parts));
  tcase_add_test(tests, a_program_that_changes_is_not_taken_for_a_locked_timer);
  tcase_add_test(tests, an_audit_finds_a_locked_timer_and_only_that);
  tcase_add_test(tests, signals_that_arrive_with_a_system_call_neither_accuse_nor_clear_the_timer);
  return run_tests("policy", tests);
}
