package orders.mvc;

import java.util.List;
import java.util.Optional;
import orders.Customer;
import orders.Discount;
import orders.NewOrder;
import orders.Order;
import orders.OrderRow;
import org.springframework.stereotype.Service;

/** A database connection is held only for each query, and never while another service is called. */
@Service
class OrderService {
  private final Store store;
  private final Downstream downstream;

  OrderService(Store store, Downstream downstream) {
    this.store = store;
    this.downstream = downstream;
  }

  Optional<Order> find(long id) {
    List<OrderRow> rows = store.findOrder(id);
    if (rows.isEmpty()) {
      return Optional.empty();
    }
    Customer customer = downstream.customer(rows.getFirst().customerId());
    return Optional.of(Order.of(rows, customer, downstream.discount(customer)));
  }

  Order place(NewOrder order, long customerId) {
    Customer customer = downstream.customer(customerId);
    Discount discount = downstream.discount(customer);
    return Order.of(store.placeOrder(order, customerId), customer, discount);
  }
}
