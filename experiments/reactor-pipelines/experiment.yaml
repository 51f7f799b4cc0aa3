# yaml-language-server: $schema=../experiment.schema.json
title: 'Reactor: six ways to fan out'
question: What limits a Reactor pipeline that fans blocking work out over 16 lanes?
original:
  author: codehumane
  title: reactor-performance-test
  url: https://github.com/codehumane/reactor-performance-test
  date: June 2019
  hardware: hardware that the write-up does not name

defaults:
  maven: app
  selfDriving: true
  env: { WINDOW: '32', FINAL_THREADS: '64', MOST_DELAYS_MS: '0,4,9' }
  ceiling: { workers: 64, heldMs: 4.5 }
  orderedWindow: { size: 32, delaysMs: &step2 [0, 1, 2, 3, 4] }

variants:
  topic-processor:
    label: a TopicProcessor
    about: Two ordered steps, then a TopicProcessor whose 16 readers spin.
    args: [Topic]
    flameGraph: true
    source:
      - &topic app/src/main/java/pipelines/variants/Topic.java
      - &operators app/src/main/java/pipelines/variants/Operators.java
  custom-fan-out:
    label: 16 hand-made lanes
    about: Two ordered steps, whose workers send each item to all 16 lanes.
    args: [CustomFanOut]
    flameGraph: true
    source: [app/src/main/java/pipelines/variants/CustomFanOut.java, *operators]
  no-fan-out:
    label: one pool of 32 threads
    about: Two ordered steps, then one pool of 32 threads.
    args: [NoFanOut]
    env: { FINAL_THREADS: '32' }
    ceiling: { workers: 32, heldMs: 4.5 }
    source: [app/src/main/java/pipelines/variants/NoFanOut.java, *operators]
  merged-steps:
    label: merged steps
    about: The hand-made fan-out, with both steps in one operator.
    role: original
    from: custom-fan-out
    args: [MergedSteps]
    source: [app/src/main/java/pipelines/variants/MergedSteps.java, *operators]
  merged-prefilter:
    label: merged steps with a prefilter
    about: Merged steps that send each item to its own lane only.
    role: original
    from: merged-steps
    args: [MergedPrefilter]
    source: [app/src/main/java/pipelines/variants/MergedPrefilter.java, *operators]
  merged-ordered:
    label: merged steps in order
    about: Merged steps whose items reach the fan-out in order.
    role: original
    from: merged-steps
    args: [MergedOrdered]
    flameGraph: false
    source: [app/src/main/java/pipelines/variants/MergedOrdered.java, *operators]

  topic-blocking:
    label: a TopicProcessor that sleeps
    about: The TopicProcessor with readers that sleep.
    role: control
    from: topic-processor
    args: [TopicBlocking]
    source: [*topic, app/src/main/java/pipelines/variants/TopicBlocking.java, *operators]
  no-fan-out-64:
    label: one pool of 64 threads
    about: One pool with as many threads as the 16 lanes have together.
    role: control
    from: no-fan-out
    env: { FINAL_THREADS: '64' }
    ceiling: { workers: 64, heldMs: 4.5 }
  merged-steps-128:
    label: merged steps with a window of 128
    about: Merged steps with a window of 128.
    role: control
    from: merged-steps
    flameGraph: false
    <<: &wide
      env: { WINDOW: '128' }
      orderedWindow: { size: 128, delaysMs: *step2 }
  merged-ordered-128:
    label: order with a window of 128
    about: Merged steps in order, with a window of 128.
    role: control
    from: merged-ordered
    <<: *wide
  merged-flatmap:
    label: flatMap, without any order
    about: Merged steps under flatMap, where no item waits for an earlier one.
    role: control
    from: merged-steps
    args: [MergedFlatMap]
    flameGraph: false
    orderedWindow: null
    source: [app/src/main/java/pipelines/variants/MergedFlatMap.java, *operators]

  backpressured:
    label: one pool and a window of 128
    about: Today's Reactor, with an ordered window of 128, one pool, and a source that waits for demand.
    role: alternative
    args: [Backpressured]
    repeated: true
    <<: *wide
    source: [app/src/main/java/pipelines/variants/Backpressured.java, *operators]
  virtual-threads:
    label: virtual threads
    about: A virtual thread for each item, with semaphores for order and backpressure.
    role: alternative
    args: [VirtualThreads]
    <<: *wide
    orderedWindow: null
    source: [app/src/main/java/pipelines/variants/VirtualThreads.java]

