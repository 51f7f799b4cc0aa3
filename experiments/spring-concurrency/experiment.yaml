# yaml-language-server: $schema=../experiment.schema.json
title: 'Spring: threads, virtual threads or WebFlux'
question: Which concurrency model suits my service, and when does R2DBC beat JDBC?
original:
  author: Gun2
  title: mvc-vs-webflux
  url: https://github.com/Gun2/mvc-vs-webflux
  date: November 2024
  hardware: three 2-vCPU cloud VMs for client, server and database, with Spring Boot 3.3 and JDK 21

# A JVM takes longer to warm than to measure, and the original also ran its scenarios against one process.
shareProcesses: true

services:
  # MariaDB's default, spelled out so that the run records it: every commit is flushed to disk.
  db: { mariadb: { init: schema.sql }, args: [--innodb-flush-log-at-trx-commit=1] }

defaults:
  # A near database has no relay: on two CPUs, its work on JPA's round trips would make the services the limit.
  services: { db: {} }
  request: { expect: { status: 200 } }

variants:
  mvc-platform:
    label: Tomcat’s threads with JPA
    about: Spring MVC on 200 Tomcat threads, with JPA.
    maven: mvc
    source:
      - &routes mvc/src/main/java/concurrency/mvc/Routes.java
      - &jpa common/src/main/java/concurrency/jpa/JpaNotes.java
  mvc-virtual:
    label: virtual threads with JPA
    about: The same app on virtual threads.
    role: original
    from: mvc-platform
    args: [--spring.threads.virtual.enabled=true]
  mvc-platform-jdbc:
    label: Tomcat’s threads with plain JDBC
    about: Spring MVC on 200 Tomcat threads, with JDBC in one round trip.
    from: mvc-platform
    env: { SPRING_PROFILES_ACTIVE: jdbc }
    source: [*routes, &jdbc common/src/main/java/concurrency/jdbc/JdbcNotes.java]
  mvc-virtual-jdbc:
    label: virtual threads with plain JDBC
    about: Spring MVC on virtual threads, with JDBC in one round trip.
    from: mvc-platform-jdbc
    args: [--spring.threads.virtual.enabled=true]
  webflux-jdbc:
    label: WebFlux with JPA on its event loops
    about: WebFlux, with JPA and all other work on its 4 event loops.
    maven: webflux-jdbc
    source:
      - &notes-on-loop common/src/main/java/concurrency/onloop/NotesOnLoop.java
      - &work-on-loop common/src/main/java/concurrency/onloop/WorkOnLoop.java
      - *jpa
  webflux-r2dbc:
    label: WebFlux with R2DBC
    about: WebFlux with R2DBC. It still counts and sleeps on its event loops.
    maven: webflux-r2dbc
    source: [webflux-r2dbc/src/main/java/concurrency/r2dbc/ReactiveNotes.java, *work-on-loop]
  webflux-offloaded:
    label: WebFlux with nothing slow on its loops
    about: WebFlux with nothing slow on its event loops, and JDBC in one round trip.
    role: alternative
    maven: webflux-offloaded
    source:
      - &notes-off-loop common/src/main/java/concurrency/offloop/NotesOffLoop.java
      - webflux-offloaded/src/main/java/concurrency/offloaded/WorkOffLoop.java
      - *jdbc
  webflux-jdbc-off-loop:
    label: WebFlux with JPA off its loops
    about: As webflux-jdbc, with JPA moved off the event loops.
    role: control
    from: webflux-jdbc
    args: [--spring.profiles.active=off-loop]
    source: [*notes-off-loop, *jpa]
  webflux-jdbc-one-trip:
    label: WebFlux with plain JDBC on its loops
    about: As webflux-jdbc, still on the event loops, but in one round trip.
    role: control
    from: webflux-jdbc
    args: [--spring.profiles.active=one-trip]
    source: [*notes-on-loop, *jdbc]
  mvc-500-threads:
    label: 500 Tomcat threads
    about: As mvc-platform, with 500 threads.
    role: control
    from: mvc-platform
    args: [--server.tomcat.threads.max=500]
  mvc-virtual-in-order:
    label: virtual threads, let in by arrival
    about: As mvc-virtual, with requests let through to the pool in the order of their arrival.
    role: control
    from: mvc-virtual
    env: { SPRING_PROFILES_ACTIVE: in-order }
    source: [mvc/src/main/java/concurrency/mvc/InOrder.java]

