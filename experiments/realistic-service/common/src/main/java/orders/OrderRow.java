package orders;

/** A row of a query for an order: one line, with the order's own columns. */
public record OrderRow(long id, String reference, long customerId, Line line) {}
