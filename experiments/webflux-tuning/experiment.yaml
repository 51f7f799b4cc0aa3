# yaml-language-server: $schema=../experiment.schema.json
title: Why WebFlux was slow
question: Which of the changes that made a slow WebFlux service fast really mattered?
original:
  author: 김병부 (NHN Global)
  title: 내가 만든 WebFlux가 느렸던 이유
  date: NHN FORWARD 2020
  hardware: hardware that the talk does not name

shareProcesses: true

services:
  redis: { redis: { init: ads.redis } }

defaults:
  maven: webflux
  # Every variant is in memory at once, and a small runner has little of it.
  jvm: { heapMb: 256 }
  services: { redis: {} }
  metricsPath: /metrics
  check: sh check-log.sh
  request: { path: /ads, headers: { content-type: application/json }, expect: { status: 200 } }
  requests:
    - body: '{"code":"a7"}'
      expect:
        { body: '{"code":"a7","headline":"Offer 7","link":"https://shop.example/offers/7","bidCents":7}' }
    - body: '{"code":"a412"}'
      expect:
        body: '{"code":"a412","headline":"Offer 412","link":"https://shop.example/offers/412","bidCents":412}'
    - body: '{"code":"a958"}'
      expect:
        body: '{"code":"a958","headline":"Offer 958","link":"https://shop.example/offers/958","bidCents":958}'

variants:
  mvc:
    label: Spring MVC
    about: Spring MVC on 200 Tomcat threads.
    maven: mvc
    source: [mvc/src/main/java/tuning/mvc/Lookup.java, &plain common/src/main/resources/logback-plain.xml]
  step1-log:
    label: WebFlux with log()
    about: WebFlux with log() in the chain, and four calls of map.
    env: { SPRING_PROFILES_ACTIVE: step1 }
    # Drops the loggers that log() leaves behind, so that every step is measured at the same age.
    resetPath: /reset
    source: [&step1 webflux/src/main/java/tuning/webflux/steps/Step1.java, *plain]
  step2-async-appender:
    label: log() with an async appender
    about: Step 1 with Logback's AsyncAppender in front of the file.
    role: original
    from: step1-log
    env: { LOGGING_CONFIG: 'classpath:logback-async.xml' }
    source: [*step1, common/src/main/resources/logback-async.xml]
  step3-no-log:
    label: WebFlux without log()
    about: Step 1 without log().
    role: original
    from: step1-log
    env: { SPRING_PROFILES_ACTIVE: step3 }
    source: [webflux/src/main/java/tuning/webflux/steps/Step3.java, *plain]
  step4-flatmap:
    label: tuned WebFlux
    about: Step 3 with its maps merged, and flatMap for the lookup.
    role: original
    from: step3-no-log
    env: { SPRING_PROFILES_ACTIVE: step4 }
    source: [&step4 webflux/src/main/java/tuning/webflux/steps/Step4.java, *plain]
  validate-connection:
    label: a PING before each command
    about: Step 4 with a blocking PING before each command.
    role: original
    from: step4-flatmap
    env: { SPRING_PROFILES_ACTIVE: 'step4,validate' }
    source: [*step4, *plain, webflux/src/main/java/tuning/webflux/steps/ValidateConnection.java]
  meltdown:
    label: a blocking call on the event loops
    about: Step 4 with a 5 ms blocking call on its 4 event loops.
    role: original
    from: step4-flatmap
    env: { SPRING_PROFILES_ACTIVE: meltdown }
    warmup: { request: { path: /ads?instant=true } }
    ceiling: { workers: 4, heldMs: 5 }
    source:
      - webflux/src/main/java/tuning/webflux/steps/Meltdown.java
      - *plain
      - &fraud-check webflux/src/main/java/tuning/webflux/steps/FraudCheck.java
  meltdown-isolated:
    label: a blocking call on its own threads
    about: The same call on boundedElastic, which has 10 threads for each CPU.
    role: original
    from: meltdown
    env: { SPRING_PROFILES_ACTIVE: isolated }
    ceiling: { workersPerCpu: 10, heldMs: 5 }
    source: [webflux/src/main/java/tuning/webflux/steps/Isolated.java, *plain, *fraud-check]

  log-named:
    label: WebFlux with a named log()
    about: Step 1 with a name given to log(), so that it writes the same lines through one logger.
    role: control
    from: step1-log
    env: { SPRING_PROFILES_ACTIVE: log-named }
    source: [webflux/src/main/java/tuning/webflux/steps/LogNamed.java, *plain]
  never-block:
    label: an appender that never waits
    about: Step 2 with an appender that drops any line rather than wait.
    role: control
    from: step2-async-appender
    env: { LOGGING_CONFIG: 'classpath:logback-never-block.xml' }
    source: [*step1, common/src/main/resources/logback-never-block.xml]
  only-merged:
    label: merged maps alone
    about: Step 3 with its maps merged, and nothing else of step 4.
    role: control
    from: step3-no-log
    env: { SPRING_PROFILES_ACTIVE: only-merged }
    source: [webflux/src/main/java/tuning/webflux/steps/OnlyMerged.java, *plain]
  only-flatmap:
    label: flatMap alone
    about: Step 3 with flatMap for the lookup, and nothing else of step 4.
    role: control
    from: step3-no-log
    env: { SPRING_PROFILES_ACTIVE: only-flatmap }
    source: [webflux/src/main/java/tuning/webflux/steps/OnlyFlatMap.java, *plain]
  step4-elastic:
    label: tuned WebFlux on boundedElastic
    about: Step 4 moved to boundedElastic, with no call that blocks.
    role: control
    from: step4-flatmap
    env: { SPRING_PROFILES_ACTIVE: elastic }
    source: [webflux/src/main/java/tuning/webflux/steps/Elastic.java, *plain]