scenarios:
  db-read:
    label: reads from a near database
    about: One row by key, from a database on the same machine.
    <<: &busy
      load: { users: [50, 200, 400] }
      quick: { levels: [400] }
      original: { windowS: 10, levels: [50, 100, 150, 200, 250, 300, 350, 400, 450, 500] }
      bound: cpu
    requests: &reads
      - path: /notes/7
        expect: { body: '{"id":7,"title":"Title 7","body":"Body 7","createdAt":"2024-11-01T09:30:15"}' }
      - path: /notes/412
        expect: { body: '{"id":412,"title":"Title 412","body":"Body 412","createdAt":"2024-11-01T09:30:15"}' }
      - path: /notes/958
        expect: { body: '{"id":958,"title":"Title 958","body":"Body 958","createdAt":"2024-11-01T09:30:15"}' }
    variants:
      - mvc-platform
      - mvc-virtual
      - mvc-platform-jdbc
      - mvc-virtual-jdbc
      - webflux-jdbc
      - webflux-r2dbc
      - webflux-offloaded
  db-write:
    label: writes to a near database
    about: One insert of two short strings and a time, to a database on the same machine.
    # A full CPU serves as much to 50 users as to 400, so only db-read has a curve to show that.
    <<: &at-400
      <<: *busy
      load: { users: [400] }
      smoke: { level: 50 }
    request: &write
      path: /notes
      headers: { content-type: application/json }
      body: '{"title":"near","body":"A short note"}'
      expect: { status: 201, contains: '"body":"A short note"' }
    check: sh count-writes.sh near
    variants:
      - mvc-platform
      - mvc-virtual
      - mvc-platform-jdbc
      - mvc-virtual-jdbc
      - mvc-virtual-in-order
      - webflux-jdbc
      - webflux-r2dbc
      - webflux-offloaded

  light:
    label: trivial work
    about: Reversing a short string.
    <<: &work
      <<: *at-400
      labels: &without-database
        mvc-platform: Tomcat’s 200 threads
        mvc-virtual: virtual threads
        webflux-jdbc: WebFlux on its event loops (the JPA app)
        webflux-r2dbc: WebFlux on its event loops
      variants: [mvc-platform, mvc-virtual, webflux-jdbc, webflux-r2dbc, webflux-offloaded]
    request: { path: /reverse/loadbearing, expect: { body: gniraebdaol } }
  light-yield:
    label: light work that yields
    about: Counting the 25 primes up to 100, with Thread.yield() at each.
    <<: *work
    windowS: 5
    flameGraph: false
    request: { path: '/primes/100?yielding=true', expect: { body: '25' } }
  heavy:
    label: heavy computing
    about: Counting the 9,592 primes up to 100,000 by trial division.
    <<: &slow
      <<: *work
      # Threads that share a CPU fairly finish together, seconds apart, and a fixed window would count whole waves.
      idleToIdle: true
      drainS: 60
      client: { timeoutS: 120 }
    request: { path: /primes/100000, expect: { body: '9592' } }
    warmup: { request: { path: /primes/2000, expect: { body: '303' } } }
  heavy-yield:
    label: heavy computing that yields
    about: Counting the same primes, with Thread.yield() at each.
    <<: *slow
    request: { path: '/primes/100000?yielding=true', expect: { body: '9592' } }
    warmup: { request: { path: '/primes/2000?yielding=true', expect: { body: '303' } } }
    variants: [mvc-platform, mvc-virtual, webflux-r2dbc, webflux-offloaded]

  block:
    label: a wait of one second
    labels:
      <<: *without-database
      webflux-jdbc: WebFlux that blocks its loops (the JPA app)
      webflux-r2dbc: WebFlux that blocks its loops
      webflux-offloaded: WebFlux with a timer
    about: Sleeping for one second.
    <<: *busy
    load: { users: [50, 200, 400, 500] }
    bound: wait
    windowS: 5
    # The CPU is all but idle. Without the optimizing compiler, a JVM is warm in far less time.
    jvm: &idle { flags: [-XX:TieredStopAtLevel=1] }
    drainS: 3
    request: { path: /sleep/1000, expect: { body: ok } }
    warmup: { request: { path: /sleep/0 } }
    ceiling: { heldMs: 1000 }
    variants:
      mvc-platform: { ceiling: { workers: 200, heldMs: 1000 } }
      mvc-virtual:
      webflux-jdbc: { levels: [400], ceiling: { workers: 4, heldMs: 1000 } }
      webflux-r2dbc: { levels: [400], ceiling: { workers: 4, heldMs: 1000 } }
      webflux-offloaded:
      mvc-500-threads: { levels: [400], ceiling: { workers: 500, heldMs: 1000 } }

  # JPA makes four round trips for a read or a write, as counted at the relay. Its ceilings follow from that.
  read-at-300us:
    label: reads from 0.3 ms away
    about: One row by key, from a database 0.3 ms away, as the original's was.
    <<: &sweep { load: { users: [400] }, bound: wait, windowS: 5, requests: *reads }
    services: { db: { roundTripMs: 0.3 } }
    ceiling: { workers: 10, heldMs: 0.3 }
    variants:
      webflux-jdbc: { ceiling: { workers: 4, heldMs: 1.2 } }
      webflux-r2dbc:
      webflux-offloaded:
  read-at-2ms:
    label: reads from 2 ms away
    about: One row by key, from a database 2 ms away.
    <<: *sweep
    services: { db: { roundTripMs: 2 } }
    ceiling: { workers: 10, heldMs: 2 }
    variants:
      webflux-jdbc: { ceiling: { workers: 4, heldMs: 8 } }
      webflux-r2dbc:
      webflux-offloaded:
  read-at-20ms:
    label: reads from 20 ms away
    about: One row by key, from a database 20 ms away.
    <<: *sweep
    services: { db: { roundTripMs: 20 } }
    ceiling: { workers: 10, heldMs: 20 }
    variants:
      webflux-jdbc: { ceiling: { workers: 4, heldMs: 80 } }
      webflux-r2dbc:
      webflux-offloaded:
  far-read:
    label: reads from a distant database
    about: One row by key, from a database 170 ms away.
    <<: &far
      <<: *at-400
      bound: wait
      windowS: 5
      jvm: *idle
      services: { db: { roundTripMs: 170 } }
      ceiling: { workers: 10, heldMs: 170 }
    requests: *reads
    variants:
      mvc-platform: &jpa-pool { ceiling: { workers: 10, heldMs: 680 } }
      mvc-virtual: *jpa-pool
      mvc-platform-jdbc:
      mvc-virtual-jdbc:
      webflux-jdbc: { ceiling: { workers: 4, heldMs: 680 } }
      webflux-r2dbc:
      webflux-offloaded:
      webflux-jdbc-off-loop: *jpa-pool
      webflux-jdbc-one-trip: { ceiling: { workers: 4, heldMs: 170 } }
  far-write:
    label: writes to a distant database
    about: One insert, to a database 170 ms away.
    <<: *far
    request: { <<: *write, body: '{"title":"far","body":"A short note"}' }
    check: sh count-writes.sh far
    variants:
      webflux-jdbc: { ceiling: { workers: 4, heldMs: 680 } }
      webflux-r2dbc:
      webflux-offloaded:

  # Each of these starts processes of its own.
  read-pool-40:
    label: reads with a pool of 40
    about: The near read, with a pool of 40 connections.
    <<: &retuned
      load: { users: [400] }
      bound: cpu
      windowS: 5
      requests: *reads
      flameGraph: false
      variants: [mvc-platform, mvc-virtual]
    env: { SPRING_DATASOURCE_HIKARI_MAXIMUMPOOLSIZE: '40' }
  read-no-open-in-view:
    label: reads without open-in-view
    about: The near read, with the connection given back before the reply is written.
    <<: *retuned
    env: { SPRING_JPA_OPENINVIEW: 'false' }
  read-one-cpu:
    label: reads on a JVM that sees one CPU
    about: The near read, on a JVM that sees one CPU.
    <<: *retuned
    jvm: { flags: [-XX:ActiveProcessorCount=1] }
  # The original's figures begin at 300 users.
  cold-ramp:
    label: reads on a cold JVM
    about: The near read on a JVM that has just started, with 50 more users every 10 s, as in the original.
    <<: &cold
      <<: *retuned
      cold: true
      windowS: 10
      load: { users: [50, 100, 150, 200, 250, 300] }
      original: { levels: [50, 100, 150, 200, 250, 300, 350, 400, 450, 500] }
  cold-ramp-light:
    label: trivial work on a cold JVM
    labels: *without-database
    about: Reversing a short string, on the same ramp.
    <<: *cold
    requests: [{ path: /reverse/loadbearing, expect: { body: gniraebdaol } }]
    variants: [mvc-platform, mvc-virtual, webflux-r2dbc]

