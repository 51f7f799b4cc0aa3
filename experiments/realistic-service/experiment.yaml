# yaml-language-server: $schema=../experiment.schema.json
title: A service like yours
question: >-
  My service checks a token, queries PostgreSQL and calls two other services. Should it run on threads, virtual
  threads, WebFlux or coroutines, and what would Rust buy?

shareProcesses: true

services:
  db:
    postgres: { init: contract/schema.sql, extensions: [pg_stat_statements] }
    args:
      - --shared_preload_libraries=pg_stat_statements
      - --pg_stat_statements.track_utility=off
      # A shared disk stalls for 100 ms now and then, which fills any app's pool and hides what the apps do.
      - --synchronous_commit=off
      # The rest saves the CPU that the database shares with the generator.
      - --plan_cache_mode=force_generic_plan
      - --autovacuum=off
      - --checkpoint_timeout=1d
      - --max_wal_size=64GB
      - --full_page_writes=off
      - --update_process_title=off
  customers: { cargo: order-services, env: { MEAN_MS: '40' } }
  pricing: { cargo: order-services, env: { MEAN_MS: '60' } }

values:
  token: { command: node contract/tokens.mjs }
  forged: { command: node contract/tokens.mjs --forged }
  order: &key { random: { from: 1, to: 100000 } }
  first: *key
  second: *key
  third: *key
  reference: { uuid: true }

defaults:
  services: { db: {}, customers: {}, pricing: {} }
  # A few users who each wait 100 ms would leave the compiler with nothing to see.
  warmup: { users: 128, maxS: 240 }
  client: { connections: 4000, timeoutS: 10 }
  env: { PUBLIC_KEY_FILE: contract/public-key.pem, SQL_DIR: contract/sql }
  cpuCount: pinned
  contract: node contract/test.mjs
  check: node contract/count-work.mjs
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
  mvc-platform:
    label: 200 Tomcat threads
    about: Spring MVC on 200 Tomcat threads, with JdbcClient and RestClient.
    maven: mvc
    jvm: { heapMb: 768 }
    source:
      - &service mvc/src/main/java/orders/mvc/OrderService.java
      - mvc/src/main/java/orders/mvc/JdbcStore.java
      - mvc/src/main/java/orders/mvc/Downstream.java
      - mvc/src/main/resources/application.properties
  mvc-virtual:
    label: virtual threads
    about: The same app on virtual threads.
    from: mvc-platform
    args: [--spring.threads.virtual.enabled=true]
  webflux:
    label: WebFlux
    about: WebFlux, with R2DBC and WebClient.
    maven: webflux
    # From JDK 25 on, Netty does without Unsafe unless it is told otherwise.
    jvm: { heapMb: 768, flags: [-Dsun.misc.unsafe.memory.access=allow] }
    source:
      - webflux/src/main/java/orders/webflux/OrderService.java
      - webflux/src/main/java/orders/webflux/Store.java
      - webflux/src/main/java/orders/webflux/Downstream.java
  kotlin-coroutines:
    label: Kotlin coroutines
    about: The same stack as WebFlux, with Kotlin's suspend functions.
    from: webflux
    maven: coroutines
    source:
      - coroutines/src/main/kotlin/orders/coroutines/OrderService.kt
      - coroutines/src/main/kotlin/orders/coroutines/Store.kt
      - coroutines/src/main/kotlin/orders/coroutines/Downstream.kt
  actix:
    label: Rust on actix-web
    about: Rust on actix-web, with tokio-postgres and reqwest.
    cargo: realistic-service/orders
    source: [rust/src/routes.rs, rust/src/store.rs, rust/src/downstream.rs]

  mvc-2000-threads:
    label: 2,000 Tomcat threads
    about: As mvc-platform, with 2,000 threads.
    role: control
    from: mvc-platform
    args: [--server.tomcat.threads.max=2000]
  mvc-virtual-limited:
    label: virtual threads with one limit
    about: As mvc-virtual, but past 200 requests at once it answers 429.
    role: control
    from: mvc-virtual
    env: { SPRING_PROFILES_ACTIVE: limited }
    source:
      - &limits common/src/main/java/orders/Bulkheads.java
      - &overall mvc/src/main/java/orders/mvc/ConcurrencyLimit.java
  mvc-virtual-bulkhead:
    label: virtual threads with bulkheads
    about: As mvc-virtual-limited, and at most 150 calls at once to each other service.
    from: mvc-virtual
    env: &bulkheads { SPRING_PROFILES_ACTIVE: 'limited,bulkheads' }
    source: &mvcBulkheads [*limits, *overall, mvc/src/main/java/orders/mvc/LimitedDownstream.java]
  mvc-platform-bulkhead:
    label: Tomcat threads with bulkheads
    about: The same limits on Tomcat's threads. It has 250, so that 50 are free to refuse.
    role: control
    from: mvc-platform
    args: [--server.tomcat.threads.max=250]
    env: *bulkheads
    source: *mvcBulkheads
  webflux-bulkhead:
    label: WebFlux with bulkheads
    about: The same limits on WebFlux.
    role: control
    from: webflux
    env: *bulkheads
    source:
      - *limits
      - webflux/src/main/java/orders/webflux/ConcurrencyLimit.java
      - webflux/src/main/java/orders/webflux/LimitedDownstream.java
  mvc-virtual-big-heap:
    label: virtual threads with a 3 GB heap
    about: As mvc-virtual, with four times the heap.
    role: control
    from: mvc-virtual
    jvm: { heapMb: 3072 }
  mvc-virtual-holding:
    label: virtual threads that hold a connection
    about: As mvc-virtual, with one transaction around the calls, which holds a connection through them.
    role: control
    from: mvc-virtual
    env: { SPRING_PROFILES_ACTIVE: holding }
    source: [mvc/src/main/java/orders/mvc/HoldingOrderService.java, *service]
  mvc-virtual-jpa:
    label: virtual threads with JPA
    about: As mvc-virtual, with Spring Data JPA.
    role: control
    from: mvc-virtual
    maven: mvc-jpa
    contract: node contract/test.mjs --own-sql
    source: [mvc-jpa/src/main/java/orders/mvc/JpaStore.java]

