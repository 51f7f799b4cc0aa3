package concurrency;

/** The work of the routes that need no database, the same in every app. */
public final class Work {
  private Work() {}

  public static String reverse(String text) {
    return new StringBuilder(text).reverse().toString();
  }

  public static int countPrimes(int limit, boolean yielding) {
    int count = 0;
    for (int number = 2; number <= limit; number++) {
      if (isPrime(number)) {
        count++;
        if (yielding) {
          giveWay();
        }
      }
    }
    return count;
  }

  /** Slow on purpose. */
  private static boolean isPrime(int number) {
    for (int divisor = 2; divisor * divisor <= number; divisor++) {
      if (number % divisor == 0) {
        return false;
      }
    }
    return true;
  }

  @SuppressWarnings("ThreadPriorityCheck") // What a yield costs is the thing measured.
  private static void giveWay() {
    Thread.yield();
  }
}
