# yaml-language-server: $schema=../experiment.schema.json
title: gRPC against HTTP
question: When gRPC is faster, is it the protocol, the server or the database driver?
original:
  author: sushistack
  title: a note on gRPC and HTTP/1.1 under load
  url: https://github.com/sushistack/obsidian.vault
  date: August 2024
  hardware: a laptop calling two servers on a shared database, with Spring Boot 2.7 and 3.3

shareProcesses: true

services:
  db: { mariadb: { init: schema.sql } }

defaults:
  jvm: { heapMb: 384 }
  services: { db: {} }
  # A request's wait for a database connection runs on while its server is frozen.
  env: { MEMBERS_POOL_WAIT_MS: '600000' }
  request: { expect: { status: 200 } }
  requests:
    - { path: /members/10000007, expect: { body: '{"id":"member-7"}' } }
    - { path: /members/10000412, expect: { body: '{"id":"member-412"}' } }
    - { path: /members/10000958, expect: { body: '{"id":"member-958"}' } }

variants:
  tomcat-http1:
    label: Tomcat with JPA
    about: Spring MVC on 200 Tomcat threads, with JPA. The client keeps up to 500 connections.
    maven: tomcat
    client: { connections: 500 }
    source:
      [tomcat/src/main/java/members/tomcat/Routes.java, &jpa common/src/main/java/members/jpa/JpaMembers.java]
  netty-http1:
    label: Netty over HTTP/1.1
    about: WebFlux on Netty, with the same JPA on 13 threads.
    role: original
    from: tomcat-http1
    maven: netty
    source:
      - netty/src/main/java/members/netty/Routes.java
      - &offloaded common/src/main/java/members/jpa/OffloadedMembers.java
      - *jpa
  netty-h2c:
    label: Netty over HTTP/2
    about: The same app and JSON, over one HTTP/2 connection.
    role: control
    from: netty-http1
    env: { SERVER_HTTP2_ENABLED: 'true' }
    client: { protocol: h2c, connections: 1 }
  grpc-jdbc:
    label: gRPC with JPA
    about: Spring gRPC on Netty over one connection, with the same JPA on 13 threads.
    maven: grpc-jdbc
    client: { protocol: grpc }
    request: { path: /members.Members/Find }
    # The same three numbers and ids, in protobuf.
    requests:
      - { bodyHex: '0a083130303030303037', expect: { bodyHex: '0a086d656d6265722d37' } }
      - { bodyHex: '0a083130303030343132', expect: { bodyHex: '0a0a6d656d6265722d343132' } }
      - { bodyHex: '0a083130303030393538', expect: { bodyHex: '0a0a6d656d6265722d393538' } }
    source: [&service common/src/main/java/members/grpc/MemberService.java, *offloaded, *jpa]
  grpc-r2dbc:
    label: gRPC with R2DBC
    about: The same gRPC service, with R2DBC.
    role: original
    from: grpc-jdbc
    maven: grpc-r2dbc
    source: [*service, grpc-r2dbc/src/main/java/members/r2dbc/ReactiveMembers.java]

  tomcat-virtual:
    label: Tomcat on virtual threads
    about: As tomcat-http1, on virtual threads.
    role: control
    from: tomcat-http1
    args: [--spring.threads.virtual.enabled=true]
  tomcat-13-threads:
    label: Tomcat with 13 threads and kept connections
    about: As tomcat-http1, with as few threads as Netty gives JPA, and no closing of a connection after 100 requests.
    role: control
    from: tomcat-http1
    args: [--server.tomcat.threads.max=13, --server.tomcat.max-keep-alive-requests=-1]
  tomcat-default-client:
    label: Tomcat with the default client
    about: As tomcat-http1, with the pool that WebClient has by default, which is 500 connections too.
    role: original
    from: tomcat-http1
  tomcat-no-reuse:
    label: Tomcat with no connection reuse
    about: As tomcat-http1, with a new connection for every request.
    role: control
    from: tomcat-http1
    client: { reuse: false }
  tomcat-pool-20:
    label: Tomcat with 20 database connections
    about: As tomcat-http1, with 20 database connections in place of 13.
    role: control
    from: tomcat-http1
    args: [--members.pool-size=20]
  netty-one-connection:
    label: Netty over one HTTP/1.1 connection
    about: As netty-http1, over one HTTP/1.1 connection.
    role: control
    from: netty-http1
    client: { connections: 1 }
  grpc-default-executor:
    label: gRPC on its default executor
    about: As grpc-jdbc, with calls handed to gRPC's default thread pool and not run on the event loop.
    role: control
    from: grpc-jdbc
    args: [--spring.profiles.active=default-executor]
    source: [common/src/main/java/members/grpc/GrpcSetup.java]

