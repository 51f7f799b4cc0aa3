package tuning.webflux.steps;

import ch.qos.logback.classic.Logger;
import java.lang.reflect.Field;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.LoggerFactory;
import org.springframework.context.annotation.Profile;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;

/**
 * Each call of log() leaves a logger behind, and Logback searches them all before it adds the next.
 * Speed thus depends on how many requests came before. So that every measurement starts as a new
 * process would, these loggers are dropped during the warm-up, and whenever the lab has read
 * /metrics, which it does between measurements. Within one, they pile up untouched.
 */
@Component
@Profile("step1")
final class FreshLoggers implements WebFilter {
  private static final String PREFIX = "reactor.Mono.";

  /** Enough for the search to be compiled. */
  private static final int MOST_IN_WARM_UP = 200;

  private final AtomicLong warmUpRequests = new AtomicLong();
  private final Map<?, ?> byName =
      (Map<?, ?>) read(LoggerFactory.getILoggerFactory(), "loggerCache");

  @Override
  public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
    URI uri = exchange.getRequest().getURI();
    if ("/metrics".equals(uri.getPath())) {
      exchange.getResponse().beforeCommit(() -> Mono.fromRunnable(this::dropLoggers));
    }
    if ("warmup=on".equals(uri.getQuery())
        && warmUpRequests.incrementAndGet() % MOST_IN_WARM_UP == 0) {
      dropLoggers();
    }
    return chain.filter(exchange);
  }

  private void dropLoggers() {
    for (Object each : byName.values()) {
      if (each instanceof Logger parent && parent.getName().startsWith(PREFIX)) {
        // Logback holds the same lock while it searches.
        synchronized (parent) {
          if (read(parent, "childrenList") instanceof List<?> children) {
            children.forEach(child -> byName.remove(((Logger) child).getName()));
            children.clear();
          }
        }
      }
    }
  }

  private static Object read(Object owner, String name) {
    try {
      Field field = owner.getClass().getDeclaredField(name);
      field.setAccessible(true);
      return field.get(owner);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("This version of Logback has no field " + name + ".", e);
    }
  }
}
