package pipelines.variants;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import pipelines.rig.Item;
import pipelines.rig.Load;
import pipelines.rig.Pipeline;
import pipelines.rig.Shape;
import pipelines.rig.Source;
import pipelines.rig.Trial;
import pipelines.rig.Work;
import reactor.core.publisher.Flux;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class PipelinesTest {
  private static final Shape SHAPE = new Shape(32, 64);

  static Stream<Pipeline> pipelines() {
    return Stream.of(
        new Topic(),
        new TopicBlocking(),
        new CustomFanOut(),
        new NoFanOut(),
        new MergedSteps(),
        new MergedPrefilter(),
        new MergedOrdered(),
        new MergedFlatMap(),
        new Backpressured(),
        new VirtualThreads());
  }

  @ParameterizedTest
  @MethodSource("pipelines")
  void deliversEveryItemAsPromised(Pipeline pipeline) {
    for (double rate : List.of(10_000.0, Load.ON_DEMAND)) {
      Trial trial = new Trial(pipeline, SHAPE, new Load(rate, 500, List.of(1, 4, 9), 1));
      assertThat(trial.awaitEnd()).isEmpty();
      assertThat(trial.sample()).containsEntry("ok", 500L).containsEntry("offered", 500L);
    }
  }

  /** Passes 100 items on one thread, with a fault before the handover and one after it. */
  private static Optional<String> problemOf(
      boolean promise, UnaryOperator<Flux<Item>> before, UnaryOperator<Flux<Item>> after) {
    Pipeline faulty =
        new Pipeline() {
          @Override
          public boolean keepsOrder() {
            return promise;
          }

          @Override
          public void run(Source source, Work work, Shape shape) {
            Flux<Item> stepped = source.pulled().map(work::step1).map(work::step2);
            stepped
                .transform(before)
                .map(work::handOver)
                .transform(after)
                .map(work::finish)
                .blockLast();
          }
        };
    return new Trial(faulty, SHAPE, new Load(Load.ON_DEMAND, 100, List.of(0, 0, 0), 1)).awaitEnd();
  }

  private static Flux<Item> intact(Flux<Item> items) {
    return items;
  }

  private static Flux<Item> drop(Flux<Item> items) {
    return items.filter(item -> item.id() != 41);
  }

  private static Flux<Item> repeat(Flux<Item> items) {
    return items.concatMap(item -> item.id() == 7 ? Flux.just(item, item) : Flux.just(item));
  }

  private static Flux<Item> swap(Flux<Item> items) {
    return items.buffer(2).concatMapIterable(List::reversed);
  }

  @Test
  void catchesADrop() {
    assertThat(problemOf(false, PipelinesTest::intact, PipelinesTest::drop))
        .hasValue("1 of 100 items never arrived");
  }

  @Test
  void catchesARepeatEvenWhereADropEvensTheCount() {
    assertThat(problemOf(false, PipelinesTest::drop, PipelinesTest::repeat))
        .hasValue("item 7 passed FINAL twice");
  }

  @Test
  void catchesAReorderingOnlyWhereOrderWasPromised() {
    assertThat(problemOf(true, PipelinesTest::swap, PipelinesTest::intact))
        .hasValue("item 0 was handed over after item 1");
    assertThat(problemOf(false, PipelinesTest::swap, PipelinesTest::intact)).isEmpty();
    assertThat(problemOf(true, PipelinesTest::intact, PipelinesTest::swap)).isEmpty();
  }

  @Test
  void reportsAnException() {
    assertThat(
            problemOf(false, items -> Flux.error(new ArithmeticException()), PipelinesTest::intact))
        .hasValue("the pipeline threw java.lang.ArithmeticException");
  }
}
