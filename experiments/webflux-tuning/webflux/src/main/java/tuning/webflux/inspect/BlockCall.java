package tuning.webflux.inspect;

import static org.springframework.web.reactive.function.server.ServerResponse.ok;

import org.springframework.context.annotation.Profile;
import org.springframework.stereotype.Component;
import org.springframework.web.reactive.function.server.ServerRequest;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.core.publisher.Mono;
import tuning.AdKey;
import tuning.webflux.Ads;
import tuning.webflux.Lookup;

/** Sets off Reactor's own check, which needs no BlockHound. */
@Component
@Profile("block-call")
record BlockCall(Ads ads, Findings findings) implements Lookup {
  @Override
  public Mono<ServerResponse> handle(ServerRequest request) {
    return queryIn(request)
        // A deliberate mistake: block() on an event loop.
        .flatMap(query -> ok().bodyValue(ads.find(new AdKey(query.code())).block()))
        .doOnError(this::add);
  }

  private void add(Throwable error) {
    // The message ends with the thread's number.
    findings.add(error.toString().replaceAll("-\\d+$", ""), Findings.framesOf(error));
  }
}
