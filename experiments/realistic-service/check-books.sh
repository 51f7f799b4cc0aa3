#!/bin/sh
# Fails unless every acknowledged order is in the table with its lines, and each product's stock adds up.
set -eu
counts=$(PGPASSWORD=$DB_PASSWORD psql -XAt -F ' ' -v ON_ERROR_STOP=1 \
  -h "${DB_ADDR%:*}" -p "${DB_ADDR#*:}" -U loadbearing loadbearing <<'SQL'
WITH sold AS (SELECT product_id, sum(quantity) AS quantity FROM order_line WHERE order_id > 100000 GROUP BY 1)
SELECT
  (SELECT count(*) FROM orders o WHERE id > 100000 AND EXISTS (SELECT FROM order_line WHERE order_id = o.id)),
  (SELECT count(*) FROM product LEFT JOIN sold ON product_id = id WHERE stock + coalesce(quantity, 0) <> 1000000)
SQL
)
orders=${counts% *} wrong=${counts#* }
if [ "$orders" -lt "$LOADBEARING_OK_OF_PLACE_ORDER" ]; then
  echo "$LOADBEARING_OK_OF_PLACE_ORDER orders were acknowledged, but the table holds $orders."
  exit 1
fi
if [ "$wrong" -gt 0 ]; then
  echo "The stock of $wrong products does not match what was sold."
  exit 1
fi
