# yaml-language-server: $schema=../experiment.schema.json
title: Which stack?
question: >-
  Our next service checks a token, queries PostgreSQL and calls two other services. What does it cost in CPU and memory
  on Spring, Quarkus, Go, Node, Python or Rust?

shareProcesses: true

# The services, values and defaults are those of realistic-service, which explains them.
services:
  db:
    postgres: { init: ../realistic-service/contract/schema.sql, extensions: [pg_stat_statements] }
    args:
      - --shared_preload_libraries=pg_stat_statements
      - --pg_stat_statements.track_utility=off
      - --synchronous_commit=off
      - --plan_cache_mode=force_generic_plan
      - --autovacuum=off
      - --checkpoint_timeout=1d
      - --max_wal_size=64GB
      - --full_page_writes=off
      - --update_process_title=off
  customers: { cargo: order-services, env: { MEAN_MS: '40' } }
  pricing: { cargo: order-services, env: { MEAN_MS: '60' } }

values:
  token: { command: node ../realistic-service/contract/tokens.mjs }
  forged: { command: node ../realistic-service/contract/tokens.mjs --forged }
  order: &key { random: { from: 1, to: 100000 } }
  first: *key
  second: *key
  third: *key
  reference: { uuid: true }

defaults:
  services: { db: {}, customers: {}, pricing: {} }
  warmup: { users: 128, maxS: 240 }
  client: { connections: 4000, timeoutS: 10 }
  env:
    {
      PUBLIC_KEY_FILE: ../realistic-service/contract/public-key.pem,
      SQL_DIR: ../realistic-service/contract/sql,
    }
  cpuCount: pinned
  contract: node ../realistic-service/contract/test.mjs
  check: node ../realistic-service/contract/count-work.mjs
  refusals: [429, 503]
  deadlineMs: 300
  request: { headers: { authorization: 'Bearer {{token}}' } }
  mix:
    get-order:
      weight: 60
      path: /orders/{{order}}
      expect:
        { status: 200, contains: '{"id":{{order}},"reference":"order-{{order}}","customer":{"id":{{order}},' }
    place-order:
      weight: 20
      path: /orders
      headers: { content-type: application/json }
      body: >-
        {"reference":"{{reference}}","items":[{"productId":{{first}},"quantity":1},
        {"productId":{{second}},"quantity":2},{"productId":{{third}},"quantity":3}]}
      expect: { status: 201, contains: '"reference":"{{reference}}"' }
    get-product:
      weight: 20
      path: /products/{{first}}
      expect: { status: 200, contains: '{"id":{{first}},"name":"Product {{first}}",' }
    forged-token:
      weight: 1
      path: /products/{{first}}
      headers: { authorization: 'Bearer {{forged}}' }
      expect: { status: 401 }

variants:
  go:
    label: Go
    about: net/http, with pgx and golang-jwt.
    tools: [go]
    build: go build -C go -buildvcs=false -o target/orders
    versions: go version -m go/target/orders
    start: GOMAXPROCS=$LOADBEARING_CPUS GOMEMLIMIT=512MiB exec go/target/orders
    source: [go/routes.go, go/store.go, go/downstream.go]
  mvc-virtual:
    label: Spring MVC
    about: Spring MVC on virtual threads, with JdbcClient and RestClient.
    baseline: go
    maven: ../realistic-service/mvc
    jvm: { heapMb: 512 }
    args: [--spring.threads.virtual.enabled=true]
    source:
      - ../realistic-service/mvc/src/main/java/orders/mvc/OrderService.java
      - ../realistic-service/mvc/src/main/java/orders/mvc/JdbcStore.java
      - ../realistic-service/mvc/src/main/java/orders/mvc/Downstream.java
  webflux:
    label: Spring WebFlux
    about: Spring WebFlux, with R2DBC and WebClient.
    baseline: go
    maven: ../realistic-service/webflux
    jvm: &netty { heapMb: 512, flags: [-Dsun.misc.unsafe.memory.access=allow] }
    source:
      - ../realistic-service/webflux/src/main/java/orders/webflux/OrderService.java
      - ../realistic-service/webflux/src/main/java/orders/webflux/Store.java
      - ../realistic-service/webflux/src/main/java/orders/webflux/Downstream.java
  quarkus:
    label: Quarkus
    about: Quarkus REST on virtual threads, with Agroal, JDBC and its REST client.
    baseline: go
    tools: [maven]
    build: mvn -B -q -f quarkus package
    versions: ls quarkus/target/quarkus-app/lib/main
    start: exec java -jar quarkus/target/quarkus-app/quarkus-run.jar
    jvm: *netty
    source:
      - quarkus/src/main/java/orders/Routes.java
      - quarkus/src/main/java/orders/Store.java
      - quarkus/src/main/resources/application.properties
  actix:
    label: Rust
    about: actix-web, with tokio-postgres and reqwest.
    baseline: go
    cargo: realistic-service/orders
    source:
      - ../realistic-service/rust/src/routes.rs
      - ../realistic-service/rust/src/store.rs
      - ../realistic-service/rust/src/downstream.rs
  node:
    label: Node
    about: Fastify in TypeScript, with pg and undici.
    baseline: go
    tools: [nodejs]
    build: npm ci --prefix node --omit=dev --no-audit --no-fund
    versions: npm ls --prefix node --omit=dev
    start: NODE_ENV=production exec node --max-old-space-size=512 node/src/main.ts
    source: [node/src/app.ts, node/src/store.ts, node/src/downstream.ts]
  python:
    label: Python
    about: FastAPI on uvicorn, with asyncpg and aiohttp.
    baseline: go
    tools: [python, uv]
    build: uv pip sync -q --python python3 --compile-bytecode --target python/target/site-packages python/requirements.txt
    versions: cat python/requirements.txt
    env: { PYTHONPATH: 'python:python/target/site-packages' }
    start: >-
      exec python3 -m uvicorn --host $LOADBEARING_HOST --port $PORT --workers $LOADBEARING_CPUS --backlog 4096
      --timeout-keep-alive 60 --no-access-log orders.app:app
    source: [python/orders/app.py, python/orders/store.py, python/orders/downstream.py]

