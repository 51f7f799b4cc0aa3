package tuning.webflux;

import org.springframework.dao.DataAccessException;
import org.springframework.data.redis.core.ReactiveStringRedisTemplate;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import tools.jackson.databind.json.JsonMapper;
import tuning.Ad;
import tuning.AdKey;
import tuning.Refusals;

@Component
public record Ads(ReactiveStringRedisTemplate redis, JsonMapper json) {
  public Mono<Ad> find(AdKey key) {
    return redis
        .opsForValue()
        .get(key.inRedis())
        .onErrorMap(DataAccessException.class, Refusals::noRedis)
        .switchIfEmpty(Mono.error(Refusals::noAd))
        .map(stored -> json.readValue(stored, Ad.class));
  }
}
