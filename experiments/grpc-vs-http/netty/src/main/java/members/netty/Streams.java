package members.netty;

import org.springframework.boot.reactor.netty.NettyServerCustomizer;
import org.springframework.stereotype.Component;
import reactor.netty.http.server.HttpServer;

/** Lets an HTTP/2 connection carry any number of calls at once, as gRPC's server does. */
@Component
class Streams implements NettyServerCustomizer {
  @Override
  public HttpServer apply(HttpServer server) {
    return server.http2Settings(settings -> settings.maxConcurrentStreams(Integer.MAX_VALUE));
  }
}
