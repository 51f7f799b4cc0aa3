package orders.mvc;

import java.util.List;
import java.util.Optional;
import orders.NewOrder;
import orders.OrderRow;
import orders.Product;

interface Store {
  /** Empty where there is no such order. */
  List<OrderRow> findOrder(long id);

  List<OrderRow> placeOrder(NewOrder order, long customerId);

  Optional<Product> findProduct(int id);
}
