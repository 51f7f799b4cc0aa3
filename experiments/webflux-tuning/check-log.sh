#!/bin/sh
# Fails unless the lookups really reached the log file, and the log has kept to its cap.
cd "$LOADBEARING_TMP" || exit 1
if ! grep -qs 'Looking up ad:' ads.log ads.1.log; then
  echo "The log holds no lookup."
  exit 1
fi
kb=$(du -sk --apparent-size . | cut -f1)
# Each file can pass 2 MB by what is written in 100 ms: 5 MB would take 50 MB a second.
if [ "$kb" -gt 14336 ]; then
  echo "The log takes $kb kB, and its cap is two files of 2 MB."
  exit 1
fi
