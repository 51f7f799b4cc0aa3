package orders.coroutines

import kotlinx.coroutines.flow.toList
import orders.NewOrder
import orders.OrderRow
import orders.Product
import orders.Sql
import orders.reactive.Rows
import org.springframework.r2dbc.core.DatabaseClient
import org.springframework.r2dbc.core.awaitOneOrNull
import org.springframework.r2dbc.core.flow
import org.springframework.stereotype.Component

@Component
class Store(
    private val db: DatabaseClient,
) {
    suspend fun findOrder(id: Long): List<OrderRow> =
        db
            .sql(Sql.FIND_ORDER)
            .bind(0, id)
            .map(Rows::order)
            .flow()
            .toList()

    suspend fun placeOrder(
        order: NewOrder,
        customerId: Long,
    ): List<OrderRow> =
        db
            .sql(Sql.PLACE_ORDER)
            .bind(0, order.productIds())
            .bind(1, order.quantities())
            .bind(2, order.reference)
            .bind(3, customerId)
            .map(Rows::order)
            .flow()
            .toList()

    suspend fun findProduct(id: Int): Product? =
        db
            .sql(Sql.FIND_PRODUCT)
            .bind(0, id)
            .map(Rows::product)
            .awaitOneOrNull()
}
