package tuning;

/** A request's body. */
public record Query(String code) {
  public Query {
    if (code == null || code.isBlank()) {
      throw new IllegalArgumentException("A query needs a code.");
    }
  }
}
