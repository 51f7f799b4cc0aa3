package orders;

import java.time.Duration;

/** Of the calls to other services. Each client's own defaults differ widely. */
public final class Limits {
  public static final Duration TIMEOUT = Duration.ofSeconds(3);

  /** As many as Tomcat accepts, so that no call waits for one. */
  public static final int CONNECTIONS = 8192;

  private Limits() {}
}
