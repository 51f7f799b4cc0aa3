package tuning.webflux.steps;

import org.springframework.context.annotation.Profile;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.stereotype.Component;

@Component
@Profile("validate")
class ValidateConnection {
  ValidateConnection(LettuceConnectionFactory factory) {
    // A deliberate mistake: every command now waits for a PING first, under a lock.
    factory.setValidateConnection(true);
  }
}
