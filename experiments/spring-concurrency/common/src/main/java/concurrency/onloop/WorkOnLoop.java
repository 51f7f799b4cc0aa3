package concurrency.onloop;

import concurrency.Work;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/**
 * A deliberate mistake: this counts and sleeps on the event loop, where nothing else runs
 * meanwhile.
 */
@RestController
public class WorkOnLoop {
  @GetMapping("/reverse/{text}")
  Mono<String> reverse(@PathVariable String text) {
    return Mono.just(Work.reverse(text));
  }

  @GetMapping("/primes/{limit}")
  Mono<String> primes(
      @PathVariable int limit, @RequestParam(defaultValue = "false") boolean yielding) {
    return Mono.just(String.valueOf(Work.countPrimes(limit, yielding)));
  }

  @GetMapping("/sleep/{ms}")
  Mono<String> sleep(@PathVariable long ms) throws InterruptedException {
    Thread.sleep(ms);
    return Mono.just("ok");
  }
}