# Variants that are compared must have served the same load before, or they are started anew. So the three kinds of day
# have the same variants, and the overload, which leaves some of them wrecked, comes last.
scenarios:
  many-users:
    label: 5,000 connected users
    about: 5,000 users, each with a connection, who think for 5 s on average. Together they ask 1,000 times a second.
    shareProcesses: false
    load: { users: [5000], thinkS: 5 }
    client: { connections: 5000 }
    # Long enough for every connection to have been used.
    settleS: 6
    snapshotPath: /memory
    flameGraph: true
    smoke: { level: 200 }
    variants: [mvc-platform, mvc-virtual, webflux, kotlin-coroutines, actix]
  capacity:
    label: a rising load
    about: The highest rate with p99 under 300 ms and under 0.1% failures.
    load:
      capacity: { require: [p99<300ms, errors<0.1%], from: 250, upTo: 16000 }
      arrivals: poisson
    windowS: 4
    smoke: { level: 40 }
    variants:
      mvc-platform: &repeated { repeated: true }
      mvc-virtual: {}
      webflux: {}
      kotlin-coroutines: *repeated
      actix: *repeated
      mvc-virtual-bulkhead: {}
      mvc-virtual-holding: {}
      mvc-virtual-jpa: {}
  slow-downstream:
    label: a slow dependency
    about: 500 requests a second, while the pricing service takes 1 s for 12 s and then recovers.
    load: { rate: [500], arrivals: poisson }
    windowS: 21
    drainS: 10
    events:
      - { atS: 2, about: Pricing slows to 1 s, post: { service: pricing, path: /mean-ms/1000 } }
      - { atS: 14, about: Pricing recovers, post: { service: pricing, path: /mean-ms/60 } }
    client: { timeoutS: 30 }
    smoke: { level: 40 }
    repeated: true
    variants:
      - mvc-platform
      - mvc-virtual
      - webflux
      - kotlin-coroutines
      - actix
      - mvc-virtual-limited
      - mvc-virtual-bulkhead
      - mvc-platform-bulkhead
      - webflux-bulkhead
      - mvc-virtual-big-heap
      - mvc-2000-threads
  everyday:
    label: an everyday load
    about: 500 requests a second, at random times.
    load: { rate: [500], arrivals: poisson }
    smoke: { level: 40 }
    repeated: true
    variants: &days
      - mvc-platform
      - mvc-virtual
      - webflux
      - kotlin-coroutines
      - actix
      - mvc-virtual-limited
      - mvc-virtual-bulkhead
      - mvc-platform-bulkhead
      - webflux-bulkhead
      - mvc-virtual-big-heap
  overload:
    label: an overload
    about: 1.5 times the capacity of virtual threads for 15 s, and then half of that capacity.
    load:
      rate: [1.5]
      timesCapacityOf: { scenario: capacity, variant: mvc-virtual }
      arrivals: poisson
    windowS: 30
    settleS: 0.1
    drainS: 10
    events: [{ atS: 15, about: The load falls to a third, rate: 0.5 }]
    smoke: { level: 40 }
    repeated: true
    variants: *days

metrics:
  live_mb: { about: Memory in use, unit: MB, better: lower, snapshot: liveMb }

