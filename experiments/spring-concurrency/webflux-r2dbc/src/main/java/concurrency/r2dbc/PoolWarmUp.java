package concurrency.r2dbc;

import io.r2dbc.pool.ConnectionPool;
import io.r2dbc.spi.Connection;
import java.util.List;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;

/**
 * Fills the pool before the server listens. A pool can end up with all its connections on one event
 * loop, which would be measured as a fault of R2DBC, so that stops the start.
 */
@Component
class PoolWarmUp implements InitializingBean {
  private final ConnectionPool pool;

  PoolWarmUp(ConnectionPool pool) {
    this.pool = pool;
  }

  @Override
  public void afterPropertiesSet() {
    int size = pool.getMetrics().orElseThrow().getMaxAllocatedSize();
    pool.warmup().block();
    // Each query lasts long enough to keep its connection from the others.
    List<String> loops =
        Flux.range(0, size)
            .flatMap(number -> loopOfOneConnection())
            .distinct()
            .collectList()
            .block();
    if (loops.size() < 2) {
      throw new IllegalStateException("All " + size + " connections are on " + loops);
    }
  }

  private Flux<String> loopOfOneConnection() {
    return Flux.usingWhen(
        pool.create(),
        connection ->
            Flux.from(connection.createStatement("SELECT SLEEP(0.2)").execute())
                .flatMap(result -> result.map(row -> Thread.currentThread().getName())),
        Connection::close);
  }
}
