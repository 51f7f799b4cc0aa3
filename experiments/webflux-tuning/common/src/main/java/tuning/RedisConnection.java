package tuning;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.ClientOptions.DisconnectedBehavior;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** One connection that all requests share, as Lettuce intends. */
@Configuration
public class RedisConnection {
  @Bean
  LettuceConnectionFactory redisConnectionFactory(@Value("${ads.redis-url}") String url) {
    // By default, commands wait out their whole timeout while Redis is down.
    var failFast =
        ClientOptions.builder().disconnectedBehavior(DisconnectedBehavior.REJECT_COMMANDS).build();
    var factory =
        new LettuceConnectionFactory(
            LettuceConnectionFactory.createRedisConfiguration(url),
            LettuceClientConfiguration.builder().clientOptions(failFast).build());
    // Otherwise the first request connects, and blocks its thread to do so.
    factory.setEagerInitialization(true);
    return factory;
  }
}
