#!/bin/sh
# Fails unless the table holds a note with the title $1 for every write that was acknowledged.
set -eu
rows=$(MYSQL_PWD=$DB_PASSWORD mariadb --no-defaults --host="${DB_ADDR%:*}" --port="${DB_ADDR#*:}" \
  --user=loadbearing --skip-column-names --execute="SELECT COUNT(*) FROM note WHERE title = '$1'" loadbearing)
if [ "$rows" -lt "$LOADBEARING_OK_TOTAL" ]; then
  echo "$LOADBEARING_OK_TOTAL writes were acknowledged, but the table holds $rows."
  exit 1
fi
