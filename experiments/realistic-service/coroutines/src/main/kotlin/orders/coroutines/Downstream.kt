package orders.coroutines

import orders.Customer
import orders.Discount
import org.springframework.beans.factory.annotation.Value
import org.springframework.stereotype.Component
import org.springframework.web.reactive.function.client.WebClient
import org.springframework.web.reactive.function.client.awaitBody

@Component
class Downstream(
    client: WebClient,
    @Value($$"http://${CUSTOMERS_ADDR}") customersUrl: String,
    @Value($$"http://${PRICING_ADDR}") pricingUrl: String,
) {
    private val customers = client.mutate().baseUrl(customersUrl).build()
    private val pricing = client.mutate().baseUrl(pricingUrl).build()

    suspend fun customer(id: Long): Customer =
        customers
            .get()
            .uri("/customers/{id}", id)
            .retrieve()
            .awaitBody()

    suspend fun discount(customer: Customer): Discount =
        pricing
            .get()
            .uri("/discounts/{tier}", customer.tier)
            .retrieve()
            .awaitBody()
}
