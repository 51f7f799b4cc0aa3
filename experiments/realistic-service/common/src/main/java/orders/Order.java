package orders;

import java.util.List;

public record Order(
    long id,
    String reference,
    Customer customer,
    List<Line> lines,
    int discountPercent,
    long totalCents) {

  public static Order of(List<OrderRow> rows, Customer customer, Discount discount) {
    OrderRow first = rows.getFirst();
    List<Line> lines = rows.stream().map(OrderRow::line).toList();
    long cents = lines.stream().mapToLong(line -> (long) line.quantity() * line.priceCents()).sum();
    long totalCents = cents * (100 - discount.percent()) / 100;
    return new Order(
        first.id(), first.reference(), customer, lines, discount.percent(), totalCents);
  }
}
