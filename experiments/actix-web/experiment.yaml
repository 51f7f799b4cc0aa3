# yaml-language-server: $schema=../experiment.schema.json
title: 'actix-web: blocking, actors and gRPC clients'
question: What does a handler pay for blocking, for asking an actor, and for sharing one gRPC client?
original:
  author: x1-
  title: actix_web_benchmark
  url: https://github.com/x1-/actix_web_benchmark
  date: September 2018
  hardware: a 4-vCPU cloud VM with 15 GB, running actix-web 0.7 under tsung

services:
  backend: { cargo: actix-web-study/actix-backend }

defaults:
  cargo: actix-web-study/actix-server
  readyPath: /health
  request: { expect: { status: 200, body: ok } }
  client: { connections: 4096 }

variants:
  health:
    label: an empty handler
    about: Answers with a fixed string.
    source: [src/routes/health.rs]
    request: { path: /health }
  health-many-workers:
    label: an empty handler on 2,048 workers
    about: The fixed string, with 2,048 workers. The original ran thousands for every route.
    role: control
    from: health
    # actix-web allows 512 workers a server, so four servers share the port.
    env: &many-workers { SERVERS: 4, WORKERS: 512 }
  count:
    label: a shared counter
    about: Increments one shared atomic counter.
    source: [src/routes/count.rs]
    request: { path: /count, expect: { contains: count= } }
  send-nowait:
    label: sending without waiting
    about: Sends a message to an actor that needs 100 ms for each, and answers without waiting.
    source: [src/routes/send_nowait.rs, src/actors.rs]
    request: { path: /send_nowait }
    metricsPath: /metrics

  sleep:
    label: blocking one of 2,048 workers
    about: Blocks its worker for 100 ms, with 2,048 workers.
    source: [src/routes/sleep.rs]
    request: { path: /sleep }
    env: *many-workers
    ceiling: { workers: 2048, heldMs: 100 }
  f-sleep:
    label: blocking inside a future
    about: Blocks its worker for 100 ms inside a future, with 2,048 workers.
    source: [src/routes/f_sleep.rs]
    request: { path: /f_sleep }
    env: *many-workers
    ceiling: { workers: 2048, heldMs: 100 }
  sleep-default-workers:
    label: blocking a default worker
    about: Blocks its worker for 100 ms, with the default of one worker per CPU.
    role: control
    source: [src/routes/sleep.rs]
    request: { path: /sleep }
    ceiling: { workersPerCpu: 1, heldMs: 100 }
  sleep-timer:
    label: awaiting a timer
    about: Awaits a 100 ms timer, with default workers.
    role: control
    source: [src/routes/sleep_timer.rs]
    request: { path: /sleep_timer }
  sleep-pool:
    label: sleeping on the blocking pool
    about: Sleeps for 100 ms on the blocking pool, with default workers.
    role: control
    source: [src/routes/sleep_pool.rs]
    request: { path: /sleep_pool }
    ceiling: { workers: 512, heldMs: 100 }

  send-wait:
    label: blocking on an actor
    about: Blocks its worker until an actor replies, with 2,048 workers. The actor sleeps 100 ms per message.
    source: [src/routes/send_wait.rs, src/actors.rs]
    request: { path: /send_wait }
    env: *many-workers
    ceiling: { workers: 1, heldMs: 100 }
  fsend-wait:
    label: awaiting an actor
    about: Awaits the same actor's reply, with default workers.
    source: [src/routes/fsend_wait.rs, src/actors.rs]
    request: { path: /fsend_wait }
    ceiling: { workers: 1, heldMs: 100 }
  send-wait-async-actor:
    label: blocking on an async actor
    about: As send-wait, but the actor waits on a timer and takes the next message meanwhile.
    role: control
    from: send-wait
    env: { ACTOR: async }
    ceiling: { workers: 2048, heldMs: 100 }
  fsend-wait-async-actor:
    label: awaiting an async actor
    about: As fsend-wait, but the actor waits on a timer and takes the next message meanwhile.
    role: control
    from: fsend-wait
    env: { ACTOR: async }
    ceiling: null

  grpc-wait:
    label: blocking on a shared client
    about: Blocks its worker on a gRPC call over one shared client, with 2,048 workers.
    source: [src/routes/grpc_wait.rs]
    request: { path: /grpc_wait }
    env: *many-workers
  fgrpc-wait:
    label: awaiting a shared client
    about: Awaits a gRPC call over one shared client, with default workers.
    source: [src/routes/fgrpc_wait.rs]
    request: { path: /fgrpc_wait }
  grpc-per:
    label: a new client for each request
    about: Opens a new gRPC client for each request and awaits the call, with default workers.
    source: [src/routes/grpc_per.rs]
    request: { path: /grpc_per }
  grpc-wait-default-workers:
    label: blocking a default worker on a call
    about: As grpc-wait, with the default of one worker per CPU.
    role: control
    source: [src/routes/grpc_wait.rs]
    request: { path: /grpc_wait }
    # The mean of a log-normal delay with median 7 ms and sigma 0.5 is 7.93 ms.
    ceiling: { workersPerCpu: 1, heldMs: 7.93 }
  grpc-pool:
    label: a pool of 8 clients
    about: Awaits a gRPC call over a pool of 8 shared clients.
    role: control
    source: [src/routes/grpc_pool.rs]
    request: { path: /grpc_pool }
  fgrpc-wait-limited:
    label: a shared client on a limited backend
    about: As fgrpc-wait, against a backend that serves 4 calls at once per connection.
    role: control
    from: fgrpc-wait
    services: &limited-backend { backend: { env: { CALLS_PER_CONNECTION: 4 } } }
    ceiling: { workers: 4, heldMs: 7.93 }
  grpc-per-limited:
    label: new clients on a limited backend
    about: As grpc-per, against the limited backend.
    role: control
    from: grpc-per
    services: *limited-backend
  grpc-pool-limited:
    label: a pool of clients on a limited backend
    about: As grpc-pool, against the limited backend.
    role: control
    from: grpc-pool
    services: *limited-backend
    ceiling: { workers: 32, heldMs: 7.93 }

