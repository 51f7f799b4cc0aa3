package orders.coroutines

import orders.NewOrder
import orders.Order
import org.springframework.stereotype.Service

@Service
class OrderService(
    private val store: Store,
    private val downstream: Downstream,
) {
    suspend fun find(id: Long): Order? {
        val rows = store.findOrder(id).ifEmpty { return null }
        val customer = downstream.customer(rows.first().customerId)
        return Order.of(rows, customer, downstream.discount(customer))
    }

    suspend fun place(
        order: NewOrder,
        customerId: Long,
    ): Order {
        val customer = downstream.customer(customerId)
        val discount = downstream.discount(customer)
        return Order.of(store.placeOrder(order, customerId), customer, discount)
    }
}
