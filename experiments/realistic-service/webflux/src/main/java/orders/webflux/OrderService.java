package orders.webflux;

import orders.Customer;
import orders.Discount;
import orders.NewOrder;
import orders.Order;
import org.springframework.stereotype.Service;
import reactor.core.publisher.Mono;
import reactor.util.function.Tuple2;

@Service
class OrderService {
  private final Store store;
  private final Downstream downstream;

  OrderService(Store store, Downstream downstream) {
    this.store = store;
    this.downstream = downstream;
  }

  Mono<Order> find(long id) {
    return store
        .findOrder(id)
        .filter(rows -> !rows.isEmpty())
        .flatMap(
            rows ->
                termsOf(rows.getFirst().customerId())
                    .map(terms -> Order.of(rows, terms.getT1(), terms.getT2())));
  }

  Mono<Order> place(NewOrder order, long customerId) {
    return termsOf(customerId)
        .flatMap(
            terms ->
                store
                    .placeOrder(order, customerId)
                    .map(rows -> Order.of(rows, terms.getT1(), terms.getT2())));
  }

  private Mono<Tuple2<Customer, Discount>> termsOf(long customerId) {
    return downstream.customer(customerId).zipWhen(downstream::discount);
  }
}