scenarios:
  # The two meltdown variants wait, and are interleaved all the same: a 5 ms timer that ran out while its server
  # was frozen is spent in the next slice's uncounted lead-in.
  ad-lookup:
    label: a Redis lookup
    about: Posting a code, logging one warning, and reading its ad from Redis.
    load: { users: [750] }
    bound: cpu
    # The slowest variants need over a second to answer all their users.
    drainS: 3
    settleS: 1.5
    smoke: { level: 10 }
    original: { windowS: 120 }
    variants:
      - mvc
      - step1-log
      - step2-async-appender
      - step3-no-log
      - step4-flatmap
      - validate-connection
      - meltdown
      - meltdown-isolated
      - log-named
      - never-block
      - only-merged
      - only-flatmap
      - step4-elastic
  two-minutes:
    label: two minutes of lookups
    about: The same lookup for as long as the talk ran it, second by second.
    load: { users: [750] }
    bound: cpu
    timeline: true
    windowS: 120
    drainS: 5
    smoke: { level: 10 }
    flameGraph: false
    variants: [step1-log, step2-async-appender, log-named, step3-no-log]
  latency-target:
    label: lookups at rising rates
    about: The same lookup at rising rates, against the talk's aim of 100 ms.
    load: { rate: [500, 1000, 2000, 4000, 6000, 8000, 10000, 12000, 16000, 24000] }
    windowS: 5
    smoke: { level: 100 }
    quick: { levels: [4000, 16000] }
    variants: [mvc, step1-log, step4-flatmap]

passes:
  blockhound:
    about: BlockHound as it comes.
    <<: &hound
      env: { SPRING_PROFILES_INCLUDE: blockhound }
      jvm: { flags: [-XX:+AllowRedefinitionToAddDeleteMethods, -XX:+EnableDynamicAgentLoading] }
    variants:
      - step1-log
      - step2-async-appender
      - step3-no-log
      - step4-flatmap
      - validate-connection
      - meltdown
      - meltdown-isolated
      - log-named
      - never-block
      - only-merged
      - only-flatmap
      - step4-elastic
  blockhound-on-logging:
    about: BlockHound without its exemption for Logback.
    <<: *hound
    env: { SPRING_PROFILES_INCLUDE: blockhound, HOUND_LOGGING: 'true' }
    variants: [step1-log, step2-async-appender, step4-flatmap]
  block-call:
    about: A handler that calls block(), without BlockHound.
    env: { SPRING_PROFILES_ACTIVE: block-call }
    requests: [{ body: '{"code":"a7"}', expect: { status: 500 } }]
    variants: [step4-flatmap]