claims:
  read-winners:
    label: Virtual threads beat a thread pool on reads
    statement: For reads from a near database through JPA, virtual threads beat platform threads.
    original: 3,697/s against 1,763/s.
    scenario: db-read
    load: 400
    tests: [{ subject: mvc-virtual, beats: mvc-platform }]
    controls:
      - { name: cold, role: rival, about: On the original's cold ramp, scenario: cold-ramp, load: 300 }
      - &with-jdbc {
          name: jdbc,
          role: context,
          about: With JDBC in one round trip,
          replace: { mvc-virtual: mvc-virtual-jdbc, mvc-platform: mvc-platform-jdbc },
        }
      - { name: pool-40, role: context, about: With a pool of 40, scenario: read-pool-40 }
      - { name: no-open-in-view, role: context, about: With open-in-view off, scenario: read-no-open-in-view }
      - { name: one-cpu, role: context, about: On a JVM that sees one CPU, scenario: read-one-cpu }
  event-loops-win-reads:
    label: JPA on event loops beats a thread pool on reads
    statement: For reads from a near database, JPA on WebFlux's event loops beats JPA on platform threads.
    original: 3,585/s against 1,763/s.
    scenario: db-read
    load: 400
    tests: [{ subject: webflux-jdbc, beats: mvc-platform }]
  write-winners:
    label: Virtual threads beat a thread pool on writes
    statement: For writes to a near database through JPA, virtual threads beat platform threads.
    original: 2,837/s against 2,024/s.
    scenario: db-write
    load: 400
    tests: [{ subject: mvc-virtual, beats: mvc-platform }]
    controls: [*with-jdbc]
  r2dbc-wins-writes:
    label: R2DBC beats JPA on a thread pool, on writes
    statement: For writes to a near database, WebFlux with R2DBC beats platform threads with JPA.
    original: 3,375/s against 2,024/s.
    scenario: db-write
    load: 400
    tests: [{ subject: webflux-r2dbc, beats: mvc-platform }]
    controls:
      - {
          name: one-trip,
          role: rival,
          about: With the threads on JDBC in one round trip,
          replace: { mvc-platform: mvc-platform-jdbc },
        }
  light-ranking:
    label: WebFlux beats virtual threads on trivial work
    statement: For trivial work, WebFlux beats virtual threads.
    original: 16,505/s against 13,178/s.
    scenario: light
    load: 400
    tests: [{ name: webflux-over-virtual, subject: webflux-r2dbc, beats: mvc-virtual }]
    controls: &cold-and-light
      - { name: cold, role: rival, about: On the original's cold ramp, scenario: cold-ramp-light, load: 300 }
  virtual-wins-light:
    label: Virtual threads beat a thread pool on trivial work
    statement: For trivial work, virtual threads beat platform threads.
    original: 13,178/s against 8,820/s.
    scenario: light
    load: 400
    tests: [{ name: virtual-over-platform, subject: mvc-virtual, beats: mvc-platform }]
    controls: *cold-and-light
  threads-win-on-cpu:
    label: A thread pool is the fastest for CPU-bound work
    statement: For CPU-bound work, platform threads beat virtual threads and WebFlux.
    original: 103/s against 89/s and 90/s.
    scenario: heavy
    load: 400
    tests:
      - { name: against-virtual, subject: mvc-platform, beats: mvc-virtual }
      - { name: against-webflux, subject: mvc-platform, beats: webflux-r2dbc }
  virtual-wins-on-blocking:
    label: Virtual threads win where handlers block for long
    statement: For handlers that block, virtual threads beat platform threads and WebFlux, each of which runs out of threads.
    original: 395/s against 200/s and 4/s.
    scenario: block
    load: 400
    tests:
      - { subject: mvc-virtual, beats: mvc-platform }
      - { subject: mvc-virtual, beats: webflux-r2dbc }
    controls:
      - { role: confirms, about: With 500 threads, replace: { mvc-platform: mvc-500-threads } }
      - {
          role: confirms,
          about: With a timer in place of the sleep,
          replace: { webflux-r2dbc: webflux-offloaded },
        }
  jdbc-wins-near:
    label: JPA beats R2DBC on reads from a near database
    statement: For reads from a near database, JPA on the event loops beats R2DBC.
    original: 3,293/s against 1,975/s, in its second run.
    scenario: db-read
    load: 400
    tests: [{ subject: webflux-jdbc, beats: webflux-r2dbc }]
    controls: &one-trip-off-loop
      - {
          name: offloaded,
          role: context,
          about: With JDBC off the event loops and in one round trip,
          replace: { webflux-jdbc: webflux-offloaded },
        }
  jdbc-ties-on-writes:
    label: JPA equals R2DBC on writes to a near database
    statement: For writes to a near database, JPA on the event loops equals R2DBC.
    original: 1,743/s against 1,598/s, in its second run.
    scenario: db-write
    load: 400
    tests: [{ subject: webflux-jdbc, equals: webflux-r2dbc }]
    controls: *one-trip-off-loop
  r2dbc-wins-far:
    label: R2DBC beats JPA with a distant database
    statement: With a distant database, R2DBC beats JPA on the event loops, because its driver does not block.
    original: 57/s against 5.8/s, on both reads and writes.
    load: 400
    tests:
      - { scenario: far-read, subject: webflux-r2dbc, beats: webflux-jdbc }
      - { scenario: far-write, subject: webflux-r2dbc, beats: webflux-jdbc }
    controls:
      - name: offloaded
        role: rival
        about: With JDBC off the event loops and in one round trip
        replace: { webflux-jdbc: webflux-offloaded }
      - {
          name: off-loop,
          role: context,
          about: Only off the event loops,
          test: 1,
          replace: { webflux-jdbc: webflux-jdbc-off-loop },
        }
      - {
          name: one-trip,
          role: context,
          about: Only in one round trip,
          test: 1,
          replace: { webflux-jdbc: webflux-jdbc-one-trip },
        }
      # The gap on reads is the product of these two and the first control.
      - name: round-trips
        role: context
        about: The part that is round trips
        tests: [{ scenario: far-read, subject: webflux-jdbc-one-trip, beats: webflux-jdbc }]
      - name: blocking
        role: context
        about: The part that is blocked event loops
        tests: [{ scenario: far-read, subject: webflux-offloaded, beats: webflux-jdbc-one-trip }]
  yield-hurts-threads:
    label: Context switches hurt a thread pool the most
    statement: Frequent context switches cost platform threads more than virtual threads or WebFlux.
    original: 4,335/s against 9,474/s and 14,210/s, on what must have been far lighter work than it says.
    scenario: heavy
    load: 400
    tests:
      - subject: { gain: { variant: mvc-virtual, scenario: heavy-yield }, from: mvc-virtual }
        beats: &platform { gain: { variant: mvc-platform, scenario: heavy-yield }, from: mvc-platform }
      - subject: { gain: { variant: webflux-r2dbc, scenario: heavy-yield }, from: webflux-r2dbc }
        beats: *platform
    controls:
      - role: context
        about: The ranking on light work
        tests:
          - { scenario: light-yield, subject: mvc-virtual, beats: mvc-platform }
          - { scenario: light-yield, subject: webflux-r2dbc, beats: mvc-platform }