scenarios:
  as-run:
    label: the original’s code
    about: What the original's code did, with delays of 0, 0-4 and 0-9 ms.
    load: { rate: [10000] }
    <<: &timing { windowS: 5, original: { items: 1000000 } }
    variants:
      - topic-processor
      - custom-fan-out
      - no-fan-out
      - merged-steps
      - merged-prefilter
      - merged-ordered
      - topic-blocking
      - no-fan-out-64
      - merged-steps-128
      - merged-ordered-128
      - merged-flatmap
      - backpressured
      - virtual-threads
  as-described:
    label: the original’s text
    about: What its text says, with delays of 0-1, 0-5 and 0-10 ms and 16 final threads in all.
    load: { rate: [10000] }
    <<: *timing
    env: { FINAL_THREADS: '16', MOST_DELAYS_MS: '1,5,10' }
    ceiling: { workers: 16, heldMs: 5 }
    orderedWindow: null
    variants:
      - topic-processor
      - custom-fan-out
      - no-fan-out
      - merged-steps
      - merged-prefilter
      - merged-ordered
      - backpressured
      - virtual-threads
  unthrottled:
    label: an unlimited source
    about: The code's delays, with a source that emits whenever it is asked.
    load: { users: [1] }
    bound: wait
    <<: *timing
    variants:
      - topic-processor
      - custom-fan-out
      - no-fan-out
      - merged-steps
      - merged-prefilter
      - merged-ordered
      - merged-steps-128
      - merged-ordered-128
      - backpressured
      - virtual-threads

metrics:
  source_rps: { about: Source, unit: items/s, better: higher, counter: source }
  step1_rps: { about: Step 1, unit: items/s, better: higher, counter: step1 }
  step2_rps: { about: Step 2, unit: items/s, better: higher, counter: step2 }
  backlog: { about: Backlog, unit: items, better: lower, gauge: backlog }
  overtaken_rps: { about: Out of order, unit: items/s, better: lower, counter: overtaken }
  transit_ms: { about: Mean time from emission, unit: ms, better: lower, counter: transit_ms, per: final }
  step2_sleep_ms: { about: Real step 2 sleep, unit: ms, better: lower, counter: step2_slept_ms, per: step2 }
  final_sleep_ms: { about: Real final sleep, unit: ms, better: lower, counter: final_slept_ms, per: final }
  final_busy_pct: { about: Final threads busy, unit: '%', better: higher, counter: final_busy }
  source_cpu_pct: { about: Source CPU, unit: '%', better: lower, counter: source_busy }

claims:
  topic-is-slowest:
    label: TopicProcessor is the slowest fan-out (depends on the machine)
    statement: Fanning out through a TopicProcessor is the slowest design.
    original: 2,311/s, against 6,187/s for a hand-made fan-out and 4,969/s for none.
    scenario: as-run
    tests:
      - { subject: custom-fan-out, beats: topic-processor }
      - { subject: no-fan-out, beats: topic-processor }
    controls:
      - {
          name: sleeping-readers,
          role: rival,
          about: With readers that sleep,
          replace: { topic-processor: topic-blocking },
        }
  fan-out-helps:
    label: Sixteen parallel lanes beat one thread pool
    statement: Fanning out to 16 lanes is faster than one final stage.
    original: 6,187/s against 4,969/s.
    scenario: as-run
    tests: [{ subject: custom-fan-out, beats: no-fan-out }]
    controls:
      - {
          name: equal-threads,
          role: rival,
          about: With 64 threads on both sides,
          replace: { no-fan-out: no-fan-out-64 },
        }
  merging-helps:
    label: Merging two pipeline steps raises throughput
    statement: Merging two ordered steps into one operator gives a gain in throughput worth having, of over 5%.
    original: 7,111/s against 6,187/s.
    scenario: as-run
    tests: [{ subject: merged-steps, beats: custom-fan-out }]
  prefilter-changes-nothing:
    label: Filtering items before the fan-out gains nothing
    statement: Sending each item to its own lane only leaves the throughput as it was.
    original: 7,055/s against 7,111/s.
    scenario: as-run
    tests: [{ subject: merged-prefilter, equals: merged-steps }]
  order-is-free:
    label: Keeping order up to the fan-out costs nothing
    statement: Where the steps already run in an ordered window, keeping that order up to the fan-out costs no throughput.
    original: No slower, says the text. Comments in its code give 8,054/s against 9,550/s or more, at a window of 128.
    scenario: as-run
    tests:
      - { subject: merged-ordered, equals: merged-steps }
      - { subject: merged-ordered-128, equals: merged-steps-128, scenario: unthrottled }
    controls:
      - name: unordered
        role: context
        about: Against flatMap, which keeps no order anywhere
        test: 1
        replace: { merged-steps: merged-flatmap }
