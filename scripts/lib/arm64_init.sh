#!/bin/bash
# Usage: init SECONDS_PER_FILE FILE...
# The first process of the machine that scripts/test-arm64 boots: runs the files, and turns it off.
export PATH=/usr/bin:/bin:/busybox HOME=/root LANG=C.UTF-8
export SWIPL=swipl TICKPROF_FOREIGN=/checkout/foreign

mkdir -p /busybox /proc /sys /root /tmp
/bin/busybox --install -s /busybox
[[ -e /bin/sh ]] || ln -s bash /bin/sh
mount -t proc proc /proc
mount -t sysfs sysfs /sys
mount -t devtmpfs devtmpfs /dev
ln -sfn /proc/self/fd /dev/fd
ip link set lo up
cd /checkout || exit

seconds_per_file=$1
shift
good=0
for file in "$@"; do
  start=$SECONDS passed=0 failed=1 status=0
  rm -f /tmp/tally
  timeout --verbose --kill-after=10 "$seconds_per_file" \
    swipl -f none --no-packs -p "foreign=$TICKPROF_FOREIGN" -p library=/checkout/prolog \
    --on-error=print -g run_test_file -t halt test/prolog/run.pl -- "$file" /tmp/tally \
    </dev/null >/tmp/output 2>&1 || status=$?
  [[ ! -s /tmp/tally ]] || read -r passed failed _ </tmp/tally
  if ((status == 0 && failed == 0)); then
    good=$((good + 1))
    printf 'ok    %-44s %4d tests %4d s\n' "$file" "$passed" $((SECONDS - start))
  else
    awk 1 /tmp/output
    printf 'FAIL  %-44s %4d of %d tests, exit status %d\n' \
      "$file" "$failed" $((passed + failed)) "$status"
  fi
done
echo "$good of $# files passed on $(uname -m)"
stty sane # waits until the console has sent everything
poweroff -f