metrics:
  written_lines_rps: { about: Log lines written, unit: lines/s, better: lower, counter: written }
  dropped_lines_rps: { about: Log lines dropped, unit: lines/s, better: lower, counter: dropped }
  loggers: { about: Loggers that Logback holds, unit: loggers, better: lower, gauge: loggers }

claims:
  naive-webflux-is-slower:
    label: WebFlux with log() is slower than Spring MVC
    statement: Even in its first seconds, the first WebFlux version is slower than Spring MVC.
    original: 706/s against 3,775/s.
    scenario: ad-lookup
    tests: [{ subject: mvc, beats: step1-log }]
    controls:
      - { name: without-log, role: context, about: Without log(), replace: { step1-log: step3-no-log } }
  async-appender-changes-nothing:
    label: An async appender does not cure a slow log()
    statement: With log() still in the chain, an asynchronous appender leaves the throughput of the first seconds as it was.
    original: 693/s against 706/s, with occasional hangs.
    scenario: ad-lookup
    tests: [{ subject: step2-async-appender, equals: step1-log }]
  removing-log-helps:
    label: Removing Reactor’s log() raises throughput
    statement: Taking log() out of the chain raises throughput, even in the first seconds.
    original: 4,454/s against 706/s.
    scenario: ad-lookup
    tests: [{ subject: step3-no-log, beats: step1-log }]
    controls:
      - { name: naming, role: context, about: Only naming its logger, replace: { step3-no-log: log-named } }
      - {
          name: removing-named,
          role: context,
          about: Taking out a named log(),
          replace: { step1-log: log-named },
        }
  flatmap-helps:
    label: Fewer map calls and a flatMap raise throughput
    statement: Merging the maps and using flatMap for the lookup raises throughput.
    original: 5,978/s against 4,454/s.
    scenario: ad-lookup
    tests: [{ subject: step4-flatmap, beats: step3-no-log }]
    controls:
      - {
          name: only-merged,
          role: context,
          about: Only the maps merged,
          replace: { step4-flatmap: only-merged },
        }
      - { name: only-flatmap, role: context, about: Only flatMap, replace: { step4-flatmap: only-flatmap } }
  tuned-webflux-beats-mvc:
    label: Tuned WebFlux serves more than Spring MVC
    statement: Once tuned, WebFlux beats Spring MVC in throughput.
    original: 5,978/s against 3,775/s.
    scenario: ad-lookup
    tests: [{ name: throughput, subject: step4-flatmap, beats: mvc }]
  tuned-webflux-has-shorter-tail:
    label: Tuned WebFlux has a lower p95 than Spring MVC
    statement: Once tuned, WebFlux beats Spring MVC in p95 latency at full load.
    original: 227 ms against 288 ms.
    scenario: ad-lookup
    tests: [{ name: p95, subject: step4-flatmap, beats: mvc, metric: p95_ms }]
  validation-hurts:
    label: Validating Redis connections lowers throughput
    statement: Validating the Redis connection before each command lowers throughput.
    original: Advice, without a figure.
    scenario: ad-lookup
    tests: [{ subject: step4-flatmap, beats: validate-connection }]
  isolation-prevents-meltdown:
    label: Moving a blocking call off the event loop helps
    statement: A blocking call does less harm on its own scheduler than on the event loop.
    original: Advice, without a figure.
    scenario: ad-lookup
    tests: [{ subject: meltdown-isolated, beats: meltdown }]
