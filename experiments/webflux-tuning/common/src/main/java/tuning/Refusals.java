package tuning;

import org.springframework.http.HttpStatus;
import org.springframework.web.server.ResponseStatusException;

/** Both web stacks turn these into the same statuses. */
public final class Refusals {
  private Refusals() {}

  public static ResponseStatusException noQuery() {
    return new ResponseStatusException(HttpStatus.BAD_REQUEST, "The body must hold a query.");
  }

  public static ResponseStatusException noAd() {
    return new ResponseStatusException(HttpStatus.NOT_FOUND, "No ad has this code.");
  }

  public static ResponseStatusException noRedis(Throwable cause) {
    return new ResponseStatusException(HttpStatus.SERVICE_UNAVAILABLE, "Redis is down.", cause);
  }
}
