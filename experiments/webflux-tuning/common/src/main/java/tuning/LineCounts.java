package tuning;

import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AsyncAppenderBase;
import ch.qos.logback.core.filter.Filter;
import ch.qos.logback.core.spi.FilterReply;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import org.slf4j.LoggerFactory;

/** An AsyncAppender drops lines without a word, so filters count them on both sides of it. */
public final class LineCounts {
  /** A full queue, and as many again that the appender's thread has taken from it. */
  private static final int MOST_UNDER_WAY = 2 * AsyncAppenderBase.DEFAULT_QUEUE_SIZE;

  private static final LongAdder offered = new LongAdder();
  private static final LongAdder written = new LongAdder();
  private static final AtomicLong dropped = new AtomicLong();

  private LineCounts() {}

  /** Since the start. A line counts as dropped only once it cannot still be under way. */
  public static Map<String, Long> read() {
    long lost = offered.sum() - written.sum() - MOST_UNDER_WAY;
    long loggers = ((LoggerContext) LoggerFactory.getILoggerFactory()).getLoggerList().size();
    return Map.of(
        "written", written.sum(),
        "dropped", dropped.accumulateAndGet(lost, Math::max),
        "loggers", loggers);
  }

  public static final class Offered extends Filter<ILoggingEvent> {
    @Override
    public FilterReply decide(ILoggingEvent line) {
      offered.increment();
      return FilterReply.NEUTRAL;
    }
  }

  public static final class Written extends Filter<ILoggingEvent> {
    @Override
    public FilterReply decide(ILoggingEvent line) {
      written.increment();
      return FilterReply.NEUTRAL;
    }
  }
}
