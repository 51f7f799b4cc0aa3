package orders;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import org.springframework.core.io.ClassPathResource;

/** The statements that every variant sends, with PostgreSQL's own markers: $1, $2 and so on. */
public final class Sql {
  public static final String FIND_ORDER = read("find-order");
  public static final String FIND_PRODUCT = read("find-product");
  public static final String PLACE_ORDER = read("place-order");

  private Sql() {}

  /** Each statement uses its parameters once, in order. */
  public static String forJdbc(String sql) {
    return sql.replaceAll("\\$\\d", "?");
  }

  private static String read(String name) {
    try {
      return new ClassPathResource("sql/" + name + ".sql")
          .getContentAsString(StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
