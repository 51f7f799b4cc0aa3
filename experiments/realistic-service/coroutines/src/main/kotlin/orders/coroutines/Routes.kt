package orders.coroutines

import orders.NewOrder
import orders.Order
import orders.Product
import org.springframework.http.HttpStatus
import org.springframework.http.ResponseEntity
import org.springframework.web.bind.annotation.GetMapping
import org.springframework.web.bind.annotation.PathVariable
import org.springframework.web.bind.annotation.PostMapping
import org.springframework.web.bind.annotation.RequestBody
import org.springframework.web.bind.annotation.ResponseStatus
import org.springframework.web.bind.annotation.RestController
import java.security.Principal

@RestController
class Routes(
    private val orders: OrderService,
    private val store: Store,
) {
    @GetMapping("/orders/{id}")
    suspend fun order(
        @PathVariable id: Long,
    ): ResponseEntity<Order> = ResponseEntity.ofNullable(orders.find(id))

    @PostMapping("/orders")
    @ResponseStatus(HttpStatus.CREATED)
    suspend fun place(
        @RequestBody order: NewOrder,
        customer: Principal,
    ): Order = orders.place(order, customer.name.toLong())

    @GetMapping("/products/{id}")
    suspend fun product(
        @PathVariable id: Int,
    ): ResponseEntity<Product> = ResponseEntity.ofNullable(store.findProduct(id))
}
