-- The cheapest table to read, since MariaDB shares a CPU with the load generator on a small runner.
CREATE TABLE member (
  number CHAR(8) PRIMARY KEY,
  id VARCHAR(32) NOT NULL,
  -- Every lookup sleeps this long in the database, so that one query serves the slow scenario too.
  wait_s DOUBLE NOT NULL
) ENGINE = MEMORY COLLATE = utf8mb4_bin;

INSERT INTO member SELECT 10000000 + seq, CONCAT('member-', seq), 0 FROM seq_1_to_1000;
INSERT INTO member SELECT 20000000 + seq, CONCAT('slow-', seq), 0.02 FROM seq_1_to_1000;
