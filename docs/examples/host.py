"""Profiles the Prolog that a Python program calls."""
import ctypes
import ctypes.util
import sys

swipl = ctypes.CDLL(ctypes.util.find_library("swipl"))
swipl.PL_new_term_ref.restype = ctypes.c_size_t
words = [word.encode() for word in ["host", "-q", "--no-signals", *sys.argv[1:]]]
argv = (ctypes.c_char_p * (len(words) + 1))(*words)
swipl.PL_initialise(len(words), argv)


def call(goal):
    term = ctypes.c_size_t(swipl.PL_new_term_ref())
    if not (swipl.PL_chars_to_term(goal.encode(), term) and swipl.PL_call(term, None)):
        raise RuntimeError(goal)


call("use_module(library(tickprof))")
call("profinit, profon")
for _ in range(20):
    call(r"\+ \+ (numlist(1, 200000, List), sum_list(List, _))")
    sum(n * n for n in range(400000))
call("profend, prof_report(latest, [top(4)])")