# Variants that are compared must have served the same load before, or they are started anew. So the first two
# scenarios repeat the same variants.
scenarios:
  burst:
    label: bursts of lookups
    about: Looking up a member's id, in 100 bursts that are 10 ms apart.
    # A train costs a second or two, and a fresh process half a minute.
    load: { burst: [10, 30, 50, 100], everyMs: 10, bursts: 100, trains: 6 }
    quick: { levels: [100] }
    variants:
      tomcat-http1: &repeated { repeated: true }
      netty-http1: *repeated
      netty-h2c: *repeated
      grpc-jdbc: *repeated
      grpc-r2dbc: *repeated
      tomcat-13-threads: *repeated
      grpc-default-executor: *repeated
      tomcat-virtual: &largest { levels: [100] }
      tomcat-pool-20: *largest
  # At full load, the database and the generator run out of CPU before a gRPC server does. Here nothing does.
  steady:
    label: a steady load
    about: The same lookup 2,500 times a second, at random times, which every server keeps up with.
    load: { rate: [2500], arrivals: poisson }
    windowS: 5
    smoke: { level: 40 }
    repeated: true
    flameGraph: true
    variants:
      [tomcat-http1, netty-http1, netty-h2c, grpc-jdbc, grpc-r2dbc, tomcat-13-threads, grpc-default-executor]
  saturation:
    label: full load
    about: The same lookup, as fast as the server answers.
    load: { users: [500] }
    bound: cpu
    smoke: { level: 10 }
    variants:
      - tomcat-http1
      - netty-http1
      - netty-h2c
      - grpc-jdbc
      - grpc-r2dbc
      - tomcat-13-threads
      - tomcat-virtual
      - tomcat-pool-20
      - grpc-default-executor
  slow-query:
    label: a slow query
    about: A lookup that takes 20 ms in the database.
    load: { users: [100] }
    bound: wait
    windowS: 5
    ceiling: { workers: 13, heldMs: 20 }
    variants:
      tomcat-http1: &slow-http
        requests:
          - { path: /members/20000007, expect: { body: '{"id":"slow-7"}' } }
          - { path: /members/20000412, expect: { body: '{"id":"slow-412"}' } }
          - { path: /members/20000958, expect: { body: '{"id":"slow-958"}' } }
        warmup: { request: { path: /members/10000007, expect: { contains: member-7 } } }
      netty-http1: *slow-http
      grpc-jdbc: &slow-grpc
        requests:
          - { bodyHex: '0a083230303030303037', expect: { bodyHex: '0a06736c6f772d37' } }
          - { bodyHex: '0a083230303030343132', expect: { bodyHex: '0a08736c6f772d343132' } }
          - { bodyHex: '0a083230303030393538', expect: { bodyHex: '0a08736c6f772d393538' } }
        warmup: { request: { bodyHex: '0a083130303030303037', expect: { contains: member-7 } } }
      grpc-r2dbc: *slow-grpc
      tomcat-pool-20: { <<: *slow-http, ceiling: { workers: 20, heldMs: 20 } }
  one-slow-call:
    label: one slow call in ten
    about: Quick lookups, of which every tenth takes 20 ms in the database.
    load: { rate: [250] }
    windowS: 5
    requests:
      - { path: /members/20000007, expect: { body: '{"id":"slow-7"}' } }
      - &quick { path: /members/10000007, expect: { body: '{"id":"member-7"}' } }
      - *quick
      - *quick
      - *quick
      - *quick
      - *quick
      - *quick
      - *quick
      - *quick
    warmup: { request: { path: /members/10000007, expect: { contains: member-7 } } }
    variants: [netty-one-connection, netty-h2c, netty-http1]
  client-pool:
    label: bursts from different clients
    about: Bursts of 100 to Tomcat, from clients that differ in their pool of connections.
    load: { burst: [100], everyMs: 10, bursts: 100, trains: 6 }
    smoke: { level: 10 }
    variants: [tomcat-http1, tomcat-default-client, tomcat-no-reuse]
  two-instances:
    label: two servers
    about: Bursts of 100, shared between two servers with a pool of 13 each.
    load: { burst: [100], everyMs: 10, bursts: 100, trains: 3 }
    instances: 2
    warmup: { maxS: 240 }
    smoke: { level: 10 }
    variants: [tomcat-http1, netty-http1, grpc-jdbc, grpc-r2dbc]

