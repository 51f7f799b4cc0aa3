package concurrency.offloaded;

import concurrency.Work;
import java.time.Duration;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Leaves the event loop free: long work goes to another scheduler, and a wait is a timer. */
@RestController
class WorkOffLoop {
  @GetMapping("/reverse/{text}")
  Mono<String> reverse(@PathVariable String text) {
    return Mono.just(Work.reverse(text));
  }

  @GetMapping("/primes/{limit}")
  Mono<String> primes(
      @PathVariable int limit, @RequestParam(defaultValue = "false") boolean yielding) {
    return Mono.fromCallable(() -> String.valueOf(Work.countPrimes(limit, yielding)))
        .subscribeOn(Schedulers.parallel());
  }

  @GetMapping("/sleep/{ms}")
  Mono<String> sleep(@PathVariable long ms) {
    return Mono.delay(Duration.ofMillis(ms)).thenReturn("ok");
  }
}