scenarios:
  cold:
    label: a cold start
    about: A new process on its own CPUs, which gets 300 requests a second as soon as it has answered.
    cold: true
    shareProcesses: false
    load: { rate: [300], arrivals: poisson }
    windowS: 45
    smoke: { level: 40 }
  everyday:
    label: an everyday load
    about: 300 requests a second, at random times.
    load: { rate: [300], arrivals: poisson }
    smoke: { level: 40 }
  busy:
    label: a busy load
    about: 1,000 requests a second, at random times.
    load: { rate: [1000], arrivals: poisson }
    windowS: 15
    flameGraph: true
    smoke: { level: 40 }
  slow-downstream:
    label: a slow dependency
    about: 300 requests a second, while the pricing service takes 1 s for 8 s and then recovers.
    load: { rate: [300], arrivals: poisson }
    windowS: 12
    drainS: 10
    events:
      - { atS: 1, about: Pricing slows to 1 s, post: { service: pricing, path: /mean-ms/1000 } }
      - { atS: 9, about: Pricing recovers, post: { service: pricing, path: /mean-ms/60 } }
    smoke: { level: 40 }
  capacity:
    label: a rising load
    about: The highest rate with p99 under 300 ms and under 0.1% failures.
    load:
      capacity: { require: [p99<300ms, errors<0.1%], from: 500, upTo: 16000 }
      arrivals: poisson
    windowS: 4
    smoke: { level: 40 }

ranking:
  baseline: go
  columns:
    - { title: CPU for a request, scenario: busy, metric: cpu_us_per_op }
    - { title: Memory, scenario: busy, metric: rss_mb }
    - { title: Capacity, scenario: capacity, metric: capacity_rps }
    - { title: Everyday p99, scenario: everyday, metric: p99_ms }
    - { title: Start-up time, scenario: cold, metric: first_reply_s }
    - {
        title: Unrelated reads beside a slow dependency,
        scenario: slow-downstream,
        metric: get_product_goodput_rps,
      }

claims:
  users-cannot-tell:
    label: A Python service answers as quickly as a Go one
    statement: At a load that both can carry, a service that mostly waits has the same p99 in Python as in Go.
    scenario: everyday
    tests: [{ subject: python, equals: go, metric: p99_ms }]
    controls:
      - {
          name: product,
          role: context,
          about: For the request that makes no call,
          metric: get_product_p99_ms,
        }
  go-is-cheaper-than-java:
    label: Go needs less CPU than Spring
    statement: Go needs less CPU for a request than Spring MVC on virtual threads.
    scenario: busy
    tests: [{ subject: go, beats: mvc-virtual, metric: cpu_us_per_op }]
  go-needs-a-fifth-of-the-memory:
    label: Go needs under a fifth of Spring's memory
    statement: Where each may use 512 MB of heap, Go has under a fifth of the resident memory of Spring MVC.
    scenario: busy
    tests: [{ subject: go, against: mvc-virtual, over: 5, metric: rss_mb }]
  rust-is-cheaper-than-go:
    label: Rust needs less CPU than Go
    statement: Rust on actix-web needs less CPU for a request than Go.
    scenario: busy
    tests: [{ subject: actix, beats: go, metric: cpu_us_per_op }]
  quarkus-doubles-spring:
    label: Quarkus halves Spring's CPU
    statement: Quarkus needs under half of Spring MVC's CPU for a request.
    scenario: busy
    tests: [{ subject: quarkus, against: mvc-virtual, over: 2, metric: cpu_us_per_op }]
  quarkus-starts-twice-as-fast:
    label: Quarkus starts twice as fast as Spring
    statement: Quarkus gives its first reply in under half the time that Spring MVC takes.
    scenario: cold
    tests: [{ subject: quarkus, against: mvc-virtual, over: 2, metric: first_reply_s }]
    controls: [{ name: full-speed, role: context, about: In time to full speed, metric: full_speed_s }]
  node-keeps-up-with-java:
    label: Node has at least the capacity of Spring MVC
    statement: On one CPU, Node has at least 90% of the capacity of Spring MVC.
    scenario: capacity
    tests: [{ subject: node, against: mvc-virtual, over: 0.9 }]
  python-costs-three-times-as-much:
    label: Python needs over three times Go's CPU
    statement: Python needs over three times Go's CPU for a request.
    scenario: busy
    tests: [{ subject: go, against: python, over: 3, metric: cpu_us_per_op }]
