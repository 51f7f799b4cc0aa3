package tuning;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one warning that every variant logs for a request. */
public final class Audit {
  private static final Logger LOG = LoggerFactory.getLogger(Audit.class);

  private Audit() {}

  public static AdKey logged(AdKey key) {
    LOG.warn("Looking up {}", key.inRedis());
    return key;
  }
}
