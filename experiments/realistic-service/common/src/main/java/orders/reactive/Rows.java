package orders.reactive;

import io.r2dbc.spi.Readable;
import orders.Line;
import orders.OrderRow;
import orders.Product;

public final class Rows {
  private Rows() {}

  public static OrderRow order(Readable row) {
    return new OrderRow(
        row.get("id", Long.class),
        row.get("reference", String.class),
        row.get("customer_id", Long.class),
        new Line(
            row.get("product_id", Integer.class),
            row.get("name", String.class),
            row.get("summary", String.class),
            row.get("quantity", Integer.class),
            row.get("price_cents", Integer.class)));
  }

  public static Product product(Readable row) {
    return new Product(
        row.get("id", Integer.class),
        row.get("name", String.class),
        row.get("price_cents", Integer.class),
        row.get("description", String.class));
  }
}