claims:
  threads-are-enough:
    label: On an ordinary day, 200 threads match virtual ones
    statement: While far fewer than 200 requests are in flight, 200 platform threads answer as quickly as virtual threads.
    scenario: everyday
    tests: [{ subject: mvc-platform, equals: mvc-virtual, metric: p99_ms }]
    controls:
      # The mix's p99 is mostly the two calls, so it could hardly differ.
      - {
          name: product,
          role: context,
          about: For the request that makes no call,
          metric: get_product_p99_ms,
        }
  virtual-matches-webflux:
    label: Virtual threads have at least WebFlux’s capacity
    statement: Virtual threads have at least 90% of the capacity of WebFlux.
    scenario: capacity
    tests: [{ subject: mvc-virtual, against: webflux, over: 0.9 }]
    controls: [{ name: jpa, role: context, about: With JPA, replace: { mvc-virtual: mvc-virtual-jpa } }]
  coroutines-are-free:
    label: Kotlin coroutines cost the same CPU as WebFlux
    statement: Kotlin's coroutines cost the same CPU for a request as WebFlux's own operators.
    scenario: everyday
    tests: [{ subject: kotlin-coroutines, equals: webflux, metric: cpu_us_per_op }]
  webflux-needs-less-memory:
    label: WebFlux needs less memory than virtual threads
    statement: With 5,000 connected users, WebFlux needs less memory than virtual threads.
    scenario: many-users
    tests: [{ subject: webflux, beats: mvc-virtual, metric: live_mb }]
    controls:
      - { name: resident, role: context, about: In resident memory, metric: rss_mb }
      - { name: cpu, role: context, about: In CPU for a request, metric: cpu_us_per_op }
  slowness-spreads-on-threads:
    label: A slow dependency stalls a whole thread pool
    statement: When a dependency is slow, a thread pool fills up and delays the requests that do not use it. Virtual threads do not.
    scenario: slow-downstream
    tests: [{ subject: mvc-virtual, beats: mvc-platform, metric: get_product_p99_ms }]
    controls:
      # Two p99s of a few milliseconds differ by over 10% for any small reason, so they could never show that a
      # delay of seconds is gone. The count of replies that came in time can.
      - name: more-threads
        role: confirms
        about: With 2,000 threads
        metric: get_product_goodput_rps
        replace: { mvc-platform: mvc-2000-threads }
      - { name: in-time, role: context, about: In replies within 300 ms, metric: get_product_goodput_rps }
  a-limit-saves-overload:
    label: A limit on requests in flight helps in an overload
    statement: Under overload, virtual threads answer more requests within 300 ms if a limit turns the rest away.
    scenario: overload
    tests: [{ subject: mvc-virtual-limited, beats: mvc-virtual, metric: goodput_rps }]
    controls:
      - {
          name: big-heap,
          role: rival,
          about: With four times the heap,
          replace: { mvc-virtual: mvc-virtual-big-heap },
        }
  one-limit-is-enough:
    label: One overall limit contains a slow dependency
    statement: When a dependency is slow, one limit on all requests keeps 95% of those that do not use it in time.
    scenario: slow-downstream
    metric: get_product_goodput_rps
    tests: [{ subject: mvc-virtual-limited, against: mvc-virtual, over: 0.95 }]
  bulkheads-save-both-days:
    label: Bulkheads handle a slow dependency and an overload
    statement: >-
      With a limit for each dependency under the overall one, 95% of the requests that do not use a slow dependency
      stay in time, and an overload leaves at least 90% of the goodput that the overall limit alone would.
    tests:
      - {
          name: slow,
          scenario: slow-downstream,
          metric: get_product_goodput_rps,
          subject: mvc-virtual-bulkhead,
          against: mvc-virtual,
          over: 0.95,
        }
      - {
          name: overload,
          scenario: overload,
          metric: goodput_rps,
          subject: mvc-virtual-bulkhead,
          against: mvc-virtual-limited,
          over: 0.9,
        }
      - {
          name: no-limit,
          scenario: overload,
          metric: goodput_rps,
          subject: mvc-virtual-bulkhead,
          beats: mvc-virtual,
        }
  limits-matter-more-than-threads:
    label: With bulkheads, a thread pool matches virtual threads
    statement: With the same limits, Tomcat's threads have at least 90% of the goodput of virtual threads on both bad days.
    tests:
      - {
          name: slow,
          scenario: slow-downstream,
          metric: get_product_goodput_rps,
          subject: mvc-platform-bulkhead,
          against: mvc-virtual-bulkhead,
          over: 0.9,
        }
      - {
          name: overload,
          scenario: overload,
          metric: goodput_rps,
          subject: mvc-platform-bulkhead,
          against: mvc-virtual-bulkhead,
          over: 0.9,
        }
    controls:
      - {
          name: webflux,
          role: context,
          about: WebFlux with the same limits,
          replace: { mvc-platform-bulkhead: webflux-bulkhead },
        }
  a-held-connection-caps-it:
    label: Holding a connection through calls cuts capacity
    statement: Holding a database connection through remote calls cuts capacity to under a fifth, even on virtual threads.
    scenario: capacity
    tests: [{ subject: mvc-virtual, against: mvc-virtual-holding, over: 5 }]
  rust-halves-the-cpu:
    label: Rust needs under half of WebFlux’s CPU
    statement: Rust on actix-web needs under half of WebFlux's CPU for a request.
    scenario: everyday
    tests: [{ subject: actix, against: webflux, over: 2, metric: cpu_us_per_op }]
