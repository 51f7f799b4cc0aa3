package orders.webflux;

import java.util.List;
import orders.NewOrder;
import orders.OrderRow;
import orders.Product;
import orders.Sql;
import orders.reactive.Rows;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

@Component
class Store {
  private final DatabaseClient db;

  Store(DatabaseClient db) {
    this.db = db;
  }

  Mono<List<OrderRow>> findOrder(long id) {
    return db.sql(Sql.FIND_ORDER).bind(0, id).map(Rows::order).all().collectList();
  }

  Mono<List<OrderRow>> placeOrder(NewOrder order, long customerId) {
    return db.sql(Sql.PLACE_ORDER)
        .bind(0, order.productIds())
        .bind(1, order.quantities())
        .bind(2, order.reference())
        .bind(3, customerId)
        .map(Rows::order)
        .all()
        .collectList();
  }

  Mono<Product> findProduct(int id) {
    return db.sql(Sql.FIND_PRODUCT).bind(0, id).map(Rows::product).one();
  }
}
