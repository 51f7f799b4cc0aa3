package concurrency;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class WorkTest {
  @Test
  void countsPrimesUpToAndIncludingTheLimit() {
    assertEquals(0, Work.countPrimes(1, false));
    assertEquals(25, Work.countPrimes(97, false));
    assertEquals(9592, Work.countPrimes(100_000, false));
  }

  @Test
  void yieldingChangesNoCount() {
    assertEquals(303, Work.countPrimes(2000, true));
  }
}
