package orders.mvc;

import java.util.Optional;
import orders.NewOrder;
import orders.Order;
import org.springframework.context.annotation.Primary;
import org.springframework.context.annotation.Profile;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** A deliberate mistake: each transaction keeps a connection while it waits for other services. */
@Service
@Primary
@Profile("holding")
class HoldingOrderService extends OrderService {
  HoldingOrderService(Store store, Downstream downstream) {
    super(store, downstream);
  }

  @Override
  @Transactional(readOnly = true)
  Optional<Order> find(long id) {
    return super.find(id);
  }

  @Override
  @Transactional
  Order place(NewOrder order, long customerId) {
    return super.place(order, customerId);
  }
}
