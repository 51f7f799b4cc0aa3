package tuning.webflux.inspect;

import static org.springframework.web.reactive.function.server.RouterFunctions.route;
import static org.springframework.web.reactive.function.server.ServerResponse.ok;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Profile;
import org.springframework.web.reactive.function.server.RouterFunction;
import org.springframework.web.reactive.function.server.ServerResponse;

/** What an unmeasured pass has found, for the harness to fetch. */
@Configuration
@Profile("blockhound | block-call")
class Findings {
  private static final int FRAMES = 20;

  record Finding(String what, int count, List<String> stack) {}

  private final Map<String, Finding> found = new ConcurrentHashMap<>();

  static List<String> framesOf(Throwable thrown) {
    return Arrays.stream(thrown.getStackTrace())
        .map(frame -> frame.getClassName() + "." + frame.getMethodName())
        .toList();
  }

  void add(String what, List<String> stack) {
    found.merge(
        what,
        new Finding(what, 1, stack.stream().limit(FRAMES).toList()),
        (known, again) -> new Finding(what, known.count() + 1, known.stack()));
  }

  @Bean
  RouterFunction<ServerResponse> findingsRoute() {
    return route().GET("/findings", request -> ok().bodyValue(List.copyOf(found.values()))).build();
  }
}