scenarios:
  fast:
    label: instant replies
    about: Handlers that answer at once, at the original's rates, and the fixed string on up to its limit.
    load: { rate: [1000, 5000, 10000, 12000, 14000], arrivals: poisson }
    windowS: 3
    settleS: 0.5
    variants:
      health: { levels: [1000, 5000, 10000, 12000, 14000, 25000, 50000, 75000, 100000, 150000] }
      health-many-workers: { levels: [10000, 14000] }
      count:
      send-nowait:
  sleep:
    label: a wait of 100 ms
    about: Handlers that wait 100 ms.
    load: { rate: [1000, 5000, 10000, 12000, 14000], arrivals: poisson }
    windowS: 2
    settleS: 0.5
    variants:
      sleep:
      f-sleep:
      sleep-default-workers: { levels: [1000, 5000] }
      sleep-timer:
      sleep-pool: { levels: [1000, 5000, 10000] }
  shared-workers:
    label: a few busy clients
    about: A few connections, each sending its next request as the last one ends, to a server with default workers.
    load: { users: [2, 4, 8] }
    bound: wait
    windowS: 4
    variants: [sleep-default-workers, sleep-timer]
  actor:
    label: asking an actor
    about: Handlers that wait for an actor, at half, all and twice what a blocking actor can do.
    load: { rate: [5, 10, 20], arrivals: poisson }
    bound: wait
    windowS: 10
    drainS: 4
    variants:
      sleep: { levels: [10] }
      send-wait:
      fsend-wait:
      send-wait-async-actor: { levels: [10, 20] }
      fsend-wait-async-actor: { levels: [10, 20] }
  grpc:
    label: calling a gRPC backend
    about: Handlers that call a gRPC backend, whose delay is log-normal with a median of 7 ms.
    load: { rate: [200, 400, 500, 800, 1000, 1200], arrivals: poisson }
    windowS: 4
    settleS: 0.5
    services: { backend: {} }
    request: { expect: { body: hello loadbearing } }
    variants:
      grpc-wait:
      fgrpc-wait:
      grpc-per:
      grpc-wait-default-workers: { levels: [200, 400, 1000] }
      grpc-pool: { levels: [400, 1000] }
      fgrpc-wait-limited: { levels: [200, 400, 500, 1000] }
      grpc-per-limited: { levels: [400, 1000] }
      grpc-pool-limited: { levels: [400, 1000] }

metrics:
  messages_completed_rps:
    { about: Messages completed, unit: msg/s, better: higher, counter: messages_completed }
  messages_dropped_rps: { about: Messages dropped, unit: msg/s, better: lower, counter: messages_dropped }
  backlog_messages: { about: Messages waiting, unit: '', better: lower, gauge: backlog }