claims:
  grpc-beats-tomcat:
    label: gRPC beats Tomcat in small bursts
    statement: In small bursts, gRPC with R2DBC answers sooner than Tomcat with JPA.
    original: A mean of 31 ms against 527 ms in bursts of 10.
    scenario: burst
    metric: mean_ms
    tests: [{ name: small-bursts, subject: grpc-r2dbc, beats: tomcat-http1, load: 10 }]
  grpc-takes-larger-bursts:
    label: gRPC beats Tomcat in large bursts
    statement: In bursts of 100, gRPC with R2DBC answers sooner than Tomcat with JPA.
    original: A mean of 608 ms against 4,926 ms.
    scenario: burst
    metric: mean_ms
    tests: [{ name: large-bursts, subject: grpc-r2dbc, beats: tomcat-http1, load: 100 }]
    # The four steps from one to the other, whose ratios multiply to the whole.
    controls:
      - { name: server, role: context, about: The server, replace: { grpc-r2dbc: netty-http1 } }
      - {
          name: http2,
          role: context,
          about: HTTP/2,
          replace: { grpc-r2dbc: netty-h2c, tomcat-http1: netty-http1 },
        }
      - {
          name: grpc-stack,
          role: context,
          about: The gRPC stack,
          replace: { grpc-r2dbc: grpc-jdbc, tomcat-http1: netty-h2c },
        }
      - { name: driver, role: context, about: The driver, replace: { tomcat-http1: grpc-jdbc } }
      # Past a server's capacity its latency is a backlog, so this gives the size of the lead.
      - {
          name: capacity,
          role: context,
          about: In capacity,
          scenario: saturation,
          load: 500,
          metric: throughput_rps,
        }
  client-pool-changes-nothing:
    label: A pool of 500 connections equals WebClient’s default
    statement: Giving the client a pool of 500 connections changes nothing against its default, which is such a pool already.
    original: 11,103 ms in all with a pool of 500, against 12,057 ms with the client's default.
    scenario: client-pool
    metric: train_ms
    tests: [{ subject: tomcat-http1, equals: tomcat-default-client }]
    controls:
      - {
          name: no-reuse,
          role: context,
          about: Against no pool at all,
          replace: { tomcat-default-client: tomcat-no-reuse },
        }
  jdbc-is-as-good:
    label: Behind gRPC, JPA is at least as good as R2DBC
    statement: Behind gRPC, JPA on its own threads is about as fast as R2DBC. It needs at most a ninth more CPU for a request.
    original: 2,443 ms in all against 2,350 ms, and 2,104 ms when it was measured again.
    tests:
      - {
          name: cpu,
          subject: grpc-jdbc,
          against: grpc-r2dbc,
          over: 0.9,
          scenario: steady,
          metric: cpu_us_per_op,
        }
    controls:
      - { name: bursts, role: context, about: In bursts of 100, scenario: burst, load: 100, metric: train_ms }
      - &at-full-load {
          name: capacity,
          role: context,
          about: At full load,
          scenario: saturation,
          load: 500,
          metric: throughput_rps,
        }
  grpc-is-fastest:
    label: gRPC beats HTTP/1.1, thanks to HTTP/2
    statement: Thanks to HTTP/2, gRPC is faster than HTTP/1.1 on the same Netty and JPA. It needs less CPU for a request.
    original: A mean of 724 ms against 2,352 ms in bursts of 100.
    tests: [{ name: cpu, subject: grpc-jdbc, beats: netty-http1, scenario: steady, metric: cpu_us_per_op }]
    controls:
      - &both-on-http2 {
          name: both-on-http2,
          role: confirms,
          about: With HTTP/2 on both sides,
          replace: { netty-http1: netty-h2c },
        }
      - {
          name: default-executor,
          role: context,
          about: With gRPC's default executor,
          replace: { grpc-jdbc: grpc-default-executor },
        }
      - { name: bursts, role: context, about: In bursts of 100, scenario: burst, load: 100, metric: mean_ms }
      - *at-full-load
  server-matters-more:
    label: Leaving Tomcat gains more than adopting HTTP/2
    statement: In capacity, going from Tomcat to Netty gains more than going from HTTP/1.1 to HTTP/2.
    original: Its conclusion. Its total times agree in bursts of 50, and disagree in bursts of 100.
    scenario: saturation
    tests:
      - { subject: { gain: netty-http1, from: tomcat-http1 }, beats: { gain: netty-h2c, from: netty-http1 } }
    controls:
      - {
          name: few-threads,
          role: rival,
          about: With 13 threads and kept connections on Tomcat,
          replace: { tomcat-http1: tomcat-13-threads },
        }
      - {
          name: tuned-server,
          role: context,
          about: 'The server, against that Tomcat',
          tests: [{ subject: netty-http1, beats: tomcat-13-threads }],
        }
      - { name: to-grpc, role: context, about: Against going on to gRPC, replace: { netty-h2c: grpc-jdbc } }
      - {
          name: bursts-of-50,
          role: context,
          about: In bursts of 50,
          scenario: burst,
          load: 50,
          metric: train_ms,
        }
      - {
          name: bursts-of-100,
          role: context,
          about: In bursts of 100,
          scenario: burst,
          load: 100,
          metric: train_ms,
        }
      - {
          name: server,
          role: context,
          about: The server,
          tests: [{ subject: netty-http1, beats: tomcat-http1 }],
        }
      - { name: http2, role: context, about: HTTP/2, tests: [{ subject: netty-h2c, beats: netty-http1 }] }
      - {
          name: grpc-stack,
          role: context,
          about: The gRPC stack,
          tests: [{ subject: grpc-jdbc, beats: netty-h2c }],
        }
      - { name: driver, role: context, about: The driver, tests: [{ subject: grpc-r2dbc, beats: grpc-jdbc }] }
      - {
          name: all-four,
          role: context,
          about: All four steps,
          tests: [{ subject: grpc-r2dbc, beats: tomcat-http1 }],
        }
  http2-uses-less-network:
    label: gRPC needs fewer sockets and bytes than HTTP/1.1
    statement: gRPC opens fewer sockets and sends fewer bytes than HTTP/1.1, thanks to HTTP/2.
    original: Reasoned, without a figure.
    scenario: burst
    load: 100
    tests:
      - { subject: grpc-jdbc, beats: netty-http1, metric: sockets_opened }
      - { subject: grpc-jdbc, beats: netty-http1, metric: bytes_per_op }
    controls: [*both-on-http2]
  http2-has-no-head-of-line:
    label: On HTTP/2, quick calls overtake a slow one
    statement: On one connection, a slow call holds up the quick ones behind it over HTTP/1.1, and not over HTTP/2.
    original: Reasoned, without a figure.
    scenario: one-slow-call
    # The median request is a quick one. The mean is mostly the slow call's own time.
    metric: p50_ms
    tests: [{ subject: netty-h2c, beats: netty-one-connection }]
    controls:
      - {
          name: pool,
          role: confirms,
          about: With a pool of HTTP/1.1 connections,
          replace: { netty-one-connection: netty-http1 },
        }
  slow-queries-level-it:
    label: Behind a slow query, gRPC equals Tomcat
    statement: With a slow query, gRPC on Netty serves no more than Tomcat does.
    original: A caution, without a figure.
    scenario: slow-query
    tests: [{ subject: grpc-jdbc, equals: tomcat-http1 }]
