package tuning.webflux;

import org.springframework.web.reactive.function.server.HandlerFunction;
import org.springframework.web.reactive.function.server.ServerRequest;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.core.publisher.Mono;
import tuning.Query;
import tuning.Refusals;

/** Answers a query with its ad. Each step does so in its own way. */
public interface Lookup extends HandlerFunction<ServerResponse> {
  default Mono<Query> queryIn(ServerRequest request) {
    return request.bodyToMono(Query.class).switchIfEmpty(Mono.error(Refusals::noQuery));
  }
}
