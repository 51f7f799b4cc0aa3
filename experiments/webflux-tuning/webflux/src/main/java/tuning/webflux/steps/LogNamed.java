package tuning.webflux.steps;

import static org.springframework.http.MediaType.APPLICATION_JSON;
import static org.springframework.web.reactive.function.server.ServerResponse.ok;

import org.springframework.context.annotation.Profile;
import org.springframework.stereotype.Component;
import org.springframework.web.reactive.function.server.ServerRequest;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.core.publisher.Mono;
import tuning.Ad;
import tuning.AdKey;
import tuning.Audit;
import tuning.Query;
import tuning.webflux.Ads;
import tuning.webflux.Lookup;

@Component
@Profile("log-named")
record LogNamed(Ads ads) implements Lookup {
  @Override
  public Mono<ServerResponse> handle(ServerRequest request) {
    return queryIn(request)
        .log("signals")
        .map(Query::code)
        .map(AdKey::new)
        .map(Audit::logged)
        .map(ads::find)
        .flatMap(ad -> ok().contentType(APPLICATION_JSON).body(ad, Ad.class));
  }
}
