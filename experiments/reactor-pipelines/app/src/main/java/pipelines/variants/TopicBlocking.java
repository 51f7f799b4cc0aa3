package pipelines.variants;

import reactor.extra.processor.WaitStrategy;

/** The same TopicProcessor, with readers that sleep until there is an item. */
@SuppressWarnings("deprecation")
public final class TopicBlocking extends Topic {
  @Override
  WaitStrategy waitStrategy() {
    return WaitStrategy.blocking();
  }
}
