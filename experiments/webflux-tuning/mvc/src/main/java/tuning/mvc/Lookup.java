package tuning.mvc;

import static org.springframework.http.MediaType.APPLICATION_JSON;
import static org.springframework.web.servlet.function.ServerResponse.ok;

import jakarta.servlet.ServletException;
import java.io.IOException;
import org.springframework.dao.DataAccessException;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.stereotype.Component;
import org.springframework.web.servlet.function.HandlerFunction;
import org.springframework.web.servlet.function.ServerRequest;
import org.springframework.web.servlet.function.ServerResponse;
import tools.jackson.databind.json.JsonMapper;
import tuning.Ad;
import tuning.AdKey;
import tuning.Audit;
import tuning.Query;
import tuning.Refusals;

/** A thread for each request, which waits for Redis. */
@Component
record Lookup(StringRedisTemplate redis, JsonMapper json)
    implements HandlerFunction<ServerResponse> {
  @Override
  public ServerResponse handle(ServerRequest request) throws ServletException, IOException {
    Query query = request.body(Query.class);
    if (query == null) {
      throw Refusals.noQuery();
    }
    Ad ad = find(Audit.logged(new AdKey(query.code())));
    return ok().contentType(APPLICATION_JSON).body(ad);
  }

  private Ad find(AdKey key) {
    String stored;
    try {
      stored = redis.opsForValue().get(key.inRedis());
    } catch (DataAccessException e) {
      throw Refusals.noRedis(e);
    }
    if (stored == null) {
      throw Refusals.noAd();
    }
    return json.readValue(stored, Ad.class);
  }
}