# Below capacity, throughput only repeats the offered rate, so the claims test mean latency, as the original did.
claims:
  sub-millisecond-to-10k:
    label: An empty actix handler answers in under 1 ms
    statement: A handler that does nothing answers in under a millisecond at up to 10,000 requests a second.
    original: 0.891 ms at 10,000/s.
    scenario: fast
    metric: mean_ms
    tests:
      - { subject: health, load: 10000, under: 1 }
  limit-near-12k:
    label: actix-web tops out near 12,000 requests a second
    statement: On this hardware, the server reaches its limit near 12,000 requests a second, and is overloaded at 14,000.
    original: 8.89 ms at 12,000/s and 100 ms at 14,000/s, said only of its own VM. Asked for 14,000/s, tsung sent about 10,400.
    scenario: fast
    metric: mean_ms
    tests:
      - { subject: health, load: 14000, over: 10 }
    controls:
      - {
          name: many-workers,
          role: context,
          about: 'With 2,048 workers',
          replace: { health: health-many-workers },
        }
  sleep-keeps-up:
    label: With 2,048 workers, blocking handlers keep up
    statement: With 2,048 workers, a handler that blocks for 100 ms still answers in about 100 ms at thousands of requests a second.
    original: 100 ms at 1,000/s, 5,000/s and 10,000/s.
    scenario: sleep
    metric: mean_ms
    tests:
      - { subject: sleep, load: 1000, under: 110 }
      - { subject: sleep, load: 5000, under: 110 }
    controls:
      - { role: context, about: 'At 10,000/s', load: 10000 }
      - { role: context, about: With default workers, replace: { sleep: sleep-default-workers } }
      - { role: context, about: With a timer and default workers, replace: { sleep: sleep-timer } }
      - { role: context, about: On the blocking pool, replace: { sleep: sleep-pool } }
  future-sleep-is-the-same:
    label: A sleep inside a future still blocks its worker
    statement: Wrapping the blocking sleep in a future changes nothing.
    original: 100 ms for both at 1,000/s.
    scenario: sleep
    metric: mean_ms
    tests:
      - { subject: f-sleep, equals: sleep, load: 1000 }
  atomic-is-free:
    label: An uncontended atomic counter costs nothing
    statement: With no more than two CPUs to contend for it, a shared atomic counter adds no cost worth noticing.
    original: 0.883 ms against 0.891 ms at 10,000/s. It did not report CPU.
    scenario: fast
    tests:
      - { subject: count, equals: health, load: 10000, metric: cpu_us_per_op }
  awaiting-an-actor-is-slow:
    label: Waiting for an actor’s reply is slow
    statement: With as many requests as the actor can serve, waiting for its reply is far slower than doing the same wait in the handler.
    original: 2,630 ms blocking and 3,150 ms awaiting at 10/s, against 100 ms for a plain sleep.
    scenario: actor
    metric: mean_ms
    load: 10
    tests:
      - { name: send-wait, subject: sleep, beats: send-wait }
      - { name: fsend-wait, subject: sleep, beats: fsend-wait }
    controls:
      - name: async-actor
        role: rival
        about: With an actor that waits without blocking
        replace: { send-wait: send-wait-async-actor, fsend-wait: fsend-wait-async-actor }
  not-waiting-is-fast:
    label: Sending to an actor without waiting is fast
    statement: Sending to the actor without waiting is as quick as a handler that does nothing.
    original: 0.948 ms at 10,000/s.
    scenario: fast
    metric: mean_ms
    tests:
      - { subject: send-nowait, load: 10000, under: 1 }
    controls:
      - {
          name: completed,
          role: context,
          about: What the actor got done meanwhile,
          metric: messages_completed_rps,
        }
  async-grpc-is-no-better:
    label: Awaiting a gRPC call is no faster than blocking
    statement: Awaiting a gRPC call is no better than blocking one of 2,048 workers on it.
    original: 71.44 ms awaiting against 66.47 ms blocking at 400/s; 15.5 s against 16.2 s at 1,000/s.
    scenario: grpc
    metric: mean_ms
    tests:
      - { subject: fgrpc-wait, equals: grpc-wait, load: 400 }
      - { subject: fgrpc-wait, equals: grpc-wait, load: 1000 }
    controls:
      - { role: context, about: With default workers, replace: { grpc-wait: grpc-wait-default-workers } }
  client-per-request-wins:
    label: A new gRPC client per request beats a shared one
    statement: A new gRPC client for each request is far faster than one shared client.
    original: 43.71 ms against 15,530 ms at 1,000/s.
    scenario: grpc
    metric: mean_ms
    load: 1000
    tests:
      - { subject: grpc-per, beats: fgrpc-wait }
    controls:
      - name: limited-backend
        role: context
        about: With a backend that limits each connection
        replace: { grpc-per: grpc-per-limited, fgrpc-wait: fgrpc-wait-limited }
      - { role: context, about: Against a pool of clients, replace: { fgrpc-wait: grpc-pool } }
      - role: context
        about: Against a pool of clients, with the limited backend
        replace: { grpc-per: grpc-per-limited, fgrpc-wait: grpc-pool-limited }
