package orders.mvc;

import java.security.Principal;
import orders.NewOrder;
import orders.Order;
import orders.Product;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
class Routes {
  private final OrderService orders;
  private final Store store;

  Routes(OrderService orders, Store store) {
    this.orders = orders;
    this.store = store;
  }

  @GetMapping("/orders/{id}")
  ResponseEntity<Order> order(@PathVariable long id) {
    return ResponseEntity.of(orders.find(id));
  }

  @PostMapping("/orders")
  @ResponseStatus(HttpStatus.CREATED)
  Order place(@RequestBody NewOrder order, Principal customer) {
    return orders.place(order, Long.parseLong(customer.getName()));
  }

  @GetMapping("/products/{id}")
  ResponseEntity<Product> product(@PathVariable int id) {
    return ResponseEntity.of(store.findProduct(id));
  }
}
