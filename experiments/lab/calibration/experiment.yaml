# yaml-language-server: $schema=../../experiment.schema.json
# A study whose answers are known. `calibrate` measures its claims as `run --claim` does.
title: Calibration
question: Does the sequential rule give the right verdicts, and how soon?

defaults:
  maven: ../jvm-specimen
  request: { path: /work/100, expect: { status: 200, body: ok } }
  warmup: { request: { path: /work/100 } }

variants:
  first: { about: A Spring WebFlux server. }
  second: { about: The same server., from: first }
  base: { about: A small native server., cargo: specimen }
  change: { about: The same server., from: base }
  queue: { about: A native server that serves one request at a time., cargo: specimen }

scenarios:
  identical:
    about: A trivial endpoint, where two processes of one program differ most.
    load: { users: [64] }
    bound: cpu
    variants: [first, second]
  doubled:
    about: So much arithmetic that the framework's own cost hardly counts.
    load: { users: [64] }
    bound: cpu
    variants:
      first: { request: { path: /work/2000000 } }
      second: { request: { path: /work/1000000 } }
  known-limit:
    about: Each request takes its turn for 0.4 ms, which allows exactly 2,500 a second.
    load: { capacity: { require: [p99<100ms], upTo: 20000 } }
    windowS: 4
    repetitions: 5
    request: { path: /queue?ms=0.4 }
    warmup: { request: { path: /ok } }
    variants: [queue]
  unchanged:
    about: A pull request that changes nothing.
    <<: &gated { load: { users: [16] }, bound: cpu, windowS: 2, request: { path: /work?rounds=200000 } }
    variants: [base, change]
  slower:
    about: A pull request that adds 15% to the work of a request.
    <<: *gated
    variants: { base: null, change: { request: { path: /work?rounds=230000 } } }

claims:
  twins-are-equal:
    statement: Two identical servers are equally fast.
    original: True by construction.
    scenario: identical
    tests: [{ subject: second, equals: first }]
  one-twin-wins:
    statement: One of two identical servers is faster.
    original: False by construction.
    scenario: identical
    tests: [{ subject: second, beats: first }]
  half-the-work-wins:
    statement: A server with half the work is faster.
    original: True by construction.
    scenario: doubled
    tests: [{ subject: second, beats: first }]
  limit-is-found:
    statement: The search finds a known limit within 5%.
    original: True by construction.
    scenario: known-limit
    tests: [{ subject: queue, over: 2375, under: 2625 }]
  unchanged-passes:
    statement: A build that is unchanged is not over 5% slower.
    original: True by construction.
    scenario: unchanged
    tests: &within-margin [{ subject: change, against: base, over: 0.95 }]
  slower-passes:
    statement: A build with 15% more work is not over 5% slower.
    original: False by construction.
    scenario: slower
    tests: *within-margin
