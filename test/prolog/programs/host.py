"""Opens libswipl with dlopen. Two workers spend a quarter of their time in Prolog.

    host.py LIBRARY ENGINES START END PROLOG_ARGUMENT...

ENGINES is `kept`, or `lent` for a new one at each call. The goals START and END run around the
work, which goes on until a line is read.
"""
import ctypes
import hashlib
import os
import signal
import sys
import threading
import time

library, engines, start, end, *arguments = sys.argv[1:]
swipl = ctypes.CDLL(library, mode=ctypes.RTLD_GLOBAL)
swipl.PL_open_foreign_frame.restype = swipl.PL_new_term_ref.restype = ctypes.c_size_t
done = threading.Event()
signals = []


def call(goal):
    frame = ctypes.c_size_t(swipl.PL_open_foreign_frame())
    term = ctypes.c_size_t(swipl.PL_new_term_ref())
    if not (swipl.PL_chars_to_term(goal.encode(), term) and swipl.PL_call(term, None)):
        os._exit(1)
    swipl.PL_discard_foreign_frame(frame)


def compute(seconds):
    block = bytes(100_000)
    until = time.thread_time() + seconds
    while time.thread_time() < until:
        hashlib.sha256(block)


def serve():
    while not done.is_set():
        swipl.PL_thread_attach_engine(None)
        before = time.thread_time()
        call("work(0.003)")
        spent = time.thread_time() - before
        if engines == "lent":
            swipl.PL_thread_destroy_engine()
        compute(3 * spent)


def stand_by():
    while not done.wait(0.01):
        compute(0.001)
        os.kill(os.getpid(), signal.SIGUSR1)


signal.signal(signal.SIGUSR1, lambda *_: signals.append(None))
words = [word.encode() for word in ["host", *arguments]]
argv = (ctypes.c_char_p * (len(words) + 1))(*words)
swipl.PL_initialise(len(words), argv)
call(start)
threads = [threading.Thread(target=target) for target in (serve, serve, stand_by)]
for thread in threads:
    thread.start()
print("ready", flush=True)
sys.stdin.readline()
done.set()
for thread in threads:
    thread.join()
call(end)
print("handled" if signals else "no signal")
